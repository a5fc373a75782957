/* The path of a send that the pass has not lowered: from the receiver to its class, to an entry of that class's table,
 * to the method. Whatever the table cannot answer goes to msv_lookup. Nothing here is for programs to use. */
#ifndef MISSIVE_DETAIL_PROBE_H
#define MISSIVE_DETAIL_PROBE_H

#include "macros.h"

#define MSV_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define MSV_ACQUIRE(place) __atomic_load_n(&(place), __ATOMIC_ACQUIRE)

MSV_INLINE const msv_class *msv_dispatch_class(const void *receiver) {
    if (MSV_LIKELY(MSV_IS_POINTER(receiver)))
        return MSV_ACQUIRE(((const msv_object *)receiver)->isa);
    return MSV_ACQUIRE(msv_classes_by_tag[(uintptr_t)receiver >> MSV_TAG_SHIFT]);
}

/* Tables only grow, so a mask that is read first fits whichever table is read next. */
MSV_INLINE const msv_entry *msv_entry_for(const msv_class *cls, msv_key key) {
    uint32_t offset = MSV_ACQUIRE(cls->mask) & (uint32_t)key;
    return (const msv_entry *)(const void *)((const char *)MSV_ACQUIRE(cls->entries) + offset);
}

MSV_INLINE const msv_method *msv_fast_method(const msv_class *cls, int fast_entry) {
    const msv_method *const *table = MSV_ACQUIRE(cls->fast);
    return MSV_ACQUIRE(table[fast_entry]);
}

MSV_INLINE msv_key msv_key_of(const msv_declaration *declaration) {
    return __atomic_load_n(&declaration->key, __ATOMIC_RELAXED);
}

/* The flag is a constant on each path, so a compiler need not test the method that a probe has found. */
typedef struct {
    void *receiver;
    const msv_method *method;
    size_t is_found; /* a whole word, or an unoptimised send would call memset for the padding */
} msv_outcome;

MSV_INLINE msv_outcome msv_outcome_of(const void *receiver, const msv_method *method, bool is_found) {
    msv_outcome outcome = {(void *)(uintptr_t)receiver, method, is_found};
    return outcome;
}

/* `fast_entry` is the declaration's, as a constant. */
MSV_INLINE msv_outcome msv_find_target(const void *receiver, msv_site *site, msv_declaration *declaration,
                                       int fast_entry) {
    bool is_optional = site && site->kind == MSV_SITE_OPTIONAL;
    msv_key key = MSV_LIKELY(!site) ? msv_key_of(declaration) : site->key;
    const msv_class *cls = msv_dispatch_class(receiver);
    if (fast_entry != MSV_NO_ENTRY && !site) {
        const msv_method *method = msv_fast_method(cls, fast_entry);
        if (MSV_LIKELY(method))
            return msv_outcome_of(receiver, method, true);
    } else {
        const msv_entry *entry = msv_entry_for(cls, key);
        msv_key held = MSV_ACQUIRE(entry->key);
        if (MSV_LIKELY(held == key)) {
            const msv_method *method = MSV_ACQUIRE(entry->method);
            if (MSV_LIKELY(!is_optional || !(method->flags & MSV_METHOD_GATED)))
                return msv_outcome_of(receiver, method, true);
        } else if (is_optional && (held == key + MSV_KEY_UNHANDLED || !receiver)) {
            site->unhandled = true;
            return msv_outcome_of(NULL, NULL, false);
        }
    }
    if (!receiver)
        return msv_outcome_of(NULL, NULL, false);
    msv_target target = msv_lookup(receiver, site, declaration);
    return msv_outcome_of(target.receiver, target.method, target.method != NULL);
}

/* The key of a super send of the running method's own selector is that method's address. For another selector it is a
 * multiple of the address, plus the selector's key. Records are at least 64 bytes apart, so no two such sums are equal.
 * Where the parts are too large for that, the key is 0, which has no entry. */
enum { MSV_ADDRESS_BITS = 48, MSV_SUPER_KEY_BITS = 21, MSV_SUPER_MULTIPLIER = (1 << MSV_SUPER_KEY_BITS) / 64 + 1 };
MSV_INLINE msv_key msv_key_after(const msv_method *running, msv_key selector_key) {
    uintptr_t address = (uintptr_t)running;
    uintptr_t both = (selector_key - 1) | address >> (MSV_ADDRESS_BITS - MSV_SUPER_KEY_BITS);
    return MSV_LIKELY(both >> MSV_SUPER_KEY_BITS == 0) ? address * MSV_SUPER_MULTIPLIER + selector_key : 0;
}

/* If MSV_NEXT's declaration is another selector's, msv_lookup must check its types. */
MSV_INLINE msv_key msv_key_for_super(uint16_t kind, const msv_method *running, const msv_declaration *declaration) {
    if (MSV_LIKELY(running->selector == __atomic_load_n(&declaration->selector, __ATOMIC_RELAXED)))
        return (uintptr_t)running;
    return kind == MSV_SITE_NEXT ? 0 : msv_key_after(running, msv_key_of(declaration));
}

/* A request is stored whole once its key is known, or gcc would forget its kind on the way. A literal needs a box to take one. */
typedef struct {
    msv_request request;
} msv_boxed_request;
MSV_INLINE msv_request msv_request_for(uint16_t kind, const msv_method *running, const msv_declaration *declaration) {
    msv_key key = msv_key_for_super(kind, running, declaration);
    msv_request request = {{kind, 0, 0, key}, running};
    return request;
}

/* The pass knows each kind of send by these names. */
MSV_INLINE msv_site *msv_super_site(msv_boxed_request *box) { return &box->request.site; }
MSV_INLINE msv_site *msv_next_site(msv_boxed_request *box) { return &box->request.site; }
MSV_INLINE msv_site *msv_optional_site(msv_site *site) { return site; }

#endif

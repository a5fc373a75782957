/* The full search for a method: the class's cache, then resolution under the lock, with any lookup functions asked
 * outside it, and then forwarding. It fills the slot and the site on its way. */
#include "dispatch.h"

enum { MAX_FORWARDS = 10000 };

/* A lookup function may install the method and pass. */
static const msv_method *installed_by(const msv_method *finder, msv_class *cls, const msv_selector *selector,
                                      const msv_method *after, bool *cacheable) {
    const msv_method *method = msv_resolve(cls, selector, after, NULL, cacheable);
    if (!msv_is_lookup_function(method, selector))
        return method;
    return after && after->owner == finder->owner ? NULL : msv_outermost_method(finder->owner, selector);
}

/* Asks lookup functions, without the lock, until one answers or a method turns up. If the class changes meanwhile,
 * the result may be stale already: it still serves this send, which raced with the change, but is not cached. */
MSV_CALLS_METHODS static const msv_method *ask(const msv_method *finder, const void *receiver, msv_class *cls,
                                               const msv_selector *selector, const msv_method *after, bool *cacheable) {
    for (;;) {
        uint64_t stamp = cls->state->affected_stamp;
        msv_leave();
        msv_answer answer = ((msv_signature_msv_find *)finder->code)((void *)receiver, finder, selector);
        msv_enter();
        bool unchanged = stamp == cls->state->affected_stamp, rest_cacheable = true;
        *cacheable &= answer.cacheable && unchanged;
        if (answer.implementation.function) {
            const msv_method *bound = msv_bind(finder->owner, selector, &answer.implementation, 0);
            *cacheable &= bound != NULL;
            return bound;
        }
        const msv_method *method = unchanged ? NULL : installed_by(finder, cls, selector, after, &rest_cacheable);
        if (!method)
            method = msv_resolve(cls, selector, after, finder, &rest_cacheable);
        *cacheable &= rest_cacheable;
        if (!msv_is_lookup_function(method, selector))
            return method;
        finder = method;
    }
}

__attribute__((noinline)) static msv_reading resolve_and_fill(const void *receiver, msv_class *cls,
                                                              const msv_selector *selector, const msv_method *after) {
    msv_reading reading = {.version = MSV_VERSION_RETIRED};
    bool cacheable = false, is_ancestors_class = false;
    msv_enter();
    if (UNLIKELY(cls == &msv_placeholder_metaclass.cls)) {
        cls = msv_nearest_metaclass((msv_class *)receiver);
        is_ancestors_class = cls->object != receiver;
    }
    if (msv_usable(cls))
        reading.method = msv_resolve_by_ancestors(cls, selector, after, &cacheable);
    bool asked = msv_is_lookup_function(reading.method, selector);
    if (asked)
        reading.method = ask(reading.method, receiver, cls, selector, after, &cacheable);
    if (cacheable && !is_ancestors_class)
        reading.slot = msv_fill_slot(cls, selector, after, reading.method, asked);
    if (reading.slot)
        reading.version = reading.slot->shown.version;
    msv_leave();
    return reading;
}

static inline msv_reading read_or_resolve(const void *receiver, const msv_selector *selector, const msv_method *after) {
    msv_class *cls = msv_isa(receiver);
    if (!cls || !selector)
        return (msv_reading){.version = MSV_VERSION_RETIRED};
    msv_reading reading = msv_read_slot(cls, selector, after);
    return reading.version == MSV_VERSION_RETIRED ? resolve_and_fill(receiver, cls, selector, after) : reading;
}

const msv_method *msv_method_for(const void *receiver, const msv_selector *selector, const msv_method *after) {
    return read_or_resolve(receiver, selector, after).method;
}

/* A change may come between the searches for the method and for a forwarder, and leave a pair of answers that the
 * receiver never had at once. Only the lock can show that the pair stands. */
static bool still_stands(const void *receiver, const msv_selector *selector, const msv_method *after,
                         const msv_method *forwarder) {
    bool cacheable;
    msv_enter();
    msv_class *cls = msv_isa(receiver);
    if (cls == &msv_placeholder_metaclass.cls)
        cls = msv_nearest_metaclass((msv_class *)receiver);
    const msv_method *method = msv_resolve(cls, selector, after, NULL, &cacheable);
    bool stands = (!method || msv_is_lookup_function(method, selector)) &&
                  msv_first_method(cls, msv_reserved.forward) == forwarder;
    msv_leave();
    return stands;
}

/* Racing senders may lose a count, which only delays the entry. */
static void count_lookup(msv_class_slot *slot) {
    uint16_t patience = RELAXED(slot->patience);
    if (LIKELY(!patience))
        return;
    __atomic_store_n(&slot->patience, patience - 1, __ATOMIC_RELAXED);
    if (patience == 1) {
        msv_enter();
        msv_favour_hot_slot(slot);
        msv_leave();
    }
}

/* Finds the method, in the receiver or in whichever one the send is forwarded to. */
MSV_CALLS_METHODS msv_target msv_reach(void *receiver, const msv_selector *selector, const msv_method *after,
                                       msv_site *site) {
    int hops = 0;
    while (selector && msv_isa(receiver)) {
        uint64_t changes = ACQUIRE(msv_changes);
        const msv_class *cls = msv_isa(receiver);
        msv_reading reading = read_or_resolve(receiver, selector, after);
        /* While a lookup function was passing, another send may have filled the slot: then there is a version but no method. */
        if (site && reading.method && reading.version > MSV_VERSION_ABSENT)
            msv_fill_way(site, &reading);
        if (reading.slot)
            count_lookup(reading.slot);
        if (reading.method || selector->reserved)
            return (msv_target){receiver, reading.method};
        const msv_method *forwarder = msv_method_for(receiver, msv_reserved.forward, NULL);
        bool changed = changes != ACQUIRE(msv_changes) || cls != msv_isa(receiver);
        if (changed && !still_stands(receiver, selector, after, forwarder))
            continue;
        if (!forwarder)
            break;
        if (hops++ == MAX_FORWARDS) {
            msv_report("%s was forwarded %d times, last by class %s: the forwarding has a cycle", selector->name,
                       MAX_FORWARDS, cls->name);
            break;
        }
        receiver = ((msv_signature_msv_forward *)forwarder->code)(receiver, forwarder, selector);
        after = NULL;
        site = NULL;
    }
    return (msv_target){NULL, NULL};
}

const msv_slot *msv_slot_lookup(const void *receiver, const msv_selector *selector, uint64_t *version) {
    msv_reading reading = read_or_resolve(receiver, selector, NULL);
    *version = reading.version;
    return reading.version > MSV_VERSION_ABSENT ? &reading.slot->shown : NULL;
}

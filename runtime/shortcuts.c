/* Shortcuts: the three tables in a class that sends read with no version test.
 * - fast[i] is the method for the selector that has claimed entry i.
 * - guards[i] is a static record whose code the pass has inlined. It says that the class resolves that record's
 *   selector to it, and likewise for each of its companions, so one test covers a run of sends. While a companion is
 *   replaced, the entry is marked as blocked, which no guard matches.
 * - accessors[i] is a key plus the index of a plain getter's or setter's field, in units of its size. A selector is given
 *   its entry, and a key that no other selector has there, when it first resolves to an accessor. Entry 0 stays empty.
 * An entry is filled when its slot is, and is cleared, with that slot retired, by any change to a selector that it
 * speaks for. An empty entry only sends the caller the slow way. */
#include "slots.h"

#define BLOCKED ((uintptr_t)1 << 63)
enum { LAST_KEY = UINT16_MAX / MSV_ACCESSOR_INDICES };

static bool companions_hold(msv_class *cls, const msv_method *guarded) {
    for (const msv_method *const *each = guarded->companions; each && *each; each++) {
        bool cacheable;
        if (msv_resolve(cls, (*each)->selector, NULL, NULL, &cacheable) != *each)
            return false;
    }
    return true;
}

/* Inlined code gets the static record as its hidden argument. The pass inlines an MSV_FUNCTION, for one selector,
 * only if it ignores that argument, so there the record that it was made from will do. */
static const msv_method *guarded_record(const msv_method *method) {
    const msv_method *origin = msv_origin(method);
    if (origin->guard_entry == MSV_NO_ENTRY)
        return NULL;
    if (origin == method)
        return method;
    bool is_function = MSV_TAG_KIND(origin->tag) == MSV_RECORD_FUNCTION;
    return is_function && msv_intern_declaration(origin->declaration) == method->selector ? origin : NULL;
}

static uint32_t entry_of(uint32_t accessor) { return accessor % MSV_ACCESSOR_INDICES; }
static uint32_t key_of(uint32_t accessor) { return accessor - entry_of(accessor); }

/* Entries are handed out in turn, skipping those that this class uses, so one class's accessors seldom collide. */
static uint32_t claim_accessor_entry(const msv_class *cls) {
    static uint8_t keys_used[MSV_ACCESSOR_ENTRIES], last;
    for (int tries = 1; tries < MSV_ACCESSOR_ENTRIES; tries++) {
        last = last % (MSV_ACCESSOR_ENTRIES - 1) + 1;
        if (!cls->accessors[last] && keys_used[last] < LAST_KEY)
            return ++keys_used[last] * MSV_ACCESSOR_INDICES + last;
    }
    return 0;
}

static void fill_accessor(msv_class *cls, const msv_method *method) {
    msv_selector *selector = (msv_selector *)method->selector;
    uint32_t result = selector->signature.types[0], argument = selector->signature.types[1];
    uint32_t size = (result == MSV_KIND_VOID ? argument : result) >> MSV_TYPE_KIND_BITS;
    if (!size || method->accessor_offset % size || method->accessor_offset / size >= MSV_ACCESSOR_INDICES)
        return;
    if (!selector->accessor)
        PUBLISH(selector->accessor, claim_accessor_entry(cls));
    uint16_t *entry = &cls->accessors[entry_of(selector->accessor)];
    if (selector->accessor && !*entry)
        PUBLISH(*entry, key_of(selector->accessor) + method->accessor_offset / size);
}

/* A site has one selector, so its entry changes only from 0, where it matches nothing. Whatever it expects, a match
 * shows that the receiver's class has that selector's accessor at that index. */
void msv_expect_accessor(msv_site *site, const msv_slot *slot) {
    uint32_t place = RELAXED(slot->selector->accessor), accessor = RELAXED(slot->isa->accessors[entry_of(place)]);
    if (place && key_of(accessor) == key_of(place)) {
        __atomic_store_n(&site->accessor_entry, entry_of(place), __ATOMIC_RELAXED);
        __atomic_store_n(&site->accessor, accessor, __ATOMIC_RELAXED);
    }
}

static void clear_accessors(msv_class *cls, const msv_selector *selector) {
    if (selector && selector->accessor &&
        key_of(cls->accessors[entry_of(selector->accessor)]) == key_of(selector->accessor))
        PUBLISH(cls->accessors[entry_of(selector->accessor)], 0);
    if (!selector)
        for (size_t entry = 0; entry < MSV_ACCESSOR_ENTRIES; entry++)
            PUBLISH(cls->accessors[entry], 0);
}

void msv_fill_shortcuts(msv_class *cls, const msv_method *method) {
    for (uint32_t entries = method->selector->fast_entries; entries; entries &= entries - 1)
        PUBLISH(cls->fast[__builtin_ctz(entries)], method);

    if (method->accessor_offset)
        fill_accessor(cls, method);

    const msv_method *guarded = guarded_record(method);
    if (!guarded || cls->guards[guarded->guard_entry])
        return;
    uintptr_t entry = (uintptr_t)guarded | (companions_hold(cls, guarded) ? 0 : BLOCKED);
    PUBLISH(cls->guards[guarded->guard_entry], (const msv_method *)entry);
    cls->state->guards_in_use |= 1U << guarded->guard_entry;
}

static bool speaks_for(const msv_method *guarded, const msv_selector *selector) {
    for (const msv_method *const *each = guarded->companions; each && *each; each++)
        if ((*each)->declaration->selector == selector)
            return true;
    return guarded->declaration->selector == selector;
}

void msv_clear_shortcuts(msv_class *cls, const msv_selector *selector) {
    if (!cls->slots)
        return;
    clear_accessors(cls, selector);
    uint32_t every_entry = (1U << MSV_FAST_ENTRIES) - 1;
    for (uint32_t entries = selector ? selector->fast_entries : every_entry; entries; entries &= entries - 1)
        PUBLISH(cls->fast[__builtin_ctz(entries)], NULL);

    for (uint32_t entries = cls->state->guards_in_use; entries; entries &= entries - 1) {
        int entry = __builtin_ctz(entries);
        const msv_method *guarded = (const msv_method *)((uintptr_t)cls->guards[entry] & ~BLOCKED);
        if (selector && !speaks_for(guarded, selector))
            continue;
        PUBLISH(cls->guards[entry], NULL);
        cls->state->guards_in_use &= ~(1U << entry);
        msv_retire_slot(cls, guarded->declaration->selector);
    }
}

/* The full search for a method: the class's cache, then resolution under the lock, with any lookup functions asked
 * outside it, and then forwarding and msv_receive. It fills the slot and the site on its way. */
#include "dispatch.h"

enum { MAX_FORWARDS = 10000 };

/* The class is read again under the lock, since the receiver may have left one that no change reaches any more. */
__attribute__((noinline)) static msv_reading resolve_and_fill(const void *receiver, const msv_selector *selector,
                                                              const msv_method *after) {
    msv_reading reading = {.version = MSV_VERSION_RETIRED};
    bool cacheable = false, is_ancestors_class = false;
    msv_enter();
    if (UNLIKELY(msv_has_class_hooks || msv_has_private_fields))
        msv_admit(receiver);
    msv_class *cls = msv_isa(receiver);
    if (UNLIKELY(cls == &msv_placeholder_metaclass.cls)) {
        cls = msv_nearest_metaclass((msv_class *)receiver);
        is_ancestors_class = cls->object != receiver;
    }
    if (cls && msv_usable(cls))
        reading.method = msv_resolve_by_ancestors(cls, selector, after, &cacheable);
    bool asked = msv_is_lookup_function(reading.method, selector);
    if (asked)
        reading.method = msv_ask(reading.method, receiver, cls, selector, after, &cacheable);
    if (cacheable && !is_ancestors_class)
        reading.slot = msv_fill_slot(cls, selector, after, reading.method, asked);
    if (reading.slot)
        reading.version = reading.slot->shown.version;
    if (reading.method && msv_is_gated(reading.method))
        msv_note_ways_to(&reading, after);
    msv_leave();
    return reading;
}

static inline msv_reading read_or_resolve(const void *receiver, const msv_selector *selector, const msv_method *after) {
    msv_class *cls = msv_isa(receiver);
    if (!cls || !selector)
        return (msv_reading){.version = MSV_VERSION_RETIRED};
    msv_reading reading = msv_read_slot(cls, selector, after);
    return reading.version == MSV_VERSION_RETIRED ? resolve_and_fill(receiver, selector, after) : reading;
}

const msv_method *msv_method_for(const void *receiver, const msv_selector *selector, const msv_method *after) {
    return read_or_resolve(receiver, selector, after).method;
}

/* A change may come between the searches for the method, for a forwarder and for msv_receive, and leave answers that the
 * receiver never had at once. Only the lock can show that they stand. */
static bool still_stands(const void *receiver, const msv_selector *selector, const msv_method *after,
                         const msv_method *forwarder, const msv_method *receive) {
    bool cacheable;
    msv_enter();
    msv_class *cls = msv_isa(receiver);
    if (cls == &msv_placeholder_metaclass.cls)
        cls = msv_nearest_metaclass((msv_class *)receiver);
    const msv_method *method = msv_resolve(cls, selector, after, NULL, &cacheable);
    bool stands = (!method || msv_is_lookup_function(method, selector)) &&
                  msv_first_method(cls, msv_reserved.forward) == forwarder &&
                  msv_first_method(cls, msv_reserved.receive) == receive;
    msv_leave();
    return stands;
}

/* Racing senders may lose a count, which only delays the entry. */
void msv_count_lookup(msv_class_slot *slot) {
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
    void *last_resort = NULL; /* the latest receiver that has an msv_receive */
    while (selector && msv_isa(receiver)) {
        uint64_t changes = ACQUIRE(msv_changes);
        const msv_class *cls = msv_isa(receiver);
        msv_reading reading = read_or_resolve(receiver, selector, after);
        /* While a lookup function was passing, another send may have filled the slot: then there is a version but no method. */
        if (site && reading.method && reading.version > MSV_VERSION_ABSENT)
            msv_fill_way(site, &reading);
        if (reading.slot)
            msv_count_lookup(reading.slot);
        if (reading.method)
            return (msv_target){receiver, reading.method == RELAXED(selector->offering) ? NULL : reading.method};
        if (selector->reserved)
            break;
        const msv_method *forwarder = msv_method_for(receiver, msv_reserved.forward, NULL);
        bool lacks_receive = reading.version == MSV_VERSION_ABSENT && !RELAXED(reading.slot->may_be_received);
        const msv_method *receive = lacks_receive ? NULL : msv_method_for(receiver, msv_reserved.receive, NULL);
        bool changed = changes != ACQUIRE(msv_changes) || cls != msv_isa(receiver);
        if (changed && !still_stands(receiver, selector, after, forwarder, receive))
            continue;
        if (receive)
            last_resort = receiver;
        if (!forwarder)
            break;
        PIN(pin);
        if (!msv_pin(forwarder, &pin))
            continue;
        if (hops++ == MAX_FORWARDS) {
            msv_report("%s was forwarded %d times, last by class %s: the forwarding has a cycle", selector->name,
                       MAX_FORWARDS, cls->name);
            break;
        }
        receiver = ((msv_signature_msv_forward *)msv_body_of(forwarder))(receiver, forwarder, selector);
        if (pin && MSV_IS_POINTER(receiver) && RELAXED(((msv_object *)receiver)->count) < MSV_COUNT_LIMIT)
            msv_keep_context(forwarder); /* it may be all that keeps that receiver alive */
        after = NULL;
        site = NULL;
    }
    return (msv_target){last_resort, NULL};
}

const msv_slot *msv_slot_lookup(const void *receiver, const msv_selector *selector, uint64_t *version) {
    msv_reading reading = read_or_resolve(receiver, selector, NULL);
    msv_drop_handed_pin();
    *version = reading.version;
    return reading.version > MSV_VERSION_ABSENT ? &reading.slot->shown : NULL;
}

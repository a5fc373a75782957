/* The full search for a method: the class's cache, then resolution under the lock, with any lookup functions asked
 * outside it, and then forwarding and msv_receive. It fills the slot and the site on its way. */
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

MSV_CALLS_METHODS static msv_answer call_unlocked(const msv_method *finder, const void *receiver,
                                                  const msv_selector *selector) {
    PIN(pin);
    msv_pin_locked(finder, &pin);
    msv_reclaim_if_due();
    msv_leave_and_destroy();
    msv_answer answer = ((msv_signature_msv_find *)msv_body_of(finder))((void *)receiver, finder, selector);
    if (answer.implementation.context && !answer.implementation.destroy)
        msv_keep_context(finder); /* the answer may have borrowed from it */
    msv_enter();
    return answer;
}

static msv_occasion occasion_of(const msv_method *finder, const msv_class *cls, msv_question question, bool cacheable) {
    const msv_class_slot *slot = cacheable ? msv_find_slot(cls, question) : NULL;
    bool may_go_first = cls != finder->owner && cls->flags & (MSV_CLASS_ALLOCATED | MSV_CLASS_OWN);
    return (msv_occasion){slot ? &slot->shown : NULL, cacheable && !slot && !may_go_first};
}

/* Asks lookup functions, without the lock, until one answers or a method turns up. If the class changes meanwhile,
 * the result may be stale already: it still serves this send, which raced with the change, but is not cached. */
static const msv_method *ask(const msv_method *finder, const void *receiver, msv_class *cls,
                             const msv_selector *selector, const msv_method *after, bool *cacheable) {
    for (;;) {
        uint64_t stamp = cls->state->affected_stamp;
        msv_answer answer = call_unlocked(finder, receiver, selector);
        bool unchanged = stamp == cls->state->affected_stamp, rest_cacheable = true;
        *cacheable &= answer.cacheable && unchanged;
        if (answer.implementation.function) {
            msv_occasion occasion = occasion_of(finder, cls, msv_question_for(selector, after), *cacheable);
            const msv_method *bound = msv_bind_answer(finder->owner, selector, &answer.implementation, occasion);
            *cacheable &= bound != NULL;
            if (bound)
                msv_pin_answer(bound); /* it may be for this send alone, so nothing else could take its place */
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

/* Notes by what ways a late sender could come to the record. */
static void note_ways_to(const msv_reading *reading, const msv_method *after) {
    msv_gating *gating = msv_gating_of(reading->method);
    gating->is_next_method |= after != NULL;
    bool is_cached = reading->version > MSV_VERSION_ABSENT && reading->slot->shown.method == reading->method;
    if (is_cached && reading->method->flags & MSV_METHOD_ANSWER) {
        gating->slot = &reading->slot->shown;
        gating->asked = gating->slot->isa;
        gating->version = reading->version;
    }
}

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
        reading.method = ask(reading.method, receiver, cls, selector, after, &cacheable);
    if (cacheable && !is_ancestors_class)
        reading.slot = msv_fill_slot(cls, selector, after, reading.method, asked);
    if (reading.slot)
        reading.version = reading.slot->shown.version;
    if (reading.method && msv_is_gated(reading.method))
        note_ways_to(&reading, after);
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

/* A gate could not tell its caller that its method has gone, so this gives one that cannot go. */
msv_target msv_reach_and_pin(void *receiver, const msv_selector *selector, const msv_method *after) {
    msv_target target;
    do
        target = msv_reach(receiver, selector, after, NULL);
    while (target.method && !msv_pin_for_sender(target.method));
    return target;
}

/* What the spent method's own class has now, from the place where that stood. */
static const msv_method *successor_of(const msv_method *spent, const void *receiver) {
    const msv_selector *selector = spent->selector;
    const msv_method *method = spent->flags & MSV_METHOD_WRAPPER ? msv_outermost_method(spent->owner, selector)
                                                                 : msv_definition(spent->owner, selector);
    const msv_method *finder = method ? NULL : msv_lookup_function(spent->owner, selector);
    bool cacheable = false;
    if (finder)
        method = ask(finder, receiver, msv_isa(receiver), selector, spent, &cacheable);
    if (method && msv_is_gated(method))
        msv_gating_of(method)->is_next_method = true;
    return method;
}

/* A send that may have been a super send cannot start again from the receiver's class. */
msv_target msv_reach_instead(void *receiver, const msv_method *spent) {
    msv_enter();
    bool may_be_super = msv_gating_of(spent)->is_next_method;
    const msv_method *successor = may_be_super ? successor_of(spent, receiver) : NULL;
    msv_leave();
    if (successor)
        return (msv_target){receiver, successor};
    return msv_reach(receiver, spent->selector, may_be_super ? spent : NULL, NULL);
}

const msv_slot *msv_slot_lookup(const void *receiver, const msv_selector *selector, uint64_t *version) {
    msv_reading reading = read_or_resolve(receiver, selector, NULL);
    msv_drop_handed_pin();
    *version = reading.version;
    return reading.version > MSV_VERSION_ABSENT ? &reading.slot->shown : NULL;
}

/* Senders that come to a closure after it has been reclaimed. classes/gates.c states the protocol. */
#include "dispatch.h"

/* Notes by what ways a late sender could come to the record. */
void msv_note_ways_to(const msv_reading *reading, const msv_method *after) {
    msv_gating *gating = msv_gating_of(reading->method);
    gating->is_next_method |= after != NULL;
    bool is_cached = reading->version > MSV_VERSION_ABSENT && reading->slot->shown.method == reading->method;
    if (is_cached && reading->method->flags & MSV_METHOD_ANSWER) {
        gating->slot = &reading->slot->shown;
        gating->asked = gating->slot->isa;
        gating->version = reading->version;
    }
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
        method = msv_ask(finder, receiver, msv_isa(receiver), selector, spent, &cacheable);
    if (method && msv_is_gated(method))
        msv_gating_of(method)->is_next_method = true;
    return method;
}

/* A send that may have been a super send cannot start again from the receiver's class. */
static msv_target reach_instead(void *receiver, const msv_method *spent) {
    msv_enter();
    bool may_be_super = msv_gating_of(spent)->is_next_method;
    const msv_method *successor = may_be_super ? successor_of(spent, receiver) : NULL;
    msv_leave();
    if (successor)
        return (msv_target){receiver, successor};
    return msv_reach(receiver, spent->selector, may_be_super ? spent : NULL, NULL);
}

msv_target msv_look_up_at_gate(void *receiver, const msv_method *method) {
    msv_target target = {receiver, method};
    while (!msv_pin_for_sender(target.method)) {
        target = msv_or_offer(reach_instead(target.receiver, target.method), method->selector, (msv_detour){0});
        if (!target.method) {
            msv_unhandled(receiver, method->selector, method->selector->spelling, false);
            break;
        }
    }
    return target;
}

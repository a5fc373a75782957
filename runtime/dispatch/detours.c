/* Where a send that has missed becomes a message: to be traced, or to be offered to msv_receive. */
#include "dispatch.h"

#pragma weak msv_detour_for

const msv_tracing *msv_tracer;

bool msv_is_traced(const void *receiver, const msv_selector *selector) {
    if (LIKELY(!msv_tracer) || selector->reserved || !msv_settled_isa(receiver))
        return false;
    msv_enter();
    bool is_traced = msv_tracer->traces(msv_isa(receiver));
    msv_leave();
    return is_traced;
}

const msv_method *msv_tracing_method(const void *receiver, const msv_selector *selector, msv_site *optional) {
    if (LIKELY(!msv_tracer) || !msv_is_traced(receiver, selector))
        return NULL;
    return msv_detour_for(selector, (msv_detour){.optional = optional, .is_traced = true});
}

msv_target msv_or_offer(msv_target reached, const msv_selector *selector, msv_detour detour) {
    if (!reached.method && reached.receiver && msv_detour_for)
        reached.method = msv_detour_for(selector, detour);
    return reached;
}

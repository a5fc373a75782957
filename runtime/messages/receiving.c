/* The methods through which the runtime itself takes a send as a message. A selector has two, each made on first use.
 * - Its offering gives a plain send to msv_receive. It needs to be told nothing, so slots and ways may hold it.
 * - Its detour is for any other kind of send, and for tracing. It is told what to do just before each call, by a word of the
 *   thread's, so nothing caches it. */
#include "messages.h"

static _Thread_local msv_detour next_detour;

/* msv_receive may have gone since the lookup, and then a method may have come. */
static inline bool offer_or_deliver(const msv_message *message, const msv_method *after) {
    const msv_method *receive = msv_receive_method_of(message->receiver);
    return LIKELY(receive) ? msv_offer(receive, message) : msv_deliver(message, after);
}

static void take_offering(const msv_message *message, void *unused) {
    (void)unused;
    if (UNLIKELY(!offer_or_deliver(message, NULL)))
        msv_report_unhandled(message, false);
}

static void take_detour(const msv_message *message, void *unused) {
    (void)unused;
    msv_detour detour = next_detour;
    bool is_taken = detour.is_traced ? msv_tracer->deliver(message) : offer_or_deliver(message, detour.after);
    if (detour.optional)
        detour.optional->unhandled = !is_taken;
    else if (!is_taken)
        msv_report_unhandled(message, detour.after != NULL);
}

static const msv_method *offering_for(const msv_selector *selector) {
    const msv_method *offering = ACQUIRE(selector->offering);
    if (LIKELY(offering))
        return offering;
    msv_enter();
    if (!selector->offering) {
        offering = msv_make_handling(selector, take_offering);
        PUBLISH(((msv_selector *)selector)->offering, offering);
        if (offering)
            msv_retire_everywhere(selector);
    }
    offering = selector->offering;
    msv_leave();
    return offering;
}

static const msv_method *make_detour(const msv_selector *selector) {
    msv_enter();
    msv_plan *plan = msv_make_plan(selector);
    const msv_method *detour = plan ? plan->detour : NULL;
    if (plan && !detour) {
        detour = msv_make_handling(selector, take_detour);
        PUBLISH(plan->detour, detour);
    }
    msv_leave();
    return detour;
}

const msv_method *msv_detour_for(const msv_selector *selector, msv_detour detour) {
    if (!detour.after && !detour.optional && !detour.is_traced)
        return offering_for(selector);
    const msv_plan *plan = ACQUIRE(selector->plan);
    const msv_method *method = plan ? ACQUIRE(plan->detour) : NULL;
    if (!method)
        method = make_detour(selector);
    next_detour = detour;
    return method;
}

/* message.h gives this to msv_receive as its probe, which is never called, so that a static link brings in this file. */
int msv_link_receiving(int place, va_list *list) {
    (void)place;
    (void)list;
    return 0;
}

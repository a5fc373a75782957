/* Handlers: methods that take a message. Each is bound like any function, from a record that is made here and whose code is the
 * target's stub. That record's context is the handler, so that unloading sees whose it is. It is never freed, and there
 * is one for each handler and selector. */
#include "messages.h"

typedef struct {
    msv_method_record record;
    const msv_plan *plan;
} handling;

static msv_table handlings; /* through their methods' nodes, which no class uses */

typedef struct {
    _Alignas(MSV_LARGEST_PROBED) unsigned char bytes[MSV_LARGEST_PROBED];
} room;

__attribute__((noinline)) static void *gather(const msv_frame *frame, const msv_route *route, room *spare) {
    if (route->manner == MSV_AS_REFERENCE)
        return msv_address_in(frame, route);
    msv_get_uncommon(frame, route, spare);
    return spare;
}

/* x86-64 returns the address that it was given. */
__attribute__((noinline)) static void *clear_result_in_memory(msv_frame *frame, const msv_route *route) {
    void *result = msv_address_in(frame, route);
    frame->result_integers[0] = (uintptr_t)result;
    return memset(result, 0, route->size);
}

static inline msv_handler *handler_of(const msv_method *method) { return (msv_handler *)msv_origin(method)->context; }

/* What a typed gate does (detail/gate.h). */
MSV_CALLS_METHODS __attribute__((noinline)) static void run_through_gate(const msv_method *method,
                                                                         const msv_message *message) {
    PIN(pin);
    if (LIKELY(msv_pin(method, &pin))) {
        msv_announce_acquire(&method->code); /* the record may have a newer context than the sender saw */
        handler_of(method)(message, method->context);
        return;
    }
    msv_target target = msv_look_up_at_gate(message->receiver, method);
    if (target.method)
        msv_call(target, message);
}

MSV_CALLS_METHODS __attribute__((always_inline)) static inline unsigned run_handler(msv_frame *frame,
                                                                                    const msv_method *method) {
    const msv_plan *plan = ((const handling *)msv_origin(method))->plan;
    void *arguments[MSV_MAX_ARGUMENTS];
    room spares[MSV_MAX_ARGUMENTS], result = {{0}};
    for (size_t i = 0; i < plan->count; i++) {
        const msv_route *route = &plan->arguments[i];
        arguments[i] =
            LIKELY(route->is_in_place) ? msv_in_frame(frame, route->offsets[0]) : gather(frame, route, &spares[i]);
    }
    bool is_in_memory = plan->result.manner == MSV_AS_REFERENCE;
    void *receiver = (void *)frame->integers[plan->self_register];
    msv_message message = {.receiver = receiver,
                           .selector = method->selector,
                           .arguments = arguments,
                           .result = plan->has_result ? &result : NULL,
                           .count = plan->count,
                           .running = method,
                           .running_for = receiver};
    if (UNLIKELY(is_in_memory))
        message.result = clear_result_in_memory(frame, &plan->result);

    if (UNLIKELY(msv_is_gated(method)))
        run_through_gate(method, &message);
    else
        handler_of(method)(&message, method->context);

    if (plan->has_result && LIKELY(!is_in_memory))
        msv_put(frame, &plan->result, &result);
    return plan->x87_results;
}

/* Of the records that may be noted, only a handler's has a selector. A function's gate has been passed already. */
MSV_CALLS_METHODS __attribute__((noinline)) static unsigned run_and_note(msv_frame *frame, const msv_method *method) {
    const msv_plan *plan = ACQUIRE(method->selector->plan);
    const msv_method *origin = msv_origin(method);
    msv_construction *progress;
    uint8_t result[MSV_WORD_SIZE];
    msv_get(frame, &plan->arguments[plan->count - 1], &progress);
    if (origin->selector)
        run_handler(frame, method);
    else
        msv_call_from_frame(frame, origin->code, plan);
    msv_get(frame, &plan->result, result);
    if (msv_takes_construction(method->selector))
        msv_note_outcome(progress, method->owner, result[0]);
    return plan->x87_results;
}

MSV_CALLS_METHODS __attribute__((used)) unsigned msv_take_call(msv_frame *frame, const msv_method *method) {
    return UNLIKELY(method->flags & MSV_METHOD_NOTED) ? run_and_note(frame, method) : run_handler(frame, method);
}

msv_method *msv_make_handling(const msv_selector *selector, msv_handler *handler) {
    const msv_plan *plan = msv_make_plan(selector);
    if (!plan)
        return NULL;
    handling *made = msv_malloc(sizeof *made);
    if (!made) {
        msv_refuse_memory();
        return NULL;
    }
    msv_method method = {.tag = MSV_TAG(MSV_RECORD_FUNCTION),
                         .code = msv_entry_points_for(plan).body,
                         .selector = selector,
                         .context = (void *)handler};
    *made = (handling){.record = {.method = method, .self_class = MSV_CLASS(msv_object)}, .plan = plan};
    return &made->record.method;
}

static const msv_method *find_or_make(const msv_selector *like, msv_handler *handler) {
    size_t hash = msv_hash_word((uintptr_t)like + 3 * (uintptr_t)handler);
    EACH_NODE (node, msv_bucket(&handlings, hash)) {
        const msv_method *method = ITEM_OF(node, msv_method);
        if (method->selector == like && handler_of(method) == handler)
            return method;
    }
    msv_method *method = msv_make_handling(like, handler);
    if (method)
        msv_table_add(&handlings, &method->node, hash);
    return method;
}

msv_implementation msv_handle(const msv_selector *like, msv_handler *handler, void *context, void (*destroy)(void *)) {
    msv_implementation made = {.signature = like, .context = context, .destroy = destroy};
    if (!like || !handler) {
        msv_report("msv_handle needs a selector and a handler");
        return made;
    }
    msv_enter();
    msv_note_use((const void *)handler);
    made.function = find_or_make(like, handler);
    made.gate = made.function ? msv_entry_points_for(like->plan).gate : NULL;
    msv_leave();
    return made;
}

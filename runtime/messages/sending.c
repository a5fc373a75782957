/* Sending a message: checking it, finding its method as a typed send would, and calling that. */
#include "messages.h"

static inline bool has_right_shape(const msv_message *message, const msv_plan *plan) {
    if (message->count && UNLIKELY(message->count != plan->count))
        return false;
    return (LIKELY(message->arguments) || !plan->count) && (LIKELY(message->result) || !plan->has_result);
}

static bool refuse_nameless(const msv_message *message) {
    return msv_report(message ? "a message has no selector" : "a message was expected, but NULL was given");
}

bool msv_check_message(const msv_message *message) {
    if (!message || !message->selector)
        return refuse_nameless(message);
    const char *name = message->selector->name;
    size_t count = msv_argument_count(message->selector);
    if (!message->receiver)
        return msv_report("the message %s has no receiver", name);
    if (message->count && message->count != count)
        return msv_report("%s takes %zu argument%s, but the message has %zu", name, count, count == 1 ? "" : "s",
                          message->count);
    if (count && !message->arguments)
        return msv_report("%s takes %zu argument%s, but the message has none", name, count, count == 1 ? "" : "s");
    for (size_t i = 0; i < count; i++)
        if (!message->arguments[i])
            return msv_report("the message %s has NULL for the address of argument %zu", name, i);
    return true;
}

static bool may_be_sent(const msv_message *message) {
    if (!msv_check_message(message))
        return false;
    const msv_plan *plan = ACQUIRE(message->selector->plan);
    if (!plan) {
        msv_enter();
        plan = msv_make_plan(message->selector);
        msv_leave();
    }
    if (plan && plan->has_result && !message->result)
        return msv_report("the message %s has no room for its result", message->selector->name);
    return plan != NULL;
}

/* A result in memory goes by way of the frame, since the method may take it that nothing else can reach that memory. */
void msv_call(msv_target target, const msv_message *message) {
    const msv_plan *plan = ACQUIRE(message->selector->plan);
    msv_frame *frame = __builtin_alloca_with_align(plan->frame_size, 8 * _Alignof(msv_frame));
    frame->integers[plan->self_register] = (uintptr_t)target.receiver;
    frame->integers[plan->self_register + 1] = (uintptr_t)target.method;
    for (size_t i = 0; i < plan->count; i++)
        msv_put(frame, &plan->arguments[i], message->arguments[i]);
    if (UNLIKELY(plan->result.manner == MSV_AS_REFERENCE))
        msv_refer_to_copy(frame, &plan->result);
    void *result = message->result;
    msv_announce_acquire(&target.method->code);
    msv_call_from_frame(frame, RELAXED(target.method->code), plan);
    if (plan->has_result)
        msv_get(frame, &plan->result, result);
}

/* msv_receive may change its arguments, and may read them after it has set its result. So it is given a frame of its own. */
static bool offer_copy(void *receiver, const msv_message *message, const msv_method *after) {
    msv_site optional = {.kind = MSV_SITE_OPTIONAL};
    msv_detour how = {.after = receiver == message->receiver ? after : NULL, .optional = &optional};
    const msv_method *detour = msv_detour_for(message->selector, how);
    if (detour)
        msv_call((msv_target){receiver, detour}, message);
    return detour && !optional.unhandled;
}

bool msv_deliver(const msv_message *message, const msv_method *after) {
    msv_target target = msv_reach_and_pin(message->receiver, message->selector, after);
    if (!target.method)
        return target.receiver && offer_copy(target.receiver, message, after);
    msv_call(target, message);
    return true;
}

void msv_report_unhandled(const msv_message *message, bool is_super) {
    const msv_selector *selector = message->selector;
    if (message->result)
        memset(message->result, 0, msv_type_at(selector, 0).parts.size);
    msv_unhandled(message->receiver, selector, selector->spelling, is_super);
}

static bool refuse_unhandled(const msv_message *message) {
    const msv_class *cls = msv_settled_isa(message->receiver);
    const char *name = message->selector->name;
    if (!cls)
        return msv_report("%s was sent to a value with tag %u, which has no class", name, msv_tag(message->receiver));
    return msv_report("%s %s does not take the message %s (%s)",
                      cls->flags & MSV_CLASS_META ? "the class" : "an instance of", cls->name, name,
                      message->selector->spelling);
}

__attribute__((noinline)) static bool send_slowly(const msv_message *message) {
    if (!may_be_sent(message))
        return false;
    bool is_traced = msv_is_traced(message->receiver, message->selector);
    bool is_taken = is_traced ? msv_tracer->deliver(message) : msv_deliver(message, NULL);
    return is_taken || refuse_unhandled(message);
}

/* A gate could not say that its method has gone, so this leaves one to msv_deliver. */
static inline const msv_method *probe(const void *receiver, msv_key key) {
    const msv_entry *entry = msv_entry_for(msv_dispatch_class(receiver), key);
    if (UNLIKELY(ACQUIRE(entry->key) != key))
        return NULL;
    const msv_method *method = ACQUIRE(entry->method);
    return UNLIKELY(msv_is_gated(method)) ? NULL : method;
}

__attribute__((noinline)) static bool send_by_frame(const msv_message *message, const msv_plan *plan,
                                                    const msv_method *method) {
    for (size_t i = 0; i < plan->count; i++)
        if (UNLIKELY(!message->arguments[i]))
            return send_slowly(message);
    msv_call((msv_target){message->receiver, method}, message);
    return true;
}

/* The low 8 bytes of a floating-point register, where a float is the first of the two. */
typedef float float_word __attribute__((vector_size(MSV_WORD_SIZE)));

static inline float_word load_float_word(const void *value, bool is_half) {
    float half;
    float_word word;
    if (LIKELY(!is_half)) {
        memcpy(&word, value, sizeof word);
        return word;
    }
    memcpy(&half, value, sizeof half);
    return (float_word){half};
}

static inline void store_result(void *result, uint64_t value, size_t size) {
    if (LIKELY(size == MSV_WORD_SIZE))
        memcpy(result, &value, MSV_WORD_SIZE);
    else if (size == MSV_WORD_SIZE / 2)
        memcpy(result, &value, MSV_WORD_SIZE / 2);
    else if (size == 1)
        memcpy(result, &value, 1);
}

#define DIRECT_METHOD(Result, code)                                                                         \
    ((Result(*)(void *, const msv_method *, uint64_t, uint64_t, uint64_t, uint64_t, float_word, float_word, \
                float_word, float_word))(code))

/* A method ignores the registers that it has no parameters in, so C can make most calls itself. The loops are unrolled so that
 * their arrays are registers. */
MSV_CALLS_METHODS __attribute__((always_inline)) static inline bool
send_directly(const msv_message *message, const msv_plan *plan, const msv_method *method) {
    float_word f[MSV_DIRECT_REGISTERS] = {0};
    uint64_t n[MSV_DIRECT_REGISTERS] = {0};
#pragma GCC unroll 4
    for (size_t i = 0; i < MSV_DIRECT_REGISTERS; i++) {
        if (plan->direct_floats.count == i)
            break;
        const void *argument = message->arguments[plan->direct_floats.indices[i]];
        if (UNLIKELY(!argument))
            return send_slowly(message);
        f[i] = load_float_word(argument, plan->direct_floats.are_halves[i]);
    }
#pragma GCC unroll 4
    for (size_t i = 0; i < MSV_DIRECT_REGISTERS; i++) {
        if (plan->direct_integers.count == i)
            break;
        const void *argument = message->arguments[plan->direct_integers.indices[i]];
        if (UNLIKELY(!argument))
            return send_slowly(message);
        n[i] = msv_load_word(argument, plan->direct_integers.are_halves[i]);
    }
    void *self = message->receiver, *result = message->result;
    msv_code code = RELAXED(method->code);
    uint64_t value;
    if (plan->has_float_result)
        value = (uint64_t)DIRECT_METHOD(float_word, code)(self, method, n[0], n[1], n[2], n[3], f[0], f[1], f[2], f[3]);
    else
        value = DIRECT_METHOD(uint64_t, code)(self, method, n[0], n[1], n[2], n[3], f[0], f[1], f[2], f[3]);
    store_result(result, value, plan->result.size);
    return true;
}

MSV_CALLS_METHODS bool msv_send_message(const msv_message *message) {
    if (UNLIKELY(!message || !message->selector))
        return refuse_nameless(message);
    const msv_selector *selector = message->selector;
    const msv_plan *plan = ACQUIRE(selector->plan);
    if (UNLIKELY(!plan || !has_right_shape(message, plan)))
        return send_slowly(message);
    const msv_method *method = probe(message->receiver, selector->key);
    if (UNLIKELY(!method))
        return send_slowly(message);
    if (UNLIKELY(!plan->is_direct) || SANITIZER_LISTENS)
        return send_by_frame(message, plan, method);
    return send_directly(message, plan, method);
}

bool msv_pass_on(const msv_message *message) {
    if (!may_be_sent(message))
        return false;
    const msv_method *running = message->running;
    if (!running || !running->owner || running->selector != message->selector)
        return msv_report("msv_pass_on needs the message that a handler of %s was given", message->selector->name);
    if (message->receiver != message->running_for)
        return msv_report("msv_pass_on cannot give %s to another receiver: use msv_send_message",
                          message->selector->name);
    if (msv_is_chained(message->selector) || msv_deliver(message, running))
        return true;
    msv_report_unhandled(message, true);
    return false;
}

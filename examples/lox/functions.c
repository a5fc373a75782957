/* Functions: closures and what they capture, calls, bound methods and `clock`. */
#include "tree.h"
#include <alloca.h>
#include <stdio.h>
#include <time.h>

/* ---- Captured variables ---- */

MSV_DEFINE_STATIC_CLASS(Upvalue, msv_object);

MSV_METHOD(Upvalue, void, dealloc) {
    if (!self->is_borrowed)
        release(self->closed);
}

static Upvalue *closed_upvalue(Value value, bool is_borrowed) {
    Upvalue *upvalue = allocated(MSV_NEW(Upvalue, .closed = value, .is_borrowed = is_borrowed));
    upvalue->place = &upvalue->closed;
    return upvalue;
}

/* Closures over one variable share its upvalue. The frame's list, highest slot first, holds a reference to each. */
static Upvalue *open_upvalue(Frame *frame, size_t slot) {
    Value *place = &frame->slots[slot];
    Upvalue **link = &frame->open;
    while (*link && (*link)->place > place)
        link = &(*link)->next_open;
    if (!*link || (*link)->place != place)
        *link = allocated(MSV_NEW(Upvalue, .place = place, .next_open = *link));
    return msv_retain(*link);
}

void close_upvalues(Frame *frame, size_t first_slot) {
    while (frame->open && frame->open->place >= &frame->slots[first_slot]) {
        Upvalue *upvalue = frame->open;
        frame->open = upvalue->next_open;
        upvalue->closed = retain(*upvalue->place);
        upvalue->place = &upvalue->closed;
        msv_release(upvalue);
    }
}

/* A function or class that names itself borrows itself, since it is alive whenever its code runs. A closure made
 * inside it may outlive it, and so takes a reference. */
static Upvalue *capture_variable(const Capture *capture, Frame *enclosing, Value owner) {
    if (capture->is_own_name && !capture->binding->is_assigned)
        return closed_upvalue(owner, true);
    if (capture->is_in_frame)
        return open_upvalue(enclosing, capture->index);
    Upvalue *outer = enclosing->function->upvalues[capture->index];
    return outer->is_borrowed ? closed_upvalue(retain(outer->closed), false) : msv_retain(outer);
}

/* ---- Closures ---- */

MSV_DEFINE_STATIC_CLASS(Function, Object);

Function *new_function(const Definition *definition, Frame *enclosing, Class *owner) {
    const List *captures = &definition->captures;
    Function *function = allocated(msv_new_with_bytes(MSV_CLASS(Function), captures->count * sizeof(Upvalue *)));
    function->definition = definition;
    for (size_t i = 0; i < captures->count; i++)
        function->upvalues[i] = capture_variable(captures->items[i], enclosing, owner ? owner : (Value)function);
    return function;
}

MSV_METHOD(Function, void, dealloc) {
    for (size_t i = 0; i < self->definition->captures.count; i++)
        msv_release(self->upvalues[i]);
}

MSV_METHOD(Function, void, print) { printf("<fn %s>", self->definition->name->name->text); }

/* ---- Calls ---- */

void refuse_call(const Call *call, Frame *caller, int arity) {
    for (size_t i = 0; i < call->arguments.count; i++)
        release(MSV_SEND(call->arguments.items[i], evaluate, caller));
    if (arity == NOT_CALLABLE)
        runtime_error(line_of(call), "Can only call functions and classes.");
    runtime_error(line_of(call), "Expected %d arguments but got %zu.", arity, call->arguments.count);
}

Value call_function(const Function *function, Value receiver, const Call *call, Frame *caller) {
    const Definition *definition = function->definition;
    size_t arity = definition->parameters.count, slot_count = definition->slot_count;
    if (UNLIKELY(call->arguments.count != arity))
        refuse_call(call, caller, (int)arity);
    size_t size = sizeof(Frame) + slot_count * sizeof(Value);
    check_stack(call, size);

    Frame *frame = alloca(size);
    *frame = (Frame){.function = function};
    frame->slots[RECEIVER_SLOT] = receiver;
    for (size_t i = 0; i < arity; i++)
        frame->slots[1 + i] = MSV_SEND(call->arguments.items[i], evaluate, caller);
    for (size_t i = 1 + arity; i < slot_count; i++)
        frame->slots[i] = NIL;

    Value result = execute_all(&definition->body, frame);
    if (definition->is_initialiser)
        result = retain(receiver);
    if (frame->open)
        close_upvalues(frame, 0);
    for (size_t i = 0; i < slot_count; i++)
        release(frame->slots[i]);
    return exists(result) ? result : NIL;
}

MSV_METHOD(Function, Value, call, const Call *call, Frame *caller) { return call_function(self, NIL, call, caller); }

/* ---- Bound methods ---- */

typedef struct {
    Object base;
    Value receiver;
    Function *method;
} BoundMethod;
MSV_DEFINE_STATIC_CLASS(BoundMethod, Object);

Value bind_method(Function *method, Value receiver) {
    return allocated(MSV_NEW(BoundMethod, .receiver = retain(receiver), .method = msv_retain(method)));
}

MSV_METHOD(BoundMethod, void, dealloc) {
    msv_release(self->method);
    release(self->receiver);
}

MSV_METHOD(BoundMethod, void, print) { MSV_SEND(self->method, print); }

MSV_METHOD(BoundMethod, Value, call, const Call *call, Frame *caller) {
    return call_function(self->method, retain(self->receiver), call, caller);
}

/* ---- The one native function ---- */

typedef struct {
    Object base;
} Clock;
MSV_DEFINE_STATIC_CLASS(Clock, Object);

Value new_clock(void) { return allocated(MSV_NEW(Clock)); }

MSV_METHOD(Clock, void, print) { fputs("<native fn>", stdout); }

MSV_METHOD(Clock, Value, call, const Call *call, Frame *caller) {
    if (call->arguments.count)
        refuse_call(call, caller, 0);
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    return from_double((double)now.tv_sec + (double)now.tv_nsec / 1e9);
}

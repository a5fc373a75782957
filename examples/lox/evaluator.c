/* The evaluator: what each node does when it runs. Every step from a node to its child is a send. */
#include "tree.h"
#include <stdio.h>

#define UNUSED __attribute__((unused))

/* ---- Variables ---- */

/* Both take over the value's reference. They differ only for a global, which must be defined before it is assigned. */
MSV_SELECTOR(void, assign, Frame *, Value);
MSV_SELECTOR(void, define, Frame *, Value);

MSV_METHOD(Literal, Value, evaluate, Frame *frame UNUSED) { return retain(self->value); }

MSV_METHOD(Local, Value, evaluate, Frame *frame) { return retain(frame->slots[self->slot]); }
MSV_METHOD(Local, void, assign, Frame *frame, Value value) { store(&frame->slots[self->slot], value); }
MSV_METHOD(Local, void, define, Frame *frame, Value value) { store(&frame->slots[self->slot], value); }

static Value *captured_place(const Captured *node, const Frame *frame) {
    return frame->function->upvalues[node->index]->place;
}

MSV_METHOD(Captured, Value, evaluate, Frame *frame) { return retain(*captured_place(self, frame)); }
MSV_METHOD(Captured, void, assign, Frame *frame, Value value) { store(captured_place(self, frame), value); }

static Value *defined_place(const Global *node) {
    if (UNLIKELY(!exists(*node->place)))
        runtime_error(line_of(node), "Undefined variable '%s'.", name_of(node)->text);
    return node->place;
}

MSV_METHOD(Global, Value, evaluate, Frame *frame UNUSED) { return retain(*defined_place(self)); }
MSV_METHOD(Global, void, assign, Frame *frame UNUSED, Value value) { store(defined_place(self), value); }
MSV_METHOD(Global, void, define, Frame *frame UNUSED, Value value) { store(self->place, value); }

MSV_METHOD(Assign, Value, evaluate, Frame *frame) {
    Value value = MSV_SEND(self->value, evaluate, frame);
    MSV_SEND(self->variable, assign, frame, retain(value));
    return value;
}

MSV_METHOD(Assign, Value, execute, Frame *frame) {
    MSV_SEND(self->variable, assign, frame, MSV_SEND(self->value, evaluate, frame));
    return NO_VALUE;
}

/* ---- Operators ---- */

static inline bool holds(Node *condition, Frame *frame) {
    Value value = MSV_SEND(condition, evaluate, frame);
    release(value);
    return is_truthy(value);
}

MSV_METHOD(Not, Value, evaluate, Frame *frame) { return from_bool(!holds(self->base.operand, frame)); }

MSV_METHOD(Negate, Value, evaluate, Frame *frame) {
    Value operand = MSV_SEND(self->base.operand, evaluate, frame);
    return from_double(-take_double(operand, line_of(self), "Operand must be a number."));
}

typedef struct {
    Value left, right;
} Operands;

static inline Operands operands_of(const Binary *node, Frame *frame) {
    Value left = MSV_SEND(node->left, evaluate, frame);
    return (Operands){left, MSV_SEND(node->right, evaluate, frame)};
}

static bool are_integers(Operands operands) {
    return has_tag(operands.left, INTEGER_TAG) && has_tag(operands.right, INTEGER_TAG);
}

static void release_both(Operands operands) {
    release(operands.left);
    release(operands.right);
}

typedef struct {
    double left, right;
} Doubles;

/* Takes over the operands' references. */
static inline Doubles take_doubles(const void *node, Operands operands, const char *complaint) {
    int line = line_of(node);
    return (Doubles){take_double(operands.left, line, complaint), take_double(operands.right, line, complaint)};
}

static const char needs_numbers[] = "Operands must be numbers.";

/* These give the same answer for two integers as for their doubles, so they need not convert them. */
#define EXACT_OPERATOR(Class, sign, from_integer_result, from_double_result)                         \
    MSV_METHOD(Class, Value, evaluate, Frame *frame) {                                               \
        Operands operands = operands_of(&self->base, frame);                                         \
        if (LIKELY(are_integers(operands)))                                                          \
            return from_integer_result(msv_payload(operands.left) sign msv_payload(operands.right)); \
        Doubles doubles = take_doubles(self, operands, needs_numbers);                               \
        return from_double_result(doubles.left sign doubles.right);                                  \
    }
EXACT_OPERATOR(Subtract, -, from_integer, from_double)
EXACT_OPERATOR(Less, <, from_bool, from_bool)
EXACT_OPERATOR(LessOrEqual, <=, from_bool, from_bool)
EXACT_OPERATOR(Greater, >, from_bool, from_bool)
EXACT_OPERATOR(GreaterOrEqual, >=, from_bool, from_bool)

/* A product or quotient of integers may be -0, or no integer at all. */
static inline Doubles double_operands_of(const Binary *node, Frame *frame) {
    Operands operands = operands_of(node, frame);
    if (are_integers(operands))
        return (Doubles){(double)msv_payload(operands.left), (double)msv_payload(operands.right)};
    return take_doubles(node, operands, needs_numbers);
}

MSV_METHOD(Multiply, Value, evaluate, Frame *frame) {
    Doubles doubles = double_operands_of(&self->base, frame);
    return from_double(doubles.left * doubles.right);
}

MSV_METHOD(Divide, Value, evaluate, Frame *frame) {
    Doubles doubles = double_operands_of(&self->base, frame);
    return from_double(doubles.left / doubles.right);
}

MSV_METHOD(Add, Value, evaluate, Frame *frame) {
    Operands operands = operands_of(&self->base, frame);
    if (LIKELY(are_integers(operands)))
        return from_integer(msv_payload(operands.left) + msv_payload(operands.right));
    if (MSV_SEND(operands.left, as_string) && MSV_SEND(operands.right, as_string)) {
        Value joined = concatenate(operands.left, operands.right);
        release_both(operands);
        return joined;
    }
    Doubles doubles = take_doubles(self, operands, "Operands must be two numbers or two strings.");
    return from_double(doubles.left + doubles.right);
}

static inline bool has_equal_operands(const Binary *node, Frame *frame) {
    Operands operands = operands_of(node, frame);
    bool equal = values_equal(operands.left, operands.right);
    release_both(operands);
    return equal;
}

MSV_METHOD(Equal, Value, evaluate, Frame *frame) { return from_bool(has_equal_operands(&self->base, frame)); }
MSV_METHOD(NotEqual, Value, evaluate, Frame *frame) { return from_bool(!has_equal_operands(&self->base, frame)); }

static inline Value short_circuit(const Binary *node, Frame *frame, bool stops_at) {
    Value left = MSV_SEND(node->left, evaluate, frame);
    if (is_truthy(left) == stops_at)
        return left;
    release(left);
    return MSV_SEND(node->right, evaluate, frame);
}

MSV_METHOD(And, Value, evaluate, Frame *frame) { return short_circuit(&self->base, frame, false); }
MSV_METHOD(Or, Value, evaluate, Frame *frame) { return short_circuit(&self->base, frame, true); }

/* ---- Properties ---- */

__attribute__((cold, noreturn)) static void no_such_property(const void *node, Value object) {
    if (!MSV_SEND(object, is_instance))
        runtime_error(line_of(node), "Only instances have properties.");
    runtime_error(line_of(node), "Undefined property '%s'.", name_of(node)->text);
}

static inline Property property_of(Get *node, Value object) {
    Property property = MSV_SEND_CACHED(object, &node->getter, get_property);
    if (UNLIKELY(!exists(property.field) && !property.method))
        no_such_property(node, object);
    return property;
}

static inline Value read_property(Get *node, Value object) {
    Property property = property_of(node, object);
    return property.method ? bind_method(property.method, object) : retain(property.field);
}

MSV_METHOD(Get, Value, evaluate, Frame *frame) {
    Value object = MSV_SEND(self->object, evaluate, frame);
    Value value = read_property(self, object);
    release(object);
    return value;
}

MSV_METHOD(GetOfLocal, Value, evaluate, Frame *frame) {
    return read_property(&self->base, frame->slots[((const Local *)self->base.object)->slot]);
}

MSV_METHOD(Set, Value, evaluate, Frame *frame) {
    Value object = MSV_SEND(self->object, evaluate, frame);
    if (UNLIKELY(!MSV_SEND(object, is_instance)))
        runtime_error(line_of(self), "Only instances have fields.");
    Value value = MSV_SEND(self->value, evaluate, frame);
    MSV_SEND_CACHED(object, &self->setter, set_property, retain(value));
    release(object);
    return value;
}

MSV_METHOD(SetOfThis, Value, execute, Frame *frame) {
    Value value = MSV_SEND(self->base.value, evaluate, frame);
    MSV_SEND_CACHED(frame->slots[RECEIVER_SLOT], &self->base.setter, set_property, value);
    return NO_VALUE;
}

static Function *super_method(Super *node, Frame *frame, Value receiver) {
    Value superclass = MSV_SEND(node->superclass, evaluate, frame);
    Function *method = find_method(superclass, &node->getter);
    if (UNLIKELY(!method))
        no_such_property(node, receiver);
    release(superclass);
    return method;
}

MSV_METHOD(Super, Value, evaluate, Frame *frame) {
    Value receiver = MSV_SEND(self->receiver, evaluate, frame);
    Value bound = bind_method(super_method(self, frame, receiver), receiver);
    release(receiver);
    return bound;
}

/* ---- Calls ---- */

/* Takes over the callee's reference. */
static inline Value call_value(Value callee, const Call *node, Frame *frame) {
    Value result = MSV_SEND(callee, call, node, frame);
    release(callee);
    return result;
}

MSV_METHOD(Call, Value, evaluate, Frame *frame) {
    return call_value(MSV_SEND(self->callee, evaluate, frame), self, frame);
}

MSV_METHOD(MethodCall, Value, evaluate, Frame *frame) {
    Get *callee = (Get *)self->base.callee;
    Value receiver = MSV_SEND(callee->object, evaluate, frame);
    Property property = property_of(callee, receiver);
    if (property.method)
        return call_function(property.method, receiver, &self->base, frame);
    Value field = retain(property.field);
    release(receiver);
    return call_value(field, &self->base, frame);
}

MSV_METHOD(SuperCall, Value, evaluate, Frame *frame) {
    Super *callee = (Super *)self->base.callee;
    Value receiver = MSV_SEND(callee->receiver, evaluate, frame);
    return call_function(super_method(callee, frame, receiver), receiver, &self->base, frame);
}

/* ---- Declarations ---- */

MSV_METHOD(Declare, Value, execute, Frame *frame) {
    MSV_SEND(self->variable, define, frame, MSV_SEND(self->value, evaluate, frame));
    return NO_VALUE;
}

MSV_METHOD(FunctionValue, Value, evaluate, Frame *frame) { return new_function(self->definition, frame, NULL); }

MSV_METHOD(ClassValue, Value, evaluate, Frame *frame) {
    Value *super = &frame->slots[self->super_slot];
    store(super, self->superclass ? MSV_SEND(self->superclass, evaluate, frame) : NIL);
    Class *superclass = MSV_SEND(*super, as_class);
    if (self->superclass && !superclass)
        runtime_error(line_of(self->superclass), "Superclass must be a class.");
    Value cls = new_class(name_of(self)->text, superclass, &self->methods, frame);
    close_upvalues(frame, self->super_slot);
    return cls;
}

/* ---- Statements ---- */

MSV_METHOD(Expression, Value, execute, Frame *frame) {
    release(MSV_SEND(self, evaluate, frame));
    return NO_VALUE;
}

MSV_METHOD(Print, Value, execute, Frame *frame) {
    Value value = MSV_SEND(self->value, evaluate, frame);
    MSV_SEND(value, print);
    putchar('\n');
    release(value);
    return NO_VALUE;
}

MSV_METHOD(Return, Value, execute, Frame *frame) { return self->value ? MSV_SEND(self->value, evaluate, frame) : NIL; }

/* A missing branch or step is NULL, and a send to NULL yields NO_VALUE. */
MSV_METHOD(If, Value, execute, Frame *frame) {
    return MSV_SEND(holds(self->condition, frame) ? self->then : self->otherwise, execute, frame);
}

MSV_METHOD(Loop, Value, execute, Frame *frame) {
    while (holds(self->condition, frame)) {
        Value result = MSV_SEND(self->body, execute, frame);
        if (exists(result))
            return result;
        MSV_SEND(self->step, execute, frame);
    }
    return NO_VALUE;
}

MSV_METHOD(Block, Value, execute, Frame *frame) {
    Value result = execute_all(&self->statements, frame);
    if (frame->open)
        close_upvalues(frame, self->first_slot);
    return result;
}

MSV_METHOD(StackCheck, Value, evaluate, Frame *frame) {
    check_stack(self, 0);
    return MSV_SEND(self->inner, evaluate, frame);
}

MSV_METHOD(StackCheck, Value, execute, Frame *frame) {
    check_stack(self, 0);
    return MSV_SEND(self->inner, execute, frame);
}

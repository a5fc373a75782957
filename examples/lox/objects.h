/* The kinds of value. Each is a Missive class, and Missive counts the references of those on the heap. */
#ifndef LOX_OBJECTS_H
#define LOX_OBJECTS_H

#include "value.h"

typedef struct Call Call;
typedef struct Class Class;
typedef struct Definition Definition;
typedef struct Frame Frame;

typedef struct {
    msv_object base;
} Object;
MSV_DECLARE_CLASS(Object);

/* ---- strings.c ---- */

typedef struct {
    Object base;
    size_t length;
    char text[];
} String;

Value new_string(const char *text, size_t length);
Value concatenate(const String *left, const String *right);

/* ---- functions.c ---- */

/* A variable that a function has captured. It is open, and points into a frame, until the variable's scope ends. */
typedef struct Upvalue {
    msv_object base;
    Value *place;
    Value closed;
    struct Upvalue *next_open;
    bool is_borrowed; /* `closed` is the owner of this upvalue, so counting it would make a cycle */
} Upvalue;

typedef struct {
    Object base;
    const Definition *definition;
    Upvalue *upvalues[];
} Function;

/* One call's variables, on the C stack: the receiver, the parameters, then the other locals. A slot keeps its value
 * until it is used again or the call ends. */
struct Frame {
    const Function *function;
    Upvalue *open;
    Value slots[];
};

/* `owner` is the class of a method, and NULL for a function. */
Function *new_function(const Definition *definition, Frame *enclosing, Class *owner);
Value bind_method(Function *method, Value receiver);
Value new_clock(void);
void close_upvalues(Frame *frame, size_t first_slot);

/* Evaluates the call's arguments in the caller's frame and runs the function. Takes over the receiver's reference. */
Value call_function(const Function *function, Value receiver, const Call *call, Frame *caller);

/* Evaluates the arguments for their effects, since those come first, and reports why they cannot be passed. */
enum { NOT_CALLABLE = -1 };
__attribute__((cold, noreturn)) void refuse_call(const Call *call, Frame *caller, int arity);

/* ---- classes.c ---- */

/* What a name means to an instance: a field, a method or neither. Both are borrowed. */
typedef struct {
    Value field;
    Function *method;
} Property;

/* Each property name is interned as two selectors, with the types of these. A setter is sent only to an instance,
 * and takes over its argument. */
MSV_CONST_SELECTOR(Property, get_property);
MSV_SELECTOR(void, set_property, Value);
typedef MSV_CACHE(get_property) Getter;
typedef MSV_CACHE(set_property) Setter;
void init_getter(Getter *getter, const char *name);
void init_setter(Setter *setter, const char *name);

/* `methods` holds Definitions. */
Value new_class(const char *name, Class *superclass, const List *methods, Frame *enclosing);
Function *find_method(const Class *cls, Getter *getter);

/* ---- What every Object understands; values.c has the defaults. ---- */

MSV_SELECTOR(void, print);
MSV_SELECTOR(bool, equals, Value);
MSV_SELECTOR(Value, call, const Call *, Frame *);
MSV_SELECTOR(String *, as_string);
MSV_SELECTOR(Class *, as_class);
MSV_SELECTOR(bool, is_instance);

static inline bool values_equal(Value a, Value b) {
    if (msv_is_tagged(a) && msv_is_tagged(b))
        return a == b;
    return MSV_SEND(a, equals, b);
}

#endif

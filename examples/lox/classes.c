/* Classes and instances. A Lox class is two Missive classes, made when its declaration runs:
 *
 *     Instance <- methods of A <- methods of B      a closure for each Lox method, whose context is the Function
 *                      ^               ^
 *                 fields of A     fields of B       a getter and a setter for each field, whose context is its index
 *
 * Instances belong to the lower class, so a field shadows a method, and a subclass numbers its fields afresh. The
 * first assignment to a new field adds its accessors, and Missive retires whatever the tree had cached for that name. */
#include "tree.h"
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    Object base;
    Class *cls;
    Value *fields; /* just after the instance, until they outgrow that room */
    size_t capacity;
} Instance;
MSV_DEFINE_STATIC_CLASS(Instance, Object);

struct Class {
    Object base;
    msv_class *methods, *fields;
    Class *superclass;
    size_t field_count;
    Function *initialiser; /* borrowed */
    Instance fieldless;    /* of the upper class: the receiver for `super`, which finds only methods */
};
MSV_DEFINE_STATIC_CLASS(Class, Object);

/* ---- Properties ---- */

static const msv_selector *getter_named(const char *name) {
    return allocated((void *)msv_intern(name, MSV_SELECTOR_OF(get_property)));
}

static const msv_selector *setter_named(const char *name) {
    return allocated((void *)msv_intern(name, MSV_SELECTOR_OF(set_property)));
}

void init_getter(Getter *getter, const char *name) { MSV_CACHE_INIT(getter, get_property, getter_named(name)); }
void init_setter(Setter *setter, const char *name) { MSV_CACHE_INIT(setter, set_property, setter_named(name)); }

Function *find_method(const Class *cls, Getter *getter) {
    return MSV_SEND_CACHED(&cls->fieldless, getter, get_property).method;
}

MSV_FUNCTION(Object, Property, get_nothing) { return (Property){NO_VALUE, NULL}; }

MSV_FUNCTION(Instance, Property, get_method) { return (Property){NO_VALUE, MSV_CONTEXT}; }

/* Some instance of the class has this field, but self may not, and then the name means what it did before. */
MSV_FUNCTION(Instance, Property, get_field) {
    size_t index = (uintptr_t)MSV_CONTEXT;
    if (UNLIKELY(index >= self->capacity || !exists(self->fields[index])))
        return MSV_NEXT(get_property);
    return (Property){self->fields[index], NULL};
}

static Value *inline_fields(Instance *instance) { return (Value *)(instance + 1); }

static void free_fields(Instance *instance) {
    if (instance->fields != inline_fields(instance))
        free(instance->fields);
}

__attribute__((noinline)) static void grow_fields(Instance *instance) {
    size_t capacity = instance->capacity + instance->cls->field_count;
    Value *fields = allocated(calloc(capacity, sizeof *fields));
    memcpy(fields, instance->fields, instance->capacity * sizeof *fields);
    free_fields(instance);
    instance->fields = fields;
    instance->capacity = capacity;
}

MSV_FUNCTION(Instance, void, set_field, Value value) {
    size_t index = (uintptr_t)MSV_CONTEXT;
    if (UNLIKELY(index >= self->capacity))
        grow_fields(self);
    store(&self->fields[index], value);
}

static void install(msv_class *cls, const msv_selector *selector, msv_implementation implementation) {
    if (!msv_set_method(cls, selector, implementation))
        out_of_memory();
}

static void add_field(Class *cls, const char *name) {
    void *index = (void *)(uintptr_t)cls->field_count++;
    install(cls->fields, getter_named(name), MSV_CLOSURE(get_property, get_field, index, NULL));
    install(cls->fields, setter_named(name), MSV_CLOSURE(set_property, set_field, index, NULL));
}

/* Missive asks this about each selector that no class has: a name that means nothing, or the setter of a new field. */
MSV_METHOD(Object, msv_answer, msv_find, const msv_selector *selector) {
    if (msv_same_types(selector, MSV_SELECTOR_OF(get_property)))
        return (msv_answer){MSV_IMPLEMENTATION(get_property, get_nothing), .cacheable = true};
    if (msv_same_types(selector, MSV_SELECTOR_OF(set_property)))
        add_field(((Instance *)self)->cls, msv_selector_name(selector));
    return (msv_answer){.cacheable = true};
}

/* ---- Instances ---- */

static Value new_instance(Class *cls) {
    Instance *instance = allocated(msv_new_with_bytes(cls->fields, cls->field_count * sizeof(Value)));
    instance->cls = msv_retain(cls);
    instance->fields = inline_fields(instance);
    instance->capacity = cls->field_count;
    return instance;
}

MSV_METHOD(Instance, void, dealloc) {
    for (size_t i = 0; i < self->capacity; i++)
        release(self->fields[i]);
    free_fields(self);
    msv_release(self->cls);
}

MSV_METHOD(Instance, bool, is_instance) { return true; }

MSV_METHOD(Instance, void, print) { printf("%s instance", msv_class_name(msv_class_of(self))); }

/* ---- Classes ---- */

static void release_method(void *function) { msv_release(function); }

Value new_class(const char *name, Class *superclass, const List *methods, Frame *enclosing) {
    Class *cls = allocated(MSV_NEW(Class, .superclass = msv_retain(superclass)));
    cls->methods = allocated(msv_class_create(name, superclass ? superclass->methods : MSV_CLASS(Instance), 0));
    cls->fields = allocated(msv_class_create(name, cls->methods, 0));
    msv_init(&cls->fieldless, cls->methods);
    cls->initialiser = superclass ? superclass->initialiser : NULL;
    for (size_t i = 0; i < methods->count; i++) {
        const Definition *definition = methods->items[i];
        Function *method = new_function(definition, enclosing, cls);
        install(cls->methods, getter_named(definition->name->name->text),
                MSV_CLOSURE(get_property, get_method, method, release_method));
        if (definition->is_initialiser)
            cls->initialiser = method;
    }
    return cls;
}

/* This may run inside the dealloc of the last instance. Missive frees the classes once that is over. */
MSV_METHOD(Class, void, dealloc) {
    msv_release(&self->fieldless);
    msv_class_dispose(self->fields);
    msv_class_dispose(self->methods);
    msv_release(self->superclass);
}

MSV_METHOD(Class, Class *, as_class) { return self; }

MSV_METHOD(Class, void, print) { fputs(msv_class_name(self->fields), stdout); }

MSV_METHOD(Class, Value, call, const Call *call, Frame *caller) {
    if (self->initialiser)
        return call_function(self->initialiser, new_instance(self), call, caller);
    if (call->arguments.count)
        refuse_call(call, caller, 0);
    return new_instance(self);
}

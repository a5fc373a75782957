/* The model's value types, existentials, generic functions and automatic locals. Every content is on the heap, and every
 * call searches a list for its witness. There is one protocol, and every selector of it takes one argument. */
#ifndef MODEL_VALUE_TYPES_H
#define MODEL_VALUE_TYPES_H

#include "missive.h"

struct msv_type {
    size_t size, alignment;
    void (*copy)(void *to, const void *from);
    bool (*try_copy)(void *to, const void *from);
    void (*destroy)(void *value);
};
extern const msv_type model_reference;

typedef struct {
    const msv_type *type; /* NULL if it is empty */
    void *content;
} model_any;

typedef void model_code(void);
void model_define_witness(const msv_type *, const msv_selector *, model_code *); /* a default, for a NULL type */
model_code *model_witness(const msv_type *, const msv_selector *);
bool model_copy(const msv_type *, void *to, const void *from);
void model_destroy(const msv_type *, void *value);
model_any model_box(const msv_type *, const void *moved);
model_any model_box_copy(const msv_type *, const void *value);
void model_drop(model_any *);

#define MSV_TYPE(Type) (&model_type_##Type)
#define MSV_VALUE_TYPE(Type, ...) \
    __attribute__((weak)) msv_type model_type_##Type = {sizeof(Type), _Alignof(Type), __VA_ARGS__}
#define MSV_PROTOCOL(...) MODEL_END
#define MSV_CONFORM(...) MODEL_END
#define MSV_DECLARE_CONFORMANCE(...) MODEL_END
#define MSV_DEFINE_CONFORMANCE(...) MODEL_END
#define MSV_CONFORM_CLASS(...) MODEL_END
#define MSV_DECLARE_CLASS_CONFORMANCE(...) MODEL_END

#define MODEL_WITNESS(type, Self, name, Result, selector, parameter)               \
    static Result name(const msv_type *, Self *, parameter);                       \
    __attribute__((constructor)) static void define_##name(void) {                 \
        model_define_witness(type, MSV_SELECTOR_OF(selector), (model_code *)name); \
    }                                                                              \
    static Result name(const msv_type *model_t, Self *self, parameter)
#define MSV_VALUE_METHOD(Type, Result, selector, parameter) \
    MODEL_WITNESS(MSV_TYPE(Type), Type, Type##_##selector, Result, selector, parameter)
#define MSV_DEFAULT_METHOD(Protocol, Result, selector, parameter) \
    MODEL_WITNESS(NULL, MSV_T, default_##selector, Result, selector, parameter)

/* An object is sent the selector, if it has a method for it. */
#define MODEL_CALL(type, value, selector, argument)                          \
    ((type) == &model_reference && MSV_RESPONDS(*(void **)(value), selector) \
         ? MSV_SEND(*(void **)(value), selector, argument)                   \
         : ((model_witness_##selector *)model_witness(type, MSV_SELECTOR_OF(selector)))(type, value, argument))

#define MSV_ANY(Protocol) model_any
#define MSV_IS_EMPTY(any) (!(any)->type)
#define MSV_BOX(Protocol, Type, ...) model_box(MSV_TYPE(Type), &(Type){__VA_ARGS__})
#define MSV_BOX_OBJECT(Protocol, Class, object) model_box_copy(&model_reference, &(void *){object})
#define MSV_CALL(any, selector, argument) MODEL_CALL((any)->type, (any)->content, selector, argument)
#define MSV_COPY(any) model_box_copy((any)->type, (any)->content)
#define MSV_DESTROY(any) model_drop(any)
#define MSV_AS(any, Type) ((Type *)((any)->type == MSV_TYPE(Type) ? (any)->content : NULL))

typedef void MSV_T;
#define MSV_GENERIC(Protocol, Result, name, ...) Result name(const msv_type *model_t, __VA_ARGS__)
#define MSV_APPLY(Protocol, Type, function, ...) function(MSV_TYPE(Type), __VA_ARGS__)
#define MSV_APPLY_TO_OBJECTS(Protocol, Class, function, ...) function(&model_reference, __VA_ARGS__)
#define MSV_OPEN(any, function, ...) function((any)->type, (any)->content, __VA_ARGS__)
#define MSV_T_TYPE model_t
#define MSV_T_AT(array, index) ((MSV_T *)((char *)(array) + (index) * model_t->size))
#define MSV_T_CALL(value, selector, argument) MODEL_CALL(model_t, value, selector, argument)
#define MSV_T_APPLY(Protocol, function, ...) function(model_t, __VA_ARGS__)
#define MSV_T_LOCAL(name) _Alignas(64) char name[model_t->size]
#define MSV_T_MOVE(to, from) __builtin_memmove(to, from, model_t->size)
#define MSV_T_COPY(to, from) model_copy(model_t, to, from)
#define MSV_T_DESTROY(value) model_destroy(model_t, value)
#define MSV_T_BOX(Protocol, value) model_box_copy(model_t, value)

static inline void model_release_local(void *local) { msv_release(*(void **)local); }
#define MSV_AUTO(Class, name, reference) \
    struct {                             \
        Class *object;                   \
    } name __attribute__((cleanup(model_release_local))) = {reference}
#define MSV_ADOPT(place, reference)                       \
    ({                                                    \
        void *adopted = (reference), *given_up = (place); \
        (place) = adopted;                                \
        msv_release(given_up);                            \
    })
#define MSV_ASSIGN(place, object) MSV_ADOPT(place, msv_retain(object))

#endif

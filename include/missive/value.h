/* Value types: plain structs with no header and no count, whose methods are direct calls. */
#ifndef MISSIVE_VALUE_H
#define MISSIVE_VALUE_H

#include "object.h"

/* MSV_VALUE_TYPE(Type, hooks...) gives a typedef its value witness table. Write it once, beside the typedef; a header
 * will do. In a source file, it makes a type of that file's own. Headers mean one type if their names, the type's name
 * and layout, and the registers that it travels in are the same.
 * A value may be moved by copying its bytes, so it must not point into itself. One that owns something gives hooks:
 *     .copy = f       void f(void *to, const void *from)   `to` starts with the bytes of `from`
 *     .try_copy = f   bool f(void *to, const void *from)   the same; on false, `to` must own nothing
 *     .destroy = g    void g(void *value)
 * Existentials and generic functions call them. C's own assignment only copies the bytes, which makes it a move. */
#define MSV_VALUE_TYPE(...) MSV_VALUE_TYPE_(MSV_TAIL_LENGTH(__VA_ARGS__), __VA_ARGS__, )
#define MSV_TYPE(Type) (&msv_type_##Type)

/* MSV_VALUE_METHOD(Type, type, selector, parameters...) { body } defines a method, private to this file as an inline
 * function is. The body has `Type *self`. It cannot be replaced. */
#define MSV_VALUE_METHOD(Type, Result, ...) \
    MSV_VALUE_METHOD_(Type, MSV_METHOD_NAME(Type, __VA_ARGS__), MSV_HEAD(__VA_ARGS__), Result, __VA_ARGS__)

/* MSV_VALUE_CALL(Type, pointer, selector, arguments...) calls one of the type's own methods. */
#define MSV_VALUE_CALL(Type, pointer, ...)                                                                      \
    MSV_CALL_WITNESS(MSV_JOIN(msv_witness_, MSV_METHOD_NAME(Type, __VA_ARGS__)), MSV_POINTER_TO(Type, pointer), \
                     (msv_site *)0, __VA_ARGS__)

enum {
    MSV_INLINE_SIZE = 24, /* what an existential holds without allocating */
    MSV_INLINE_ALIGNMENT = 8,
    MSV_TYPE_ON_HEAP = 1,   /* an existential holds a pointer to it */
    MSV_TYPE_REFERENCE = 2, /* it is a strong reference to an object */
    MSV_TYPE_HAS_HOOKS = 4
};

/* A hook may take its source as const void * or as void *: C lets either stand for this union in a function's type. */
#ifdef __cplusplus
typedef const void *msv_source;
#else
typedef union __attribute__((transparent_union)) {
    const void *constant;
    void *plain;
} msv_source;
#endif

/* A value witness table. Each file has its own copy, so compare two with msv_same_type. */
typedef struct {
    size_t flags, size, alignment;
    const char *name, *file;
    const void *private_to; /* the source file that it was written in, or NULL for a header */
    msv_type_probe *probe;
    void (*copy)(void *to, msv_source from);
    bool (*try_copy)(void *to, msv_source from);
    void (*destroy)(void *value);
} msv_type;

/* MSV_TYPE(msv_object) is the table of all references to objects. */
static const msv_type msv_type_msv_object __attribute__((unused)) = {
    MSV_TYPE_REFERENCE, sizeof(void *), __alignof__(void *), "msv_object", "", NULL, NULL, NULL, NULL, NULL};

MSV_INLINE bool msv_same_type(const msv_type *a, const msv_type *b);

/* Copies a value into storage that holds none. If its try_copy fails, that is reported and `to` still holds none. */
MSV_INLINE bool msv_copy_value(const msv_type *type, void *to, const void *from);
MSV_INLINE void msv_destroy_value(const msv_type *type, void *value);

#include "detail/value.h"

#endif

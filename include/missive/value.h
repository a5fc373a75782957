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

/* ---- The rest is how these are made. ---- */

MSV_API bool msv_passed_alike(const msv_type *a, const msv_type *b) __attribute__((pure, nothrow));
MSV_INLINE bool msv_same_type(const msv_type *a, const msv_type *b) {
    if (a == b)
        return true;
    return a->size == b->size && a->flags == b->flags && a->private_to == b->private_to &&
           __builtin_strcmp(a->name, b->name) == 0 && __builtin_strcmp(a->file, b->file) == 0 && msv_passed_alike(a, b);
}

/* A pointer read from storage of any type, and one that has lost its const with no warning. */
MSV_INLINE void *msv_load_pointer(const void *place) {
    void *pointer;
    __builtin_memcpy(&pointer, place, sizeof pointer);
    return pointer;
}
MSV_INLINE void *msv_without_const(const void *pointer) { return msv_load_pointer(&pointer); }

MSV_API bool msv_copy_failed(const msv_type *type) __attribute__((cold));
__extension__ MSV_INLINE MSV_CALLS_METHODS bool msv_copy_value(const msv_type *type, void *to, const void *from) {
    __builtin_memcpy(to, from, type->size);
    if (type->flags & MSV_TYPE_REFERENCE)
        msv_retain(msv_load_pointer(to));
    if (type->try_copy)
        return type->try_copy(to, from) || msv_copy_failed(type);
    if (type->copy)
        type->copy(to, from);
    return true;
}

MSV_INLINE void msv_destroy_value(const msv_type *type, void *value) {
    if (type->flags & MSV_TYPE_REFERENCE)
        msv_release(msv_load_pointer(value));
    if (type->destroy)
        type->destroy(value);
}

#ifdef __FILE_NAME__
#define MSV_FILE_NAME __FILE_NAME__
#else
#define MSV_FILE_NAME __FILE__
#endif
/* By its name, since a header that is being precompiled is the main file too. */
#define MSV_FILE_ENDS_IN(ending) \
    (__builtin_strcmp(&("    " __FILE__)[sizeof("    " __FILE__) - sizeof(ending)], ending) == 0)
#define MSV_IN_SOURCE_FILE \
    (MSV_FILE_ENDS_IN(".c") || MSV_FILE_ENDS_IN(".cc") || MSV_FILE_ENDS_IN(".cpp") || MSV_FILE_ENDS_IN(".cxx"))
static char msv_this_file __attribute__((unused));
#define MSV_VALUE_TYPE_(hook_count, Type, ...)                                                                \
    MSV_TYPE_PROBE(msv_value_probe_##Type) { return MSV_TAKE_FIRST_BYTE(Type); }                              \
    MSV_QUIETLY(static const msv_type msv_type_##Type __attribute__((unused)) = {                             \
                    .flags = MSV_NEEDS_HEAP(Type) * MSV_TYPE_ON_HEAP | (hook_count > 0) * MSV_TYPE_HAS_HOOKS, \
                    .size = sizeof(Type),                                                                     \
                    .alignment = __alignof__(Type),                                                           \
                    .name = #Type,                                                                            \
                    .file = MSV_FILE_NAME,                                                                    \
                    .private_to = MSV_IN_SOURCE_FILE ? &msv_this_file : NULL,                                 \
                    .probe = sizeof(Type) <= MSV_LARGEST_PROBED ? msv_value_probe_##Type : NULL,              \
                    __VA_ARGS__};)                                                                            \
    struct msv_takes_the_semicolon
#define MSV_NEEDS_HEAP(Type) (sizeof(Type) > MSV_INLINE_SIZE || __alignof__(Type) > MSV_INLINE_ALIGNMENT)

/* A witness has the type of its selector's relay, so that the relay itself is the witness for every object. */
#define MSV_WITNESS_TYPE(selector) __typeof__(msv_send_##selector)
#define MSV_CALL_WITNESS(code, receiver, site, ...) MSV_CALL_WITNESS_(code, receiver, site, __VA_ARGS__)
#define MSV_CALL_WITNESS_(code, receiver, site, ...) \
    MSV_STRICT_BEGIN((void)0, code)(receiver, 1 ? site : (msv_site *)msv_known_selector_##__VA_ARGS__) MSV_STRICT_END
#define MSV_POINTER_TO(Type, pointer)                                                                     \
    (MSV_REQUIRE(_Generic((pointer), Type *: 1, const Type *: 1, void *: 1, const void *: 1, default: 0), \
                 "expected a pointer to " MSV_TEXT(Type)),                                                \
     (Type *)msv_without_const(pointer))

/* An adapter has exactly the type that it is called through, and passes its arguments on to a typed body. */
#define MSV_ADAPTER(function, Self, Hidden, Result, ...)                        \
    __extension__ static inline __attribute__((unused)) MSV_RESULT_TYPE(Result) \
        function(Self *msv_self, Hidden *msv_hidden __attribute__((unused)) MSV_EACH(MSV_PARAMETER, __VA_ARGS__))
#define MSV_FITS(selector, Result, ...) \
    MSV_SAME_TYPE(MSV_SIGNATURE(Result, __VA_ARGS__), MSV_JOIN(msv_signature_, selector))
#define MSV_CHECK_WITNESS(Owner, selector, Result, ...) \
    MSV_ASSERT(MSV_FITS(selector, Result, __VA_ARGS__), \
               "the method " MSV_TEXT(selector) " of " #Owner " disagrees with its selector")
#define MSV_VALUE_BODY(Type, name, Result, ...) \
    static inline MSV_RESULT_TYPE(Result)       \
        MSV_JOIN(msv_, name)(Type * self __attribute__((unused)) MSV_TAIL(__VA_ARGS__))
#define MSV_VALUE_METHOD_(Type, name, selector, Result, ...)                                                  \
    MSV_CHECK_WITNESS(Type, selector, Result, __VA_ARGS__);                                                   \
    extern char MSV_JOIN(msv_has_witness_, name)[1 + MSV_FITS(selector, Result, __VA_ARGS__)];                \
    MSV_VALUE_BODY(Type, name, Result, __VA_ARGS__);                                                          \
    MSV_ADAPTER(MSV_JOIN(msv_witness_, name), const void, msv_site, Result, __VA_ARGS__) {                    \
        return MSV_JOIN(msv_, name)((Type *)msv_without_const(msv_self) MSV_EACH(MSV_ARGUMENT, __VA_ARGS__)); \
    }                                                                                                         \
    MSV_VALUE_BODY(Type, name, Result, __VA_ARGS__)

#endif

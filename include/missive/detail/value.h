/* How value types and their methods are made, for value.h. */
#ifndef MISSIVE_DETAIL_VALUE_H
#define MISSIVE_DETAIL_VALUE_H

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
#define MSV_CALL_WITNESS(code, receiver, site, ...)                                                          \
    MSV_STRICT_BEGIN((void)0, code)(receiver, site MSV_AFTER_HEAD(MSV_COUNT_TAIL(__VA_ARGS__), __VA_ARGS__)) \
        MSV_STRICT_END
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

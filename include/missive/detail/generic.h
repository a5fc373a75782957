/* How generic functions are applied, and handle a T that they do not know, for generic.h. */
#ifndef MISSIVE_DETAIL_GENERIC_H
#define MISSIVE_DETAIL_GENERIC_H

/* The pass knows a generic function by its two aligned parameters. */
#ifdef __clang__
#define MSV_TABLE_PARAMETER __attribute__((unused, align_value(8)))
#else
#define MSV_TABLE_PARAMETER __attribute__((unused))
#endif

MSV_INLINE void *msv_element(const msv_type *type, const MSV_T *array, ptrdiff_t index) {
    return (char *)msv_without_const(array) + index * (ptrdiff_t)type->size;
}
MSV_INLINE void *msv_receiver_at(const msv_type *type, const MSV_T *value) {
    return type->flags & MSV_TYPE_REFERENCE ? msv_load_pointer(value) : msv_without_const(value);
}

/* The usual sizes spare unspecialised code a call of memmove. */
MSV_INLINE void msv_move_value(const msv_type *type, void *to, const void *from) {
    if (type->size == 8)
        __builtin_memmove(to, from, 8);
    else if (type->size == 16)
        __builtin_memmove(to, from, 16);
    else
        __builtin_memmove(to, from, type->size);
}

/* Once T is known, the optimiser can keep an array of fixed size in registers, but not one of variable length. */
enum { MSV_SMALL_LOCAL = 64, MSV_SMALL_ALIGNMENT = 16 };
MSV_INLINE bool msv_is_small(const msv_type *type) {
    return type->size <= MSV_SMALL_LOCAL && type->alignment <= MSV_SMALL_ALIGNMENT;
}
MSV_INLINE MSV_T *msv_local(const msv_type *type, unsigned char *small, unsigned char *large) {
    unsigned char *storage = msv_is_small(type) ? small : large + (-(uintptr_t)large & (type->alignment - 1));
    MSV_FORGET_TYPE(storage);
    return (MSV_T *)storage;
}

#define MSV_APPLY_(function, ...) __extension__(MSV_STRICT_BEGIN((void)0, function)(__VA_ARGS__) MSV_STRICT_END)
#define MSV_ERASE(T, n, argument)                  \
    , (__typeof__(_Generic((argument),             \
                      T *: (MSV_T *)0,             \
                      const T *: (const MSV_T *)0, \
                      default: ((void)0, argument))))(argument)
#define MSV_ERASE_ALL(T, ...) MSV_EACH(MSV_ERASE, T MSV_TAIL(__VA_ARGS__))
#define MSV_OPEN_(any, function, ...)                    \
    msv_require_content(&any->held, #function);          \
    MSV_APPLY_(function, any->held.type, any->witnesses, \
               (MSV_T *)msv_content(&any->held, MSV_TYPE_ON_HEAP) MSV_TAIL(__VA_ARGS__))

#endif

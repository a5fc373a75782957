/* How generic functions are applied, and handle a T that they do not know, for generic.h. */
#ifndef MISSIVE_DETAIL_GENERIC_H
#define MISSIVE_DETAIL_GENERIC_H

/* The pass knows a generic function by its two aligned parameters. */
#ifdef __clang__
#define MSV_TABLE_PARAMETER __attribute__((unused, align_value(8)))
#else
#define MSV_TABLE_PARAMETER __attribute__((unused))
#endif
#define MSV_TABLE_PARAMETERS(letter, Protocol)               \
    const msv_type *msv_##letter##_type MSV_TABLE_PARAMETER, \
        const MSV_TABLE_TYPE(Protocol) * msv_##letter##_witnesses MSV_TABLE_PARAMETER

/* The pointer, unless it is to the other type parameter. */
#define MSV_NO_U(pointer) MSV_NOT_TO(MSV_U, pointer, "expected a pointer to T, but this one is to U")
#define MSV_NO_T(pointer) MSV_NOT_TO(MSV_T, pointer, "expected a pointer to U, but this one is to T")
#define MSV_NOT_TO(Other, pointer, message) \
    (MSV_REQUIRE(_Generic((pointer), Other *: 0, const Other *: 0, default: 1), message), (pointer))
MSV_INLINE const MSV_T *msv_u_as_t(const MSV_U *value) { return (const MSV_T *)value; }

MSV_INLINE void *msv_past(const void *start, ptrdiff_t bytes) { return (char *)msv_without_const(start) + bytes; }
MSV_INLINE void *msv_element(const msv_type *type, const MSV_T *array, ptrdiff_t index) {
    return msv_past(array, index * (ptrdiff_t)type->size);
}
MSV_INLINE void *msv_receiver_at(const msv_type *type, const MSV_T *value) {
    return type->flags & MSV_TYPE_REFERENCE ? msv_load_pointer(value) : msv_without_const(value);
}

/* The usual sizes spare unspecialised code a call of memmove. */
MSV_INLINE void msv_move_bytes(void *to, const void *from, size_t size) {
    if (size == 8)
        __builtin_memmove(to, from, 8);
    else if (size == 16)
        __builtin_memmove(to, from, 16);
    else
        __builtin_memmove(to, from, size);
}

/* Once T is known, the optimiser can keep an array of fixed size in registers, but not one of variable length. */
enum { MSV_SMALL_LOCAL = 64, MSV_SMALL_ALIGNMENT = 16 };
#define MSV_LOCAL(Type, name, size, alignment)                                                     \
    unsigned char msv_small_##name[MSV_SMALL_LOCAL] __attribute__((aligned(MSV_SMALL_ALIGNMENT))), \
        msv_large_##name[msv_is_small(size, alignment) ? 1 : (size) + (alignment)];                \
    Type *const name = (Type *)msv_local(size, alignment, msv_small_##name, msv_large_##name)
MSV_INLINE bool msv_is_small(size_t size, size_t alignment) {
    return size <= MSV_SMALL_LOCAL && alignment <= MSV_SMALL_ALIGNMENT;
}
MSV_INLINE void *msv_local(size_t size, size_t alignment, unsigned char *small, unsigned char *large) {
    unsigned char *storage = msv_is_small(size, alignment) ? small : large + (-(uintptr_t)large & (alignment - 1));
    MSV_FORGET_TYPE(storage);
    return storage;
}

#define MSV_APPLY_(function, ...) __extension__(MSV_STRICT_BEGIN((void)0, function)(__VA_ARGS__) MSV_STRICT_END)

/* The arguments as a function of those two types takes them. MSV_AS_STRUCT starts with a mark in parentheses, which
 * chooses another way for its argument. No expression starts so. */
#define MSV_ERASE_ALL(T, U, ...) MSV_EACH(MSV_ERASE, (T, U)MSV_TAIL(__VA_ARGS__))
#define MSV_ERASE(types, n, argument) \
    , MSV_SECOND(MSV_TRY_MARK argument, MSV_ERASE_PLAIN, ~)(MSV_HEAD types, MSV_LATTER types, argument)
#define MSV_TRY_MARK(...) MSV_HEAD(__VA_ARGS__)()
#define MSV_LATTER(first, second) second

/* If the two types are one, a pointer to it may stand for either. */
#define MSV_ERASED_T(T, U, qualifier) \
    __builtin_choose_expr(MSV_SAME_TYPE(T, U), (qualifier void *)0, (qualifier MSV_T *)0)
// clang-format off
#define MSV_ERASE_PLAIN(T, U, argument)                    \
    (__typeof__(_Generic((argument),                       \
                    T *: MSV_ERASED_T(T, U, ),             \
                    const T *: MSV_ERASED_T(T, U, const),  \
                    default: _Generic((argument),          \
                        U *: (MSV_U *)0,                   \
                        const U *: (const MSV_U *)0,       \
                        default: ((void)0, argument)))))(argument)
// clang-format on

/* The hidden arguments for one of the forms that MSV_APPLY2 takes. */
#define MSV_TABLES_OF(Type, type, witnesses_of, a, b) type, witnesses_of(a, b)

#define MSV_OPEN_(any, function, ...)                    \
    msv_require_content(&any->held, #function);          \
    MSV_APPLY_(function, any->held.type, any->witnesses, \
               (MSV_T *)msv_content(&any->held, MSV_TYPE_ON_HEAP) MSV_TAIL(__VA_ARGS__))

#endif

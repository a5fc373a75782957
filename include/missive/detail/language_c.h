/* What the macros need from the language, in C. language_cxx.h has the same names, and the same type codes. */
#ifndef MISSIVE_DETAIL_LANGUAGE_C_H
#define MISSIVE_DETAIL_LANGUAGE_C_H

#include "../abi.h"

#define MSV_EXTERN extern
#define MSV_INFERRED __auto_type

/* A compile-time check, as a declaration and as an expression. */
#define MSV_ASSERT _Static_assert
#define MSV_REQUIRE(condition, message)     \
    ((void)sizeof(struct {                  \
        _Static_assert(condition, message); \
        char unused;                        \
    }))

/* The address of a value that lasts at least to the end of the full expression. */
#define MSV_TEMPORARY(T, ...) (&(T){__VA_ARGS__})

/* A passed type is what a parameter declared as T really is, and char for void. The comma operator drops qualifiers and
 * decays arrays and functions, as passing an argument does. */
#define MSV_SAME_TYPE(A, B) __builtin_types_compatible_p(A, B)
#define MSV_PASSED_TYPE(T) \
    __typeof__((void)0, *__builtin_choose_expr(__builtin_types_compatible_p(T, void), (char *)0, (__typeof__(T) *)0))
#define MSV_ARGUMENT_TYPE(T) __typeof__((void)0, *(__typeof__(T) *)0)
#define MSV_RESULT_TYPE(T) MSV_RESULT_TYPE_GIVEN(T, MSV_PASSED_TYPE(T))
#define MSV_RESULT_TYPE_GIVEN(T, Passed) \
    __typeof__(__builtin_choose_expr(__builtin_types_compatible_p(T, void), (void)0, *(Passed *)0))

#if defined(__FLT64X_MAX__) && defined(__x86_64__) && !defined(__clang__)
#define MSV_IF_FLOAT64X _Float64x * : MSV_KIND_LONG_DOUBLE,
#else
#define MSV_IF_FLOAT64X
#endif

/* The kind of a result type, given its passed type. An enumeration has that of the type that it is stored as. */
// clang-format off
#define MSV_KIND_OF_RESULT(T, Passed)                                                                          \
    _Generic((T *)0, MSV_IF_FLOAT64X void *: MSV_KIND_VOID, _Bool *: MSV_KIND_BOOL, long double *: MSV_KIND_LONG_DOUBLE,       \
             char *: MSV_KIND_OF_CHAR, signed char *: MSV_KIND_NARROW_SIGNED, short *: MSV_KIND_NARROW_SIGNED, \
             int *: MSV_KIND_WIDE_SIGNED, long *: MSV_KIND_WIDE_SIGNED, long long *: MSV_KIND_WIDE_SIGNED,     \
             __int128_t *: MSV_KIND_WIDE_SIGNED, char **: MSV_KIND_STRING, const char **: MSV_KIND_STRING,     \
             default: MSV_KIND_BY_CLASS(Passed))
// clang-format on

/* What follows the name of a static constant that is to be zero. */
#define MSV_ZEROED

/* Whether a marker, as define.h describes them, has been given its size. */
#define MSV_SEEN(marker) (!MSV_SAME_TYPE(__typeof__(marker), char[1]))

/* The size of a selector's marker, or 1 if it has only been asked for. */
#define MSV_TRAITS(name) sizeof *__builtin_choose_expr(MSV_SEEN(msv_traits_##name), &msv_traits_##name, "")

/* Declares a name, never defined, whose type is what self points to in a method. It also serves as a sample, below. */
#define MSV_DECLARE_SELF(Self, is_const, name) \
    MSV_DECLARE_SAMPLE(__typeof__(*__builtin_choose_expr(is_const, (const Self *)0, (Self *)0)), name)

/* A struct that holds an msv_cache, and differs for each selector; and the msv_cache in a pointer to one. */
#define MSV_CACHE_TYPE(name)       \
    struct {                       \
        msv_cache made_for_##name; \
    }
#define MSV_CACHE_IN(cache, name) (cache)->made_for_##name

/* What follows a static name, so that its symbol is that name; and the same as a declaration of a function. */
#define MSV_PLAIN_SYMBOL(name) __attribute__((unused))
#define MSV_DECLARE_PLAIN_SYMBOL(Signature, name)

/* Declares one of several functions of a name. It is for clang alone. */
#define MSV_OVERLOAD(...) __VA_ARGS__ __attribute__((overloadable));

/* Takes a T from a va_list. A small one is boxed, or it would be promoted. A box would change how a large one is aligned. */
#define MSV_FIRST_BYTE_OF_NEXT(T, list)                                       \
    ({                                                                        \
        __auto_type msv_next = __builtin_va_arg(list, MSV_BOXED_IF_SMALL(T)); \
        *(const unsigned char *)&msv_next;                                    \
    })
#define MSV_BOXED_IF_SMALL(T) __typeof__(*__builtin_choose_expr(sizeof(T) < 16, (struct { T content[1]; } *)0, (T *)0))

/* sizeof(T), or 0 if T is incomplete, where sizeof would be an error. `sample` is a name that is free to declare. */
#define MSV_DECLARE_SAMPLE(T, sample) extern T sample __attribute__((unused));
#ifdef __clang__
#define MSV_SIZE_IF_COMPLETE(T, sample) \
    (__builtin_constant_p(__builtin_object_size(&sample, 0)) ? __builtin_object_size(&sample, 0) : 0)
#else
#define MSV_SIZE_IF_COMPLETE(T, sample) \
    (__alignof__(sample) > 1 ? sizeof *__builtin_choose_expr(__alignof__(sample) > 1, &sample, "") : 0)
#endif

/* Older compilers only warn of a wrong pointer argument; between these two it is an error. gcc takes a pragma only
 * inside a block, and the call must stay outside any block so that compound literals among its arguments live on. */
// clang-format off
#if defined(__clang__) && __clang_major__ < 22
#define MSV_STRICT_BEGIN             \
    _Pragma("clang diagnostic push") \
    _Pragma("clang diagnostic error \"-Wincompatible-pointer-types\"")
#define MSV_STRICT_END _Pragma("clang diagnostic pop")
#elif !defined(__clang__) && __GNUC__ < 14
#define MSV_STRICT_BEGIN                                                 \
    __extension__ __builtin_choose_expr(sizeof(({                        \
        _Pragma("GCC diagnostic push")                                   \
        _Pragma("GCC diagnostic error \"-Wincompatible-pointer-types\"") \
        _Pragma("GCC diagnostic error \"-Wint-conversion\"")             \
        1;                                                               \
    })),
#define MSV_STRICT_END , ({ _Pragma("GCC diagnostic pop") }))
#else
#define MSV_STRICT_BEGIN
#define MSV_STRICT_END
#endif
// clang-format on

#endif

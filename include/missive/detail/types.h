/* What tells one passed type from another: its code, which abi.h describes, and for a struct its probe. */
#ifndef MISSIVE_DETAIL_TYPES_H
#define MISSIVE_DETAIL_TYPES_H

#include "macros.h"

/* gcc and clang classify enumerations and narrow integers differently, but agree on what this string of MSV_KIND_ values
 * tells apart. From class -1, it has integers at 1 to 4, pointers at 5, floating and complex types at 8 and 9, aggregates at
 * 12 and 13, and MSV_KIND_OTHER elsewhere. */
#define MSV_KIND_BY_CLASS(T) \
    "\12\12\3\3\3\3\5\12\12\6\10\12\12\11\11\12\12\12\12\12\12\12"[__builtin_classify_type(*(T *)0) + 1]
#define MSV_IS_AGGREGATE(T) (__builtin_classify_type(*(T *)0) / 2 == 6)
#define MSV_NEEDS_PROBE(T) (__builtin_classify_type(*(T *)0) + 0U > 8) /* is no integer, pointer or real */
#define MSV_NO_PROBE 0                                                 /* see detail/message.h */

/* `Stored` is T, or char if that is void. The parts are given apart, since a compiler checks any arithmetic at length. */
#define MSV_TYPE_CODE(T, Stored)                                                              \
    {                                                                                         \
        {                                                                                     \
            MSV_KIND_OF_RESULT(T, Stored), sizeof(Stored), __builtin_ctz(__alignof__(Stored)) \
        }                                                                                     \
    }

/* A probe runs at load, even if its file was compiled for a processor that the program then finds it does not have. */
#ifdef __SSE3__
#define MSV_ANY_PROCESSOR __attribute__((target("arch=x86-64,no-sse3")))
#elif defined(__aarch64__) && !defined(__clang__)
#define MSV_ANY_PROCESSOR __attribute__((no_icf)) /* gcc would merge probes that discard values of different types */
#else
#define MSV_ANY_PROCESSOR
#endif

/* The head of an msv_type_probe, and what it returns for one type. */
#define MSV_TYPE_PROBE(function)                                                        \
    __extension__ static inline MSV_ANY_PROCESSOR __attribute__((unused)) int function( \
        int msv_place __attribute__((unused)), va_list *msv_list)
#ifdef __AVX__
/* No va_arg shows a wide vector's register, so a ninth bit says that there may be one. */
#define MSV_TAKE_FIRST_BYTE(T) 256 + MSV_FIRST_BYTE_OF_NEXT(T, *msv_list)
#else
#define MSV_TAKE_FIRST_BYTE(T) MSV_FIRST_BYTE_OF_NEXT(T, *msv_list)
#endif

#endif

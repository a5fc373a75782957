/* What tells one passed type from another: its code, which abi.h describes, and for a struct its probe. */
#ifndef MISSIVE_DETAIL_TYPES_H
#define MISSIVE_DETAIL_TYPES_H

#include "macros.h"

/* gcc and clang classify enumerations and narrow integers differently, but agree on the classes that this table tells
 * apart. Every selector expands it for each of its types, so it is a string of MSV_KIND_ values, not a chain of tests. */
// clang-format off
#define MSV_KINDS_BY_CLASS                                          \
    "\12\12"                 /* classes -1 and 0: MSV_KIND_OTHER */ \
    "\3\3\3\3"               /* 1 to 4: MSV_KIND_INTEGER */         \
    "\5\12\12"               /* 5: MSV_KIND_POINTER */              \
    "\6\10\12\12"            /* 8 and 9: _FLOAT and _COMPLEX */     \
    "\11\11"                 /* 12 and 13: MSV_KIND_AGGREGATE */    \
    "\12\12\12\12\12\12\12"
// clang-format on
#define MSV_KIND_BY_CLASS(T) MSV_KINDS_BY_CLASS[__builtin_classify_type(*(T *)0) + 1]
#define MSV_IS_AGGREGATE(T) (__builtin_classify_type(*(T *)0) / 2 == 6)
#define MSV_TYPE_CODE(T)                                                                                     \
    (uint32_t)((MSV_IS_AGGREGATE(T) ? __builtin_ctz(__alignof__(T)) + 0UL : 0) << MSV_TYPE_ALIGNMENT_SHIFT | \
               sizeof(T) << MSV_TYPE_KIND_BITS | (size_t)MSV_KIND_OF(T))

/* A probe runs at load, even if its file was compiled for a processor that the program then finds it does not have. */
#ifdef __x86_64__
#define MSV_ANY_PROCESSOR __attribute__((target("arch=x86-64,no-sse3")))
#else
#define MSV_ANY_PROCESSOR
#endif

/* The head of an msv_type_probe, and what it returns for one type. In a box, any type is passed as it is. */
#define MSV_TYPE_PROBE(function)                                                        \
    __extension__ static inline MSV_ANY_PROCESSOR __attribute__((unused)) int function( \
        int msv_place __attribute__((unused)), va_list *msv_list)
#define MSV_TAKE_FIRST_BYTE(T) *(const unsigned char *)(const void *)MSV_CONTENT_OF_BOX(T, *msv_list)

#endif

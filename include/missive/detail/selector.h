/* How a selector is declared, for send.h. relay.h defines its parts, and repeats.h sees to one that a file declares twice. */
#ifndef MISSIVE_DETAIL_SELECTOR_H
#define MISSIVE_DETAIL_SELECTOR_H

#include "registration.h"
#include "relay.h"
#include "repeats.h"

/* What else the macros ask of a selector is packed into the size of the marker msv_traits_NAME. */
enum { MSV_READS_ONLY = 1, MSV_PER_ARGUMENT = 2, MSV_PER_ENTRY = 32 };
#define MSV_PACK_TRAITS(entry, length, reads_only) \
    ((entry + 2) * MSV_PER_ENTRY + length * MSV_PER_ARGUMENT + reads_only)
#define MSV_IS_CONST(name) (MSV_TRAITS(name) % MSV_PER_ARGUMENT == MSV_READS_ONLY)
#define MSV_ARITY(name) (MSV_TRAITS(name) % MSV_PER_ENTRY / MSV_PER_ARGUMENT)
#define MSV_FAST_ENTRY(name) ((int)(MSV_TRAITS(name) / MSV_PER_ENTRY) - 2)

/* For MSV_EACH over the parameters of a method, whose selector has been declared. */
#define MSV_PARAMETER(name, n, parameter) , MSV_PART(name, argument##n) msv_argument##n
#define MSV_ARGUMENT(name, n, parameter) , msv_argument##n

/* A fast entry is claimed by a second declaration with no relay, so that a file which does not use it needs no runtime. */
#define MSV_NO_CLAIM(...)
#define MSV_CLAIM(declaration, entry, ...)                                                           \
    static msv_declaration declaration##_claim = {MSV_DECLARATION_TAG, entry, 0, 0, 0, __VA_ARGS__}; \
    MSV_ENTRY(declaration##_entry, declaration##_claim) MSV_KEEP_QUIETLY(declaration##_entry, )

/* The runtime's own selectors have their entries from the start. */
#define MSV_SELECTOR_(entry, Result, name, ...) \
    enum { msv_fast_entry_##name = entry };     \
    MSV_ANY_SELECTOR(entry, MSV_NO_CLAIM, 0, Result, __VA_ARGS__)
#define MSV_FAST_SELECTOR_(index, reads_only, Result, ...)                          \
    MSV_ASSERT((unsigned)(index) < MSV_USER_FAST_ENTRIES,                           \
               "the fast index of " MSV_HEAD_TEXT(__VA_ARGS__) " must be 0 to 15"); \
    MSV_ANY_SELECTOR((MSV_RESERVED_FAST_ENTRIES + (index)), MSV_CLAIM, reads_only, Result, __VA_ARGS__)

// clang-format off
#define MSV_CHECK_ARGUMENTS(name, length, list)                                                                      \
    MSV_ASSERT(length != 13, name " has more than 12 arguments");                                                    \
    __extension__ MSV_ASSERT(__builtin_strcmp(&list[sizeof list - 2], "."),                                          \
                             "the selector " name " cannot be variadic: give it a va_list * instead");
// clang-format on

#endif

/* How a selector is defined, for send.h. repeats.h sees to one that a file declares twice. */
#ifndef MISSIVE_DETAIL_SELECTOR_H
#define MISSIVE_DETAIL_SELECTOR_H

#include "gate.h"
#include "probe.h"
#include "registration.h"
#include "repeats.h"
#include "types.h"

enum { MSV_DECLARATION_TAG = MSV_TAG(MSV_RECORD_SELECTOR) };

/* gcc is not made to emit a relay that nothing calls. */
#ifdef __clang__
#define MSV_FOR_THE_PASS(relay) (msv_code) relay
#else
#define MSV_FOR_THE_PASS(relay) 0
#endif

/* An analyser would take every send to yield zero on some path, and warn of each use of a result. */
#ifdef __clang_analyzer__
#define MSV_WAS_FOUND(found) ((found) || (__builtin_unreachable(), false))
#else
#define MSV_WAS_FOUND(found) found
#endif

/* What else the macros ask of a selector is packed into the size of the marker msv_traits_NAME. */
enum { MSV_READS_ONLY = 1, MSV_PER_ARGUMENT = 2, MSV_PER_ENTRY = 32 };
#define MSV_PACK_TRAITS(entry, length, reads_only) \
    ((entry + 2) * MSV_PER_ENTRY + length * MSV_PER_ARGUMENT + reads_only)
#define MSV_IS_CONST(name) (MSV_TRAITS(name) % MSV_PER_ARGUMENT == MSV_READS_ONLY)
#define MSV_ARITY(name) (MSV_TRAITS(name) % MSV_PER_ENTRY / MSV_PER_ARGUMENT)
#define MSV_FAST_ENTRY(name) ((int)(MSV_TRAITS(name) / MSV_PER_ENTRY) - 2)

/* For MSV_EACH over a selector's arguments, which it numbers from the last. Each is a type, or (type, name). */
#define MSV_TYPE_OF_PAIR(type, name) ~, type
#define MSV_TYPE_IN(argument) MSV_SECOND(MSV_TYPE_OF_PAIR argument, argument, ~)
#define MSV_ARGUMENT_TYPEDEF(id, n, argument) typedef MSV_ARGUMENT_TYPE(MSV_TYPE_IN(argument)) msv_argument##n##_##id;
#define MSV_ARGUMENT_CODE(id, n, argument) , MSV_TYPE_CODE(msv_argument##n##_##id, msv_argument##n##_##id)
#define MSV_PROBE_ARGUMENT(id, n, argument) \
    if (!--msv_place)                       \
        return MSV_TAKE_FIRST_BYTE(msv_argument##n##_##id);
#define MSV_PARAMETER_TYPE(id, n, argument) , msv_argument##n##_##id
#define MSV_OWN_PARAMETER(id, n, argument) , msv_argument##n##_##id msv_argument##n
#define MSV_OR_AGGREGATE(id, n, argument) || MSV_NEEDS_PROBE(msv_argument##n##_##id)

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

/* A selector is a few types, a declaration, a relay and a gate (gate.h), whose names end in `id`. The relay is the whole send: it
 * finds the method and calls it, or yields zero. C has no way to put any of that off until it is used, so every file that sees a
 * selector parses it all. It is kept short and shallow. The variadic part is the id, and then the arguments. */
#define MSV_DEFINE_SELECTOR(id, each, entry, claim, Written, name, list, ...)                                        \
    typedef MSV_PASSED_TYPE(Written) msv_zero_##id;                                                                  \
    typedef MSV_RESULT_TYPE_GIVEN(Written, msv_zero_##id) msv_result_##id;                                           \
    MSV_DEFINE_PARTS(each, entry, claim, name, #Written ", " list, msv_result_##id, msv_zero_##id, msv_signature_##id, \
                     msv_send_##id, msv_probe_##id, msv_gate_for_##id, msv_declaration_##id, __VA_ARGS__)
#define MSV_DEFINE_PARTS(each, entry, claim, name, spelling, Result, Zero, Signature, relay, probe, gate, declaration, ...) \
    each(MSV_ARGUMENT_TYPEDEF, __VA_ARGS__) /* each argument is a type, or a pair such as (double, dx) */            \
    typedef Result Signature(void *, const msv_method *each(MSV_PARAMETER_TYPE, __VA_ARGS__));                       \
    MSV_RELAY Result relay(const void *, msv_site *each(MSV_PARAMETER_TYPE, __VA_ARGS__)) MSV_PLAIN_SYMBOL(relay);   \
    MSV_TYPE_PROBE(probe) {                                                                                          \
        each(MSV_PROBE_ARGUMENT, __VA_ARGS__)                                                                        \
        return MSV_TAKE_FIRST_BYTE(Zero);                                                                            \
    }                                                                                                                \
    MSV_BEGIN_ONLY_IF_USED static msv_declaration declaration MSV_PLAIN_SYMBOL(declaration) = {                      \
        MSV_DECLARATION_TAG, entry, 0, 0, MSV_FOR_THE_PASS(relay), name, spelling,                                   \
        {MSV_TYPE_CODE(Result, Zero) each(MSV_ARGUMENT_CODE, __VA_ARGS__)},                                          \
        MSV_NEEDS_PROBE(Zero) each(MSV_OR_AGGREGATE, __VA_ARGS__) ? probe : MSV_NO_PROBE}; MSV_END_ONLY_IF_USED      \
    claim(declaration, entry, name, spelling, {MSV_TYPE_CODE(Result, Zero) each(MSV_ARGUMENT_CODE, __VA_ARGS__)},   \
          MSV_NEEDS_PROBE(Zero) each(MSV_OR_AGGREGATE, __VA_ARGS__) ? probe : 0)                                    \
    __extension__ static inline Result relay(const void *msv_self, msv_site *msv_at each(MSV_OWN_PARAMETER, __VA_ARGS__)) { \
        msv_outcome msv_to = msv_find_target(msv_self, msv_at, &declaration, entry);                                 \
        if (MSV_WAS_FOUND(msv_to.is_found))                                                                          \
            return ((Signature *)MSV_CODE_OF(msv_to.method))(msv_to.receiver, msv_to.method each(MSV_ARGUMENT, __VA_ARGS__)); \
        static const Zero msv_zero MSV_ZEROED;                                                                       \
        return (Result)msv_zero;                                                                                     \
    }                                                                                                                \
    MSV_DECLARE_PLAIN_SYMBOL(Signature, gate)                                                                        \
    __extension__ MSV_RELAY Result gate(void *msv_self, const msv_method *msv_for each(MSV_OWN_PARAMETER, __VA_ARGS__)) { \
        msv_passage msv_in __attribute__((cleanup(msv_leave_gate)));                                                 \
        msv_pass_gate(&msv_in, msv_for, (msv_code)relay);                                                            \
        return ((Signature *)msv_in.code)(msv_self, msv_in.hidden each(MSV_ARGUMENT, __VA_ARGS__));                  \
    }
// clang-format on

#endif

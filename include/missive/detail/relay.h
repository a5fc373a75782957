/* The code and data of a selector, for selector.h. */
#ifndef MISSIVE_DETAIL_RELAY_H
#define MISSIVE_DETAIL_RELAY_H

#include "gate.h"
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

/* A selector is a few types, a declaration, a relay and a gate (gate.h), whose names end in `id`. The relay is the whole send: it
 * finds the method and calls it, or yields zero. C has no way to put any of that off until it is used, so every file that sees a
 * selector parses it all. It is kept short and shallow. The variadic part is the id, and then the arguments. */
// clang-format off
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

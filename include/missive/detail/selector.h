/* How a selector is declared, for send.h. */
#ifndef MISSIVE_DETAIL_SELECTOR_H
#define MISSIVE_DETAIL_SELECTOR_H

#include "gate.h"
#include "probe.h"
#include "registration.h"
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

/* For MSV_EACH over a selector's argument types, which it numbers from the last. */
#define MSV_ARGUMENT_TYPEDEF(name, n, T) typedef MSV_ARGUMENT_TYPE(T) msv_argument##n##_##name;
#define MSV_ARGUMENT_CODE(name, n, T) , MSV_TYPE_CODE(msv_argument##n##_##name, msv_argument##n##_##name)
#define MSV_PROBE_ARGUMENT(name, n, T) \
    if (!--msv_place)                  \
        return MSV_TAKE_FIRST_BYTE(msv_argument##n##_##name);
#define MSV_PARAMETER_TYPE(name, n, T) , msv_argument##n##_##name
#define MSV_PARAMETER(name, n, T) , msv_argument##n##_##name msv_argument##n
#define MSV_ARGUMENT(name, n, T) , msv_argument##n
#define MSV_OR_AGGREGATE(name, n, T) || MSV_IS_AGGREGATE(msv_argument##n##_##name)

/* A selector is a few types, a declaration, a relay and a gate (gate.h). The relay is the whole send: it finds the method and
 * calls it, or yields zero. C has no way to put any of that off until it is used, so every file that sees a selector parses it all.
 * It is kept short and shallow. */
// clang-format off
#define MSV_SELECTOR_(entry, Result, name, ...) \
    MSV_SELECTOR_OF_LENGTH(MSV_TAIL_LENGTH(__VA_ARGS__), entry, Result, name, __VA_ARGS__)
#define MSV_SELECTOR_OF_LENGTH(length, entry, Written, name, ...)                                                   \
    MSV_ASSERT(length <= MSV_MAX_ARGUMENTS, #name " has more than 12 arguments");                                   \
    enum { msv_known_selector_##name, msv_fast_entry_##name = entry };                                              \
    typedef MSV_PASSED_TYPE(Written) msv_zero_##name;                                                               \
    typedef MSV_RESULT_TYPE_GIVEN(Written, msv_zero_##name) msv_result_##name;                                      \
    MSV_DECLARE_SELECTOR(MSV_JOIN_(MSV_EACH_, length), entry, #name, #Written ", " #__VA_ARGS__, msv_result_##name, \
                         msv_zero_##name, msv_signature_##name, msv_send_##name, msv_probe_##name,                  \
                         msv_gate_for_##name, msv_declaration_##name, __VA_ARGS__)                                  \
    typedef struct { msv_cache made_for_##name; } msv_cache_for_##name
#define MSV_DECLARE_SELECTOR(each, entry, name, spelling, Result, Zero, Signature, relay, probe, gate, declaration, ...) \
    each(MSV_ARGUMENT_TYPEDEF, __VA_ARGS__)                                                                         \
    typedef Result Signature(void *, const msv_method *each(MSV_PARAMETER_TYPE, __VA_ARGS__));                      \
    MSV_RELAY Result relay(const void *, msv_site *each(MSV_PARAMETER_TYPE, __VA_ARGS__));                          \
    MSV_TYPE_PROBE(probe) {                                                                                         \
        each(MSV_PROBE_ARGUMENT, __VA_ARGS__)                                                                       \
        return MSV_TAKE_FIRST_BYTE(Zero);                                                                           \
    }                                                                                                               \
    static msv_declaration declaration = {                                                                          \
        MSV_DECLARATION_TAG, entry, 0, 0, MSV_FOR_THE_PASS(relay), name, spelling,                                  \
        {MSV_TYPE_CODE(Result, Zero) each(MSV_ARGUMENT_CODE, __VA_ARGS__)},                                         \
        MSV_IS_AGGREGATE(Zero) each(MSV_OR_AGGREGATE, __VA_ARGS__) ? probe : 0};                                    \
    __extension__ static inline Result relay(const void *msv_self, msv_site *msv_at each(MSV_PARAMETER, __VA_ARGS__)) { \
        msv_outcome msv_to = msv_find_target(msv_self, msv_at, &declaration, entry);                                \
        if (MSV_WAS_FOUND(msv_to.is_found))                                                                         \
            return ((Signature *)MSV_CODE_OF(msv_to.method))(msv_to.receiver, msv_to.method each(MSV_ARGUMENT, __VA_ARGS__)); \
        static const Zero msv_zero MSV_ZEROED;                                                                      \
        return (Result)msv_zero;                                                                                    \
    }                                                                                                               \
    __extension__ MSV_RELAY Result gate(void *msv_self, const msv_method *msv_for each(MSV_PARAMETER, __VA_ARGS__)) { \
        msv_passage msv_in __attribute__((cleanup(msv_leave_gate)));                                                \
        msv_pass_gate(&msv_in, msv_for, (msv_code)relay);                                                           \
        return ((Signature *)msv_in.code)(msv_self, msv_in.hidden each(MSV_ARGUMENT, __VA_ARGS__));                 \
    }
// clang-format on

#endif

/* How a file may declare one selector many times, for selector.h. C lets no function or variable be defined twice, and a macro cannot
 * define the macro that would stop it. Either way below, the first declaration stands, and a later one is only compared with it.
 *
 * MSV_ANY_SELECTOR(entry, claim, reads_only, type, name, arguments...) gives these:
 *     msv_send_NAME, msv_gate_for_NAME, msv_declaration_NAME     the relay, the gate and the declaration
 *     msv_signature_NAME, msv_traits_NAME                        the type of its methods, and a marker
 *     MSV_RESULT_OF(NAME), MSV_PART(NAME, argument1), ...        its other types, with MSV_PART(NAME, cache_for) */
#ifndef MISSIVE_DETAIL_REPEATS_H
#define MISSIVE_DETAIL_REPEATS_H

#include "macros.h"

#define MSV_PRAGMA(...) _Pragma(#__VA_ARGS__)
#define MSV_UNLIKE(name) \
    "the selector " #name " has been declared differently: rename one, or include one header under MSV_FROM"

// clang-format off
#ifdef __clang__

/* Each declaration has definitions of its own, with a number in their names, and a struct of its types. Overloading finds the first
 * struct, and clang keeps the first symbol that is given for an extern name. The rest are never used, so never emitted. */
#if __clang_major__ >= 22
#define MSV_ANY_SELECTOR(entry, claim, reads_only, Written, ...)                                                 \
    _Pragma("clang diagnostic push") _Pragma("clang diagnostic ignored \"-Wc2y-extensions\"")                    \
    MSV_NUMBERED(__COUNTER__, MSV_TAIL_LENGTH(__VA_ARGS__), entry, claim, reads_only, Written, #__VA_ARGS__, __VA_ARGS__) \
    _Pragma("clang diagnostic pop")
#else
#define MSV_ANY_SELECTOR(entry, claim, reads_only, Written, ...) \
    MSV_NUMBERED(__COUNTER__, MSV_TAIL_LENGTH(__VA_ARGS__), entry, claim, reads_only, Written, #__VA_ARGS__, __VA_ARGS__)
#endif
#define MSV_NUMBERED(number, length, entry, claim, reads_only, Written, list, ...) \
    MSV_BIND(number, length, entry, claim, reads_only, Written, list, MSV_MEMBER(__VA_ARGS__, ~), MSV_HEAD_(__VA_ARGS__, ~), __VA_ARGS__)

/* The struct also has a member with the selector's bare name, unless that is a keyword. Each use mentions it, so that an
 * editor can find it and show its type, which quotes the declaration. clangd follows only the last expansion of the name. */
#define MSV_MEMBER(name, ...) MSV_JOIN(MSV_MEMBER_, __is_identifier(name))(name)
#define MSV_MEMBER_1(name) name
#define MSV_MEMBER_0(name) msv_keyword
#define MSV_MENTION(name) sizeof((void)((msv_parts_##name *)0)->MSV_MEMBER(name, ~), 1)
#define MSV_ARGUMENT_MEMBER(id, n, argument) msv_argument##n##_##id *msv_argument##n;
#define MSV_PART(name, part) __typeof__(*((msv_parts_##name *)0)->msv_##part)
#define MSV_RESULT_OF(name) __typeof__(((msv_parts_##name *)0)->msv_result())

/* A precompiled header gives up a definition only if something names it, as these uses of __typeof__ do. */
#define MSV_BIND(number, length, ...) MSV_BIND_(number, length, __VA_ARGS__)
#define MSV_BIND_(number, length, entry, claim, reads_only, Written, list, member, name, ...)                    \
    MSV_CHECK_ARGUMENTS(#name, length, list)                                                                     \
    MSV_DEFINE_SELECTOR(number##_##name, MSV_EACH_##length, entry, claim, Written, #name, list, number##_##__VA_ARGS__) \
    struct msv_parts_##number##_##name {                                                                         \
        __typeof__("MSV_SELECTOR(" #Written ", " list ")") *member;                                              \
        __typeof__(msv_send_##number##_##name) *msv_relay;                                                       \
        __typeof__(msv_gate_for_##number##_##name) *msv_gate;                                                    \
        msv_result_##number##_##name (*msv_result)(void);                                                        \
        MSV_EACH_##length(MSV_ARGUMENT_MEMBER, number##_##__VA_ARGS__)                                           \
        MSV_CACHE_TYPE(name) *msv_cache_for;                                                                     \
        char msv_traits[MSV_PACK_TRAITS(entry, length, reads_only)];                                             \
    };                                                                                                           \
    extern char msv_traits_##name[];                                                                             \
    MSV_OVERLOAD(struct msv_parts_##number##_##name msv_first_##name(char (*)[MSV_SEEN(msv_traits_##name) ? number + 2 : 1])) \
    typedef __typeof__(msv_first_##name((char (*)[1])0)) msv_parts_##name;                                       \
    typedef __typeof__(*((msv_parts_##name *)0)->msv_gate) msv_signature_##name;                                 \
    extern __typeof__(((msv_parts_##name *)0)->msv_traits) msv_traits_##name;                                    \
    MSV_PRAGMA(redefine_extname msv_send_##name msv_send_##number##_##name)                                      \
    MSV_PRAGMA(redefine_extname msv_gate_for_##name msv_gate_for_##number##_##name)                              \
    MSV_PRAGMA(redefine_extname msv_declaration_##name msv_declaration_##number##_##name)                        \
    MSV_EXTERN __typeof__(*((msv_parts_##name *)0)->msv_relay) msv_send_##name;                                  \
    MSV_EXTERN msv_signature_##name msv_gate_for_##name;                                                         \
    MSV_EXTERN __typeof__(msv_declaration_##number##_##name) msv_declaration_##name;                             \
    enum { msv_is_alike_##number = MSV_SAME_TYPE(msv_signature_##number##_##name, msv_signature_##name) &&       \
                                   sizeof msv_traits_##name == MSV_PACK_TRAITS(entry, length, reads_only) };     \
    MSV_ASSERT(msv_is_alike_##number, MSV_UNLIKE(name))

#else

#define MSV_MENTION(name) 1
#define MSV_PART(name, part) msv_##part##_##name
#define MSV_RESULT_OF(name) msv_result_##name

#define MSV_ANY_SELECTOR(entry, claim, reads_only, Written, ...) \
    MSV_DECLARE_ONCE(MSV_HEAD(__VA_ARGS__), MSV_TAIL_LENGTH(__VA_ARGS__), entry, claim, reads_only, Written, #__VA_ARGS__, __VA_ARGS__)
#define MSV_DECLARE_FIRST(name, length, entry, claim, reads_only, Written, list, ...)                            \
    MSV_CHECK_ARGUMENTS(#name, length, list)                                                                     \
    MSV_DEFINE_SELECTOR(name, MSV_EACH_##length, entry, claim, Written, #name, list, __VA_ARGS__)                \
    typedef MSV_CACHE_TYPE(name) msv_cache_for_##name;                                                           \
    extern char msv_traits_##name[MSV_PACK_TRAITS(entry, length, reads_only)];
#define MSV_WRITTEN_TYPE(name, n, argument) , MSV_ARGUMENT_TYPE(MSV_TYPE_IN(argument))
#define MSV_DECLARE_AGAIN(name, length, entry, claim, reads_only, Written, list, ...)                            \
    MSV_ASSERT(MSV_SAME_TYPE(MSV_RESULT_TYPE(Written)(void *, const msv_method *MSV_EACH(MSV_WRITTEN_TYPE, __VA_ARGS__)), \
                             msv_signature_##name) &&                                                            \
               sizeof msv_traits_##name == MSV_PACK_TRAITS(entry, length, reads_only), MSV_UNLIKE(name));

#if __GNUC__ < 15
/* gcc saves a macro under the whole of the string that push_macro is given, though only its first word names the macro. So
 * popping "MSV_DECLARE area" changes MSV_DECLARE only if `area` has been this way before. */
#define MSV_DECLARE MSV_DECLARE_AGAIN
#pragma push_macro("MSV_DECLARE (again)")
#undef MSV_DECLARE
#define MSV_DECLARE MSV_DECLARE_FIRST
#pragma push_macro("MSV_DECLARE (first)")
#define MSV_SAVE(...) MSV_PRAGMA_OF(push_macro, #__VA_ARGS__)
#define MSV_RESTORE(...) MSV_PRAGMA_OF(pop_macro, #__VA_ARGS__)
#define MSV_PRAGMA_OF(pragma, text) MSV_PRAGMA(pragma(text))
#define MSV_DECLARE_ONCE(name, ...)                                    \
    MSV_RESTORE(MSV_DECLARE name)                                      \
    MSV_DECLARE(name, __VA_ARGS__)                                     \
    MSV_RESTORE(MSV_DECLARE (again)) MSV_SAVE(MSV_DECLARE (again))     \
    MSV_SAVE(MSV_DECLARE name)                                         \
    MSV_RESTORE(MSV_DECLARE (first)) MSV_SAVE(MSV_DECLARE (first))     \
    struct msv_takes_the_semicolon
#else
#define MSV_DECLARE_ONCE(...) MSV_DECLARE_FIRST(__VA_ARGS__) struct msv_takes_the_semicolon
#endif

#endif
// clang-format on

#endif

/* What is checked when a send is compiled, for send.h. Nothing here makes any code.
 * Each mistake gives one error, since clang follows every error with a trace of the macros. */
#ifndef MISSIVE_DETAIL_CHECKS_H
#define MISSIVE_DETAIL_CHECKS_H

#include "macros.h"

#pragma GCC system_header

#define MSV_NO_OBJECT "a receiver must point to an object, and this points to a pointer, a character or a number"
#define MSV_CONST_RECEIVER "the receiver is const, but the selector was not declared with MSV_CONST_SELECTOR"
#define MSV_TOO_FEW(name) "too few arguments for the selector " #name
#define MSV_NO_SUPER(name) "MSV_SUPER(" #name ") is not allowed: every class's method runs by itself"
#define MSV_RUNS_FOR_EVERY_CLASS(entry)                                           \
    ((entry) == msv_fast_entry_dealloc || (entry) == msv_fast_entry_msv_cloned || \
     (entry) == msv_fast_entry_msv_initialise)
#define MSV_MAY_SEND(name, is_super) !(is_super && MSV_RUNS_FOR_EVERY_CLASS(MSV_FAST_ENTRY(name)))

/* An expression that uses a selector. If there is none of that name, clang skips the rest of the builtin unread. */
// clang-format off
#if defined(__clang__) && !defined(__cplusplus)
/* In parentheses, a type's name makes this parameter a function, and any other name leaves it an int. Asking the marker would
 * declare it again, and clang goes through all its declarations at each use. */
#define MSV_IS_DECLARED(name) !MSV_SAME_TYPE(void(int (msv_signature_##name)), void(int))
#define MSV_IF_DECLARED(is_declared, name, ...) \
    __builtin_choose_expr(sizeof((struct { char name##_is_not_a_declared_selector[is_declared ? 1 : -1]; }){{0}}), __VA_ARGS__, 0)
#define MSV_USING(name, ...) \
    ((void)0, MSV_IF_DECLARED(MSV_IS_DECLARED(name), name, ((void)MSV_MENTION(name), __VA_ARGS__)))
#define MSV_ASK_FOR_SELECTOR(name) extern char msv_traits_##name[]; extern msv_declaration msv_declaration_##name;
#define MSV_ASKING(name, condition) MSV_IF_DECLARED(MSV_SEEN(msv_traits_##name), name, MSV_MENTION(name) && condition)
#else
#define MSV_USING(name, ...) ((void)MSV_MENTION(name), __VA_ARGS__)
#ifdef __cplusplus
#define MSV_ASK_FOR_SELECTOR(name)
#else
#define MSV_ASK_FOR_SELECTOR(name) extern char msv_traits_##name[]; extern msv_declaration msv_declaration_##name;
#endif
#define MSV_ASKING(name, condition) (MSV_MENTION(name) && condition)
#endif
// clang-format on

#ifdef __cplusplus

#define MSV_CHECK_RECEIVER(receiver) (void)0
/* A lambda cannot be in decltype or sizeof, as a plain send may. */
#define MSV_CHECK_SEND(receiver, name, length, is_super) MSV_CHECK_SUPER_##is_super(name)
#define MSV_CHECK_SUPER_0(name) (void)0
#define MSV_CHECK_SUPER_1(name) MSV_REQUIRE(MSV_MAY_SEND(name, 1), MSV_NO_SUPER(name))
#define MSV_CHECKED(receiver, may_be_const) msv_checked<may_be_const>::pass(receiver)
#define MSV_CALLEE(name, length) msv_send_##name

// clang-format off
extern "C++" {
template <class T> MSV_UNSEEN const void *msv_as_object(const T *receiver) {
    static_assert(__is_class(T) || __is_union(T) || __is_same(T, void), MSV_NO_OBJECT);
    return receiver;
}

#define MSV_PASS static MSV_UNSEEN const void *
template <bool may_be_const> struct msv_checked {
    MSV_PASS pass(void *receiver) { return receiver; }
    template <class T> MSV_PASS pass(T *receiver) { return msv_as_object(receiver); }
};
template <> struct msv_checked<false> {
    MSV_PASS pass(void *receiver) { return receiver; }
    template <class T> MSV_PASS pass(T *receiver) { return msv_as_object(receiver); }
    template <class T> __attribute__((deprecated(MSV_CONST_RECEIVER))) MSV_PASS pass(const T *receiver) {
        return msv_as_object(receiver);
    }
};
}
// clang-format on

#else

#ifdef __clang__
/* clang would count the relay's hidden arguments in an error of its own. */
#define MSV_CALLEE(name, length) \
    __builtin_choose_expr(length >= MSV_ARITY(name), msv_send_##name, (MSV_RESULT_OF(name)(*)(const void *, ...))0)

int msv_warn_if(bool is_wrong) __attribute__((diagnose_if(is_wrong, MSV_CONST_RECEIVER, "warning")));
#define MSV_WARN_IF_CONST(Pointer, may_be_const) \
    sizeof msv_warn_if(!(may_be_const) && MSV_SAME_TYPE(__typeof__(1 ? (Pointer)0 : (void *)1), const void *))
#define MSV_POINTS_TO_OBJECT(Pointer, sample)        \
    (MSV_SAME_TYPE(__typeof__(*(Pointer)0), void) || \
     MSV_IS_AGGREGATE(                               \
         __typeof__(*__builtin_choose_expr(MSV_SAME_TYPE(__typeof__(*(Pointer)0), void), "", (Pointer)0))))
#define MSV_DECLARE_TARGET(Pointer, sample)
#define MSV_ASK_FOR_TRAITS(name)
#else
#define MSV_CALLEE(name, length) msv_send_##name
#define MSV_ASK_FOR_TRAITS(name) extern char msv_traits_##name[];

int msv_selector_may_change_its_receiver(volatile void *receiver),
    msv_selector_only_reads(const volatile void *receiver);
#define MSV_WARN_IF_CONST(Pointer, may_be_const)                        \
    sizeof __builtin_choose_expr(may_be_const, msv_selector_only_reads, \
                                 msv_selector_may_change_its_receiver)((Pointer)0)

/* gcc classifies no incomplete type. Such a type has the alignment 1, and so have void and the characters. */
#define MSV_DECLARE_TARGET(Pointer, sample) MSV_DECLARE_SAMPLE(__typeof__(*(Pointer)0), sample)
#define MSV_POINTS_TO_OBJECT(Pointer, sample)                                                         \
    (!MSV_SAME_TYPE(__typeof__(sample), char) && !MSV_SAME_TYPE(__typeof__(sample), unsigned char) && \
     !MSV_SAME_TYPE(__typeof__(sample), signed char) && !MSV_SAME_TYPE(__typeof__(sample), bool) &&   \
     MSV_IS_AGGREGATE(__typeof__(*__builtin_choose_expr(__alignof__(sample) > 1, &sample, (msv_object *)0))))
#endif

/* C can learn the receiver's type only from a second copy of its text, so a chain of sends would double at each link. A receiver
 * that starts with a parenthesised list, as a send does, is therefore taken on trust. */
#define MSV_CHECKED(receiver, may_be_const) receiver
#define MSV_UNLESS_LIST(receiver) MSV_SECOND(MSV_IF_LIST receiver, MSV_EXAMINE, ~)
#define MSV_IF_LIST(...) ~, MSV_IF_ALONE(MSV_COUNT_TAIL(__VA_ARGS__), MSV_EXAMINE, MSV_NOTHING),

/* Each condition goes through an enumerator, which clang quotes in its place. */
// clang-format off
#define MSV_EXAMINE(receiver, may_be_const) MSV_EXAMINE_(MSV_UNIQUE(msv_target_), receiver, may_be_const)
#define MSV_EXAMINE_(sample, receiver, may_be_const)                    \
    typedef __typeof__(1 ? (receiver) : (void *)0) msv_pointer;         \
    MSV_DECLARE_TARGET(msv_pointer, sample)                             \
    enum { msv_is_object = MSV_POINTS_TO_OBJECT(msv_pointer, sample) }; \
    _Static_assert(msv_is_object, MSV_NO_OBJECT);                       \
    (void)MSV_WARN_IF_CONST(msv_pointer, may_be_const);
#define MSV_CHECK_RECEIVER(receiver) (void)sizeof(__extension__({ MSV_UNLESS_LIST(receiver)(receiver, true) 0; }))
#define MSV_CHECK_SEND(receiver, name, length, is_super)                                                  \
    (void)sizeof(__extension__({                                                                          \
        MSV_ASK_FOR_TRAITS(name)                                                                          \
        MSV_UNLESS_LIST(receiver)(receiver, MSV_IS_CONST(name))                                           \
        enum { msv_has_enough = length >= MSV_ARITY(name), msv_may_send = MSV_MAY_SEND(name, is_super) }; \
        _Static_assert(msv_has_enough, MSV_TOO_FEW(name));                                                \
        _Static_assert(msv_may_send, MSV_NO_SUPER(name));                                                 \
        0;                                                                                                \
    }))
// clang-format on

#endif

#endif

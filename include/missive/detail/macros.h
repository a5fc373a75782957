/* Lists, attributes and names, for all the other macros. Nothing here is for programs to use. */
#ifndef MISSIVE_DETAIL_MACROS_H
#define MISSIVE_DETAIL_MACROS_H

#ifdef __cplusplus
#include "language_cxx.h"
#else
#include "language_c.h"
#endif

/* Lists. A public macro takes a name and what follows it as one list, so that its variadic part is never empty. */
#define MSV_JOIN(a, b) MSV_JOIN_(a, b)
#define MSV_JOIN_(a, b) a##b
#define MSV_HEAD(...) MSV_HEAD_(__VA_ARGS__, ~)
#define MSV_HEAD_(head, ...) head
#define MSV_SECOND(...) MSV_SECOND_(__VA_ARGS__)
#define MSV_SECOND_(first, second, ...) second
#define MSV_NAMED(prefix, ...) MSV_JOIN(prefix, MSV_HEAD(__VA_ARGS__))
#define MSV_HEAD_TEXT(...) MSV_TEXT(MSV_HEAD(__VA_ARGS__))
#define MSV_TEXT(...) MSV_TEXT_(__VA_ARGS__)
#define MSV_TEXT_(...) #__VA_ARGS__

/* MSV_EACH(f, head, a, b) is f(head, 2, a) f(head, 1, b). */
#define MSV_EACH(f, ...) MSV_JOIN(MSV_EACH_, MSV_TAIL_LENGTH(__VA_ARGS__))(f, __VA_ARGS__)
#define MSV_TAIL_LENGTH(...) \
    MSV_TAIL_LENGTH_(__VA_ARGS__, 13, 13, 13, 13, 13, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0, ~)
#define MSV_TAIL_LENGTH_(head, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, length, ...) length
#define MSV_EACH_0(f, head)
#define MSV_EACH_1(f, head, item) f(head, 1, item)
#define MSV_EACH_2(f, head, item, ...) f(head, 2, item) MSV_EACH_1(f, head, __VA_ARGS__)
#define MSV_EACH_3(f, head, item, ...) f(head, 3, item) MSV_EACH_2(f, head, __VA_ARGS__)
#define MSV_EACH_4(f, head, item, ...) f(head, 4, item) MSV_EACH_3(f, head, __VA_ARGS__)
#define MSV_EACH_5(f, head, item, ...) f(head, 5, item) MSV_EACH_4(f, head, __VA_ARGS__)
#define MSV_EACH_6(f, head, item, ...) f(head, 6, item) MSV_EACH_5(f, head, __VA_ARGS__)
#define MSV_EACH_7(f, head, item, ...) f(head, 7, item) MSV_EACH_6(f, head, __VA_ARGS__)
#define MSV_EACH_8(f, head, item, ...) f(head, 8, item) MSV_EACH_7(f, head, __VA_ARGS__)
#define MSV_EACH_9(f, head, item, ...) f(head, 9, item) MSV_EACH_8(f, head, __VA_ARGS__)
#define MSV_EACH_10(f, head, item, ...) f(head, 10, item) MSV_EACH_9(f, head, __VA_ARGS__)
#define MSV_EACH_11(f, head, item, ...) f(head, 11, item) MSV_EACH_10(f, head, __VA_ARGS__)
#define MSV_EACH_12(f, head, item, ...) f(head, 12, item) MSV_EACH_11(f, head, __VA_ARGS__)
#define MSV_EACH_13(f, ...) /* too many: MSV_CHECK_LENGTH says so */
#define MSV_COMMA_ITEM(head, n, item) , item
#define MSV_TAIL(...) MSV_EACH(MSV_COMMA_ITEM, __VA_ARGS__)

/* The same for arguments, of which a macro may see any number, since braces hide no commas from it. The item at the 14th place
 * gives a length, unless it is the user's own. */
#define MSV_COUNT_TAIL(...)                                                                                         \
    MSV_COUNT_TAIL_(__VA_ARGS__, MSV_12_, MSV_11_, MSV_10_, MSV_9_, MSV_8_, MSV_7_, MSV_6_, MSV_5_, MSV_4_, MSV_3_, \
                    MSV_2_, MSV_1_, MSV_0_, ~)
#define MSV_COUNT_TAIL_(head, a, b, c, d, e, f, g, h, i, j, k, l, length, ...) MSV_SECOND(length(), 13, ~)
#define MSV_0_() ~, 0
#define MSV_1_() ~, 1
#define MSV_2_() ~, 2
#define MSV_3_() ~, 3
#define MSV_4_() ~, 4
#define MSV_5_() ~, 5
#define MSV_6_() ~, 6
#define MSV_7_() ~, 7
#define MSV_8_() ~, 8
#define MSV_9_() ~, 9
#define MSV_10_() ~, 10
#define MSV_11_() ~, 11
#define MSV_12_() ~, 12
#define MSV_IF_ALONE(length, yes, no) MSV_SECOND(MSV_JOIN_(MSV_ALONE_, length)(yes), no, ~)
#define MSV_ALONE_0(yes) ~, yes
#define MSV_AFTER_HEAD(length, ...) MSV_IF_ALONE(length, MSV_NOTHING, MSV_BEHEAD)(__VA_ARGS__)
#define MSV_NOTHING(...)
#define MSV_BEHEAD(head, ...) , __VA_ARGS__

#define MSV_CHECK_LENGTH(message, ...) \
    MSV_ASSERT(MSV_TAIL_LENGTH(__VA_ARGS__) <= MSV_MAX_ARGUMENTS, MSV_HEAD_TEXT(__VA_ARGS__) message)

/* A method takes a typed self but is called through a type with void *. The two are one in every supported ABI, and
 * the macros have checked the rest of the signature, so the sanitizers' own check is off at that one call. */
#ifdef __clang__
#if __clang_major__ >= 16
#define MSV_AND_KCFI , "kcfi"
#else
#define MSV_AND_KCFI
#endif
#define MSV_CALLS_METHODS __attribute__((unused, no_sanitize("function", "cfi-icall" MSV_AND_KCFI)))
#define MSV_UNSEEN inline __attribute__((always_inline, nodebug, unused))
#else
#define MSV_CALLS_METHODS __attribute__((unused))
#define MSV_UNSEEN inline __attribute__((always_inline, artificial, unused))
#endif
#define MSV_INLINE static MSV_UNSEEN
#define MSV_RELAY static inline MSV_CALLS_METHODS

/* ThreadSanitizer does not see the runtime's loads, so under it the sender itself acquires the method it was given. */
#ifdef __has_feature
#define MSV_HAS_FEATURE(feature) __has_feature(feature)
#else
#define MSV_HAS_FEATURE(feature) 0
#endif
#if defined(__SANITIZE_THREAD__) || MSV_HAS_FEATURE(thread_sanitizer)
#define MSV_CODE_OF(method) __atomic_load_n(&(method)->code, __ATOMIC_ACQUIRE)
#define MSV_CONTEXT_OF(method) ((void)MSV_CODE_OF(method), (method)->context)
#else
#define MSV_CODE_OF(method) (method)->code
#define MSV_CONTEXT_OF(method) (method)->context
#endif

/* HWASan keeps a tag in the top byte of an address, so half of all objects would be taken for tagged values. */
#if defined(__aarch64__) && (defined(__SANITIZE_HWADDRESS__) || MSV_HAS_FEATURE(hwaddress_sanitizer))
#error "Missive does not work with HWASan, whose pointers look like tagged values: use -fsanitize=address"
#endif

/* Declarations that repeat themselves, leave fields out or cast a table, all on purpose. */
// clang-format off
#define MSV_QUIETLY(...)                                              \
    _Pragma("GCC diagnostic push")                                    \
    _Pragma("GCC diagnostic ignored \"-Wredundant-decls\"")           \
    _Pragma("GCC diagnostic ignored \"-Wmissing-field-initializers\"") \
    _Pragma("GCC diagnostic ignored \"-Wpedantic\"")                  \
    _Pragma("GCC diagnostic ignored \"-Wcast-qual\"")                 \
    __VA_ARGS__                                                       \
    _Pragma("GCC diagnostic pop")
// clang-format on

/* Unoptimised gcc would emit these static variables even if nothing used them, and the file would then need the runtime. */
// clang-format off
#if defined(__clang__) || defined(__OPTIMIZE__)
#define MSV_BEGIN_ONLY_IF_USED
#define MSV_END_ONLY_IF_USED
#else
#define MSV_BEGIN_ONLY_IF_USED _Pragma("GCC push_options") _Pragma("GCC optimize(\"toplevel-reorder\")")
#define MSV_END_ONLY_IF_USED _Pragma("GCC pop_options")
#endif
// clang-format on

/* A name for a local variable, such that nested uses draw no warning of shadowing. Newer clang calls __COUNTER__ an
 * extension, but says nothing of shadowing by a name from a system header, which the rest of this file is. */
#pragma GCC system_header
#if defined(__clang__) && __clang_major__ >= 22
#define MSV_UNIQUE(prefix) MSV_UNIQUE_(prefix, __LINE__)
#else
#define MSV_UNIQUE(prefix) MSV_UNIQUE_(prefix, __COUNTER__)
#endif
#define MSV_UNIQUE_(prefix, number) MSV_UNIQUE__(prefix, number)
#define MSV_UNIQUE__(prefix, number) prefix##number

#endif

/* The preprocessor and type machinery under the public macros. Nothing here is for programs to use. */
#ifndef MISSIVE_MACROS_H
#define MISSIVE_MACROS_H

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
#define MSV_CHECK_LENGTH(message, ...) \
    MSV_ASSERT(MSV_TAIL_LENGTH(__VA_ARGS__) <= MSV_MAX_ARGUMENTS, MSV_HEAD_TEXT(__VA_ARGS__) message)

/* The code of a passed type. gcc and clang classify enumerations and narrow integers differently, but agree on the classes
 * that this table tells apart: 1 to 4 are integers, 5 pointers, 8 floating, 9 complex, and 12 and 13 aggregates. Every
 * selector expands all this for each of its types, so it is a lookup and not a chain of tests. */
#define MSV_KIND_BY_CLASS(T) \
    "\12\12\3\3\3\3\5\12\12\6\10\12\12\11\11\12\12\12\12\12\12\12"[__builtin_classify_type(*(T *)0) + 1]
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

/* A method takes a typed self but is called through a type with void *. The two are one in every supported ABI, and
 * the macros have checked the rest of the signature, so the sanitizers' own check is off at that one call. */
#ifdef __clang__
#if __clang_major__ >= 16
#define MSV_AND_KCFI , "kcfi"
#else
#define MSV_AND_KCFI
#endif
#define MSV_CALLS_METHODS __attribute__((unused, no_sanitize("function", "cfi-icall" MSV_AND_KCFI)))
#define MSV_INLINE static inline __attribute__((always_inline, nodebug, unused))
#else
#define MSV_CALLS_METHODS __attribute__((unused))
#define MSV_INLINE static inline __attribute__((always_inline, artificial, unused))
#endif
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

/* A file of methods has nothing else that a linker would look for, so it defines a marker for each. A declaration of
 * the method refers to that, and missive-cc looks for the prefix. Several files and libraries may define one. */
#define MSV_DEFINE_MARKER(marker) MSV_QUIETLY(MSV_API char marker[2];) __attribute__((weak)) char marker[2] = {0}
#define MSV_REQUIRE_MARKER(marker)       \
    MSV_QUIETLY(MSV_API char marker[2];) \
    static const char *const MSV_UNIQUE(MSV_JOIN(marker, _needed_)) __attribute__((used, retain)) = marker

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

/* Registration. The linker gathers the addresses of an image's records into one array. They are pointers, which no
 * compiler pads, and they are retained, so that --gc-sections keeps them. */
#ifdef __clang__
/* clang emits a `used` variable of a precompiled header before it knows the section's flags, and then reports a conflict
 * with the next. So the entry is kept by a function that is compiled but never output, and waits for the file's end. */
// clang-format off
#define MSV_REGISTER(name, record)                                                                          \
    static const void *name __attribute__((retain, section("msv_records"))) = &(record);                    \
    _Pragma("clang diagnostic push")                                                                        \
    _Pragma("clang diagnostic ignored \"-Wstatic-in-inline\"")                                              \
    _Pragma("clang diagnostic ignored \"-Wmissing-prototypes\"")                                            \
    extern inline __attribute__((gnu_inline, always_inline, used, nodebug, no_profile_instrument_function)) \
    void MSV_JOIN(name, _keeper)(void) { (void)&name; }                                                     \
    _Pragma("clang diagnostic pop")                                                                         \
    struct msv_takes_the_semicolon
// clang-format on
#else
#define MSV_REGISTER(name, record) \
    static const void *name __attribute__((used, retain, section("msv_records"))) = &(record)
#endif

#ifndef MSV_NO_REGISTRATION
extern void *const __start_msv_records[] __attribute__((visibility("hidden")));
extern void *const __stop_msv_records[] __attribute__((visibility("hidden")));
/* Makes the array exist in an image that has no records, and tells the pass which header this is. */
static const uint32_t msv_header_tag = MSV_TAG(0);
MSV_REGISTER(msv_header_entry, msv_header_tag);

#pragma GCC diagnostic push
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wprio-ctor-dtor"
#endif
__attribute__((constructor(90))) static void msv_load_image(void) {
    msv_load(MSV_ABI_VERSION, __BASE_FILE__, __start_msv_records, __stop_msv_records);
}
__attribute__((destructor(90))) static void msv_unload_image(void) { msv_unload(__start_msv_records); }
#pragma GCC diagnostic pop
#endif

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

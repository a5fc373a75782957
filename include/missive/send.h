/* Selectors and sends. */
#ifndef MISSIVE_SEND_H
#define MISSIVE_SEND_H

#include "detail/probe.h"

/* MSV_SELECTOR(type, name, argument types...) declares a message, usually in a header. A selector is its name plus
 * the kind and size of each of its types; for a struct, also its alignment and the registers that it travels in. */
#define MSV_SELECTOR(Result, ...) MSV_SELECTOR_(MSV_NO_ENTRY, Result, MSV_HEAD(__VA_ARGS__), __VA_ARGS__)

/* The same, with entry 0 to 15 of every class's fast-method table. A process has one selector for each entry. */
#define MSV_FAST_SELECTOR(index, Result, ...)                                                       \
    MSV_ASSERT((unsigned)(index) < MSV_USER_FAST_ENTRIES,                                           \
               "the fast index of " MSV_HEAD_TEXT(__VA_ARGS__) " must be 0 to 15");                 \
    MSV_SELECTOR_(MSV_RESERVED_FAST_ENTRIES + (index), Result, MSV_HEAD(__VA_ARGS__), __VA_ARGS__); \
    MSV_REGISTER(MSV_NAMED(msv_claim_, __VA_ARGS__), MSV_NAMED(msv_declaration_, __VA_ARGS__))

/* MSV_SEND(receiver, selector, arguments...) evaluates its operands once, in the order of a C call, then looks the
 * method up and calls it. A send to NULL yields zero. */
#define MSV_SEND(receiver, ...) MSV_SEND_AT(MSV_RECEIVER(receiver), (msv_site *), __VA_ARGS__)

/* Inside a method or function: sends to self, starting after the running method's owner. In a wrapper, this calls
 * the method that it wraps. */
#define MSV_SUPER(...)             \
    (MSV_CHECK_SUPER(__VA_ARGS__), \
     MSV_SEND_AT(self, MSV_SITE_AFTER(msv_super_site, MSV_SITE_SUPER, __VA_ARGS__) +, __VA_ARGS__))

/* MSV_TRY_SEND(receiver, selector, arguments...) sends if the receiver responds, and says whether it did. */
#define MSV_TRY_SEND(receiver, ...) MSV_TRY_SEND_(MSV_UNIQUE(msv_try_), receiver, __VA_ARGS__)

/* MSV_SEND_OR(otherwise, receiver, selector, arguments...) yields `otherwise`, evaluated only then, if the receiver
 * is NULL or does not respond. */
#define MSV_SEND_OR(otherwise, receiver, ...) \
    MSV_SEND_OR_(MSV_UNIQUE(msv_try_), MSV_UNIQUE(msv_got_), otherwise, receiver, __VA_ARGS__)

/* Whether a send would reach a method, through forwarding if need be. */
#define MSV_RESPONDS(receiver, selector) msv_responds_to(receiver, &MSV_JOIN(msv_declaration_, selector))
MSV_API bool msv_responds(const void *receiver, const msv_selector *selector);

/* Selectors as values. They are unique, so they compare with ==, and they live as long as the process. */
#define MSV_SELECTOR_OF(selector) msv_declared_selector(&MSV_JOIN(msv_declaration_, selector))
MSV_API const msv_selector *msv_declared_selector(msv_declaration *declaration);

/* The selector with this name, which is copied, and the types of `like`. */
MSV_API const msv_selector *msv_intern(const char *name, const msv_selector *like);

/* A cache for sending a selector chosen at run time, with the types of the declared selector `like`. It needs no
 * clean-up, may be copied, and may be shared by threads once it is initialised.
 *     MSV_CACHE(area) cache;
 *     MSV_CACHE_INIT(&cache, area, msv_intern(name, MSV_SELECTOR_OF(area)));
 *     double result = MSV_SEND_CACHED(shape, &cache, area);
 * MSV_CACHE_INIT refuses a selector whose types are not those of `like`. */
#define MSV_CACHE(like) MSV_JOIN(msv_cache_for_, like)
#define MSV_CACHE_INIT(cache, like, selector) \
    msv_cache_init(&(cache)->MSV_JOIN(made_for_, like), selector, MSV_SELECTOR_OF(like))
#define MSV_SEND_CACHED(receiver, cache, ...) \
    MSV_SEND_AT(receiver, &(cache)->MSV_NAMED(made_for_, __VA_ARGS__).site +, __VA_ARGS__)
MSV_API bool msv_cache_init(msv_cache *cache, const msv_selector *selector, const msv_selector *like);

/* For compilers that build their own caches: the slot that a send would use and its version, or NULL if the answer
 * may not be cached. While a receiver's isa equals slot->isa and then slot->version equals *version, both read with
 * acquire loads, slot->method is right for that receiver. Slots stay readable for good. */
MSV_API const msv_slot *msv_slot_lookup(const void *receiver, const msv_selector *selector, uint64_t *version);

/* The handler takes the sends that nobody else does; if it returns, the send yields zero. The default prints the
 * class and the selector and aborts. Returns the previous handler; NULL stands for the default. */
typedef void msv_unhandled_handler(void *receiver, const msv_selector *selector);
MSV_API msv_unhandled_handler *msv_set_unhandled_handler(msv_unhandled_handler *handler);

/* The handler takes the reason for each refusal. The default prints it to stderr. */
typedef void msv_error_handler(const char *message);
MSV_API msv_error_handler *msv_set_error_handler(msv_error_handler *handler);

/* ---- The rest is how these are made. ---- */

/* msv_known_selector_NAME is a constant zero. Pasting it onto the list swallows the name and leaves the arguments;
 * `site` ends in a cast or a plus sign that takes the zero. The comma hides the function's declaration from the
 * compiler's diagnostics, which would otherwise trace every macro that went into it. */
#define MSV_SEND_AT(receiver, site, ...)                                                                          \
    MSV_STRICT_BEGIN((void)0, MSV_NAMED(msv_send_, __VA_ARGS__))(receiver, site msv_known_selector_##__VA_ARGS__) \
        MSV_STRICT_END

#define MSV_OPTIONAL_SITE(...) {MSV_SITE_OPTIONAL, 0, 0, msv_key_of(&MSV_NAMED(msv_declaration_, __VA_ARGS__))}
#define MSV_RUNS_FOR_EVERY_CLASS(entry) ((entry) == 0 /* dealloc */ || (entry) == 3 /* msv_cloned */)
#define MSV_CHECK_SUPER(...)                                                        \
    MSV_REQUIRE(!MSV_RUNS_FOR_EVERY_CLASS(MSV_NAMED(msv_fast_entry_, __VA_ARGS__)), \
                "MSV_SUPER(" MSV_HEAD_TEXT(__VA_ARGS__) ") is not allowed: every class's method runs by itself")
#define MSV_SITE_AFTER(maker, kind, ...) \
    maker(MSV_TEMPORARY(msv_request, {kind, 0, 0, 0}, msv_running), &MSV_NAMED(msv_declaration_, __VA_ARGS__))
#define MSV_TRY_SEND_(site, receiver, ...)                 \
    __extension__({                                        \
        msv_site site = MSV_OPTIONAL_SITE(__VA_ARGS__);    \
        (void)MSV_SEND_AT(receiver, &site +, __VA_ARGS__); \
        !site.unhandled;                                   \
    })
#define MSV_SEND_OR_(site, result, otherwise, receiver, ...)  \
    __extension__({                                           \
        msv_site site = MSV_OPTIONAL_SITE(__VA_ARGS__);       \
        MSV_NAMED(msv_result_, __VA_ARGS__)                   \
        result = MSV_SEND_AT(receiver, &site +, __VA_ARGS__); \
        site.unhandled ? (otherwise) : result;                \
    })

MSV_INLINE bool msv_responds_to(const void *receiver, msv_declaration *declaration) {
    msv_key key = msv_key_of(declaration);
    msv_key held = MSV_ACQUIRE(msv_entry_for(msv_dispatch_class(receiver), key)->key);
    if (held == key)
        return true;
    if (MSV_LIKELY(held == key + MSV_KEY_UNHANDLED || !receiver))
        return false;
    return msv_responds(receiver, msv_declared_selector(declaration));
}

/* An identity that the pass reads before it is inlined. MSV_DECLARE_FINAL overloads it. */
#if defined(__clang__) && !defined(__cplusplus)
MSV_INLINE __attribute__((overloadable)) const void *msv_receiver(const void *receiver) { return receiver; }
#define MSV_RECEIVER(receiver) msv_receiver(receiver)
#else
#define MSV_RECEIVER(receiver) (receiver)
#endif

#define MSV_ARGUMENT_TYPEDEF(name, n, T) typedef MSV_ARGUMENT_TYPE(T) msv_argument##n##_##name;
#define MSV_ARGUMENT_CODE(name, n, T) , MSV_TYPE_CODE(msv_argument##n##_##name)
#define MSV_PROBE_ARGUMENT(name, n, T) !--msv_place ? MSV_TAKE_FIRST_BYTE(msv_argument##n##_##name):
#define MSV_PARAMETER(name, n, T) , msv_argument##n##_##name msv_argument##n
#define MSV_ARGUMENT(name, n, T) , msv_argument##n
#define MSV_OR_AGGREGATE(name, n, T) || MSV_IS_AGGREGATE(msv_argument##n##_##name)

/* A selector is a few types, a declaration and a relay. The relay is the whole send: it finds the method and calls it, or
 * yields zero. Every file that sees a selector pays to parse all this, so it is kept short. */
#define MSV_SELECTOR_(entry, Result, name, ...) \
    MSV_SELECTOR_OF_LENGTH(MSV_TAIL_LENGTH(__VA_ARGS__), entry, Result, name, __VA_ARGS__)
#define MSV_SELECTOR_OF_LENGTH(length, entry, Result, name, ...)                  \
    MSV_ASSERT(length <= MSV_MAX_ARGUMENTS, #name " has more than 12 arguments"); \
    MSV_DECLARE_SELECTOR(MSV_JOIN_(MSV_EACH_, length), entry, Result, name, __VA_ARGS__)
// clang-format off
#define MSV_DECLARE_SELECTOR(each, entry, Result, name, ...)                                                        \
    enum { msv_known_selector_##name, msv_fast_entry_##name = entry };                                              \
    typedef MSV_PASSED_TYPE(Result) msv_zero_##name;                                                                \
    typedef MSV_RESULT_TYPE_GIVEN(Result, msv_zero_##name) msv_result_##name;                                       \
    each(MSV_ARGUMENT_TYPEDEF, __VA_ARGS__)                                                                         \
    typedef msv_result_##name msv_signature_##name(void *, const msv_method *each(MSV_PARAMETER, __VA_ARGS__));     \
    MSV_RELAY msv_result_##name msv_send_##name(const void *, msv_site *each(MSV_PARAMETER, __VA_ARGS__));          \
    MSV_TYPE_PROBE(msv_probe_##name) {                                                                              \
        return each(MSV_PROBE_ARGUMENT, __VA_ARGS__) MSV_TAKE_FIRST_BYTE(msv_zero_##name);                          \
    }                                                                                                               \
    static msv_declaration msv_declaration_##name = {                                                               \
        MSV_DECLARATION_TAG, entry, 0, 0, MSV_FOR_THE_PASS(msv_send_##name), #name, #Result ", " #__VA_ARGS__,      \
        {MSV_SAME_TYPE(Result, void) ? (uint32_t)MSV_KIND_VOID                                                      \
                                     : MSV_TYPE_CODE(msv_zero_##name) each(MSV_ARGUMENT_CODE, __VA_ARGS__)},        \
        MSV_IS_AGGREGATE(msv_zero_##name) each(MSV_OR_AGGREGATE, __VA_ARGS__) ? msv_probe_##name : 0};              \
    __extension__ static inline msv_result_##name msv_send_##name(                                                  \
            const void *msv_self, msv_site *msv_at each(MSV_PARAMETER, __VA_ARGS__)) {                              \
        msv_target msv_to = msv_find_target(msv_self, msv_at, &msv_declaration_##name, entry);                      \
        if (msv_to.method)                                                                                          \
            return ((msv_signature_##name *)MSV_CODE_OF(msv_to.method))(                                            \
                msv_to.receiver, msv_to.method each(MSV_ARGUMENT, __VA_ARGS__));                                    \
        static const msv_zero_##name msv_zero MSV_ZEROED;                                                           \
        return (msv_result_##name)msv_zero;                                                                         \
    }                                                                                                               \
    typedef struct { msv_cache made_for_##name; } msv_cache_for_##name
// clang-format on
enum { MSV_DECLARATION_TAG = MSV_TAG(MSV_RECORD_SELECTOR) };
#ifdef __clang__
#define MSV_FOR_THE_PASS(relay) (msv_code) relay
#else
#define MSV_FOR_THE_PASS(relay) 0
#endif

#endif

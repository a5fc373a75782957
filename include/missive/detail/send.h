/* How sends are made, for send.h. Each is a call of its selector's relay, with a site that says what kind it is. */
#ifndef MISSIVE_DETAIL_SEND_H
#define MISSIVE_DETAIL_SEND_H

#include "probe.h"

/* msv_known_selector_NAME is a constant zero. Pasting it onto the list swallows the name and leaves the arguments;
 * `site` ends in a cast or a plus sign that takes the zero. The comma hides the function's declaration from the
 * compiler's diagnostics, which would otherwise trace every macro that went into it. */
#define MSV_SEND_AT(receiver, site, ...)                                                                          \
    MSV_STRICT_BEGIN((void)0, MSV_NAMED(msv_send_, __VA_ARGS__))(receiver, site msv_known_selector_##__VA_ARGS__) \
        MSV_STRICT_END

#define MSV_RUNS_FOR_EVERY_CLASS(entry) ((entry) == 0 /* dealloc */ || (entry) == 3 /* msv_cloned */)
#define MSV_CHECK_SUPER(...)                                                        \
    MSV_REQUIRE(!MSV_RUNS_FOR_EVERY_CLASS(MSV_NAMED(msv_fast_entry_, __VA_ARGS__)), \
                "MSV_SUPER(" MSV_HEAD_TEXT(__VA_ARGS__) ") is not allowed: every class's method runs by itself")
#define MSV_SITE_AFTER(maker, kind, ...)   \
    maker(MSV_TEMPORARY(msv_boxed_request, \
                        msv_request_for(kind, msv_running, &MSV_NAMED(msv_declaration_, __VA_ARGS__))))

#define MSV_OPTIONAL_SITE(...) {MSV_SITE_OPTIONAL, 0, 0, msv_key_of(&MSV_NAMED(msv_declaration_, __VA_ARGS__))}
#define MSV_TRY_SEND_(site, receiver, ...)                                    \
    __extension__({                                                           \
        msv_site site = MSV_OPTIONAL_SITE(__VA_ARGS__);                       \
        (void)MSV_SEND_AT(receiver, msv_optional_site(&site) +, __VA_ARGS__); \
        !site.unhandled;                                                      \
    })
#define MSV_SEND_OR_(site, result, otherwise, receiver, ...)                     \
    __extension__({                                                              \
        msv_site site = MSV_OPTIONAL_SITE(__VA_ARGS__);                          \
        MSV_NAMED(msv_result_, __VA_ARGS__)                                      \
        result = MSV_SEND_AT(receiver, msv_optional_site(&site) +, __VA_ARGS__); \
        site.unhandled ? (otherwise) : result;                                   \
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

#endif

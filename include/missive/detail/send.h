/* How sends are made, for send.h. Each is a call of its selector's relay, with a site that says what kind it is. */
#ifndef MISSIVE_DETAIL_SEND_H
#define MISSIVE_DETAIL_SEND_H

#include "checks.h"
#include "probe.h"

/* A send's text is a parenthesised list. In each of these, the variadic part is the selector's name and then the arguments.
 * The comma before the relay hides its declaration from the compiler's diagnostics, which would otherwise trace its macros too. */
// clang-format off
#define MSV_SEND_AT(is_super, pass_on, receiver, site, name, ...) \
    MSV_SEND_COUNTED(is_super, pass_on, receiver, site, name, MSV_COUNT_TAIL(__VA_ARGS__), __VA_ARGS__)
#define MSV_SEND_COUNTED(is_super, pass_on, receiver, site, name, length, ...) \
    (MSV_CHECK_SEND(receiver, name, length, is_super),                         \
     MSV_STRICT_BEGIN((void)0, MSV_CALLEE(name, length))(                      \
         pass_on(MSV_CHECKED(receiver, MSV_IS_CONST(name))), site MSV_AFTER_HEAD(length, __VA_ARGS__)) MSV_STRICT_END)

#define MSV_SEND_(receiver, name, ...) \
    MSV_USING(name, MSV_SEND_AT(0, MSV_RECEIVER, receiver, (msv_site *)0, name, __VA_ARGS__))

#define MSV_CACHE_FOR(name) MSV_PART(name, cache_for)
#define MSV_CACHE_INIT_(cache, name, selector) msv_cache_init(&MSV_CACHE_IN(cache, name), selector, MSV_SELECTOR_OF(name))
#define MSV_SEND_CACHED_(receiver, cache, name, ...) \
    MSV_USING(name, MSV_SEND_AT(0, , receiver, &MSV_CACHE_IN(cache, name).site, name, __VA_ARGS__))

#define MSV_SITE_AFTER(maker, kind, name) \
    maker(MSV_TEMPORARY(msv_boxed_request, msv_request_for(kind, msv_running, &msv_declaration_##name)))
#define MSV_SUPER_(name, ...) \
    MSV_USING(name, MSV_SEND_AT(1, , self, MSV_SITE_AFTER(msv_super_site, MSV_SITE_SUPER, name), name, __VA_ARGS__))
#define MSV_NEXT_(name, ...) \
    MSV_USING(name, MSV_SEND_AT(0, , self, MSV_SITE_AFTER(msv_next_site, MSV_SITE_NEXT, name), name, __VA_ARGS__))

#define MSV_OPTIONAL_SITE(name) {MSV_SITE_OPTIONAL, 0, 0, msv_key_of(&msv_declaration_##name)}
#define MSV_TRY_SEND_(site, receiver, name, ...) MSV_USING(name, MSV_TRY_AT(site, receiver, name, __VA_ARGS__))
#define MSV_TRY_AT(site, receiver, name, ...)                                              \
    __extension__({                                                                        \
        msv_site site = MSV_OPTIONAL_SITE(name);                                           \
        (void)MSV_SEND_AT(0, , receiver, msv_optional_site(&site), name, __VA_ARGS__);     \
        !site.unhandled;                                                                   \
    })
#define MSV_SEND_OR_(site, result, otherwise, receiver, name, ...) \
    MSV_USING(name, MSV_SEND_OR_AT(site, result, otherwise, receiver, name, __VA_ARGS__))
#define MSV_SEND_OR_AT(site, result, otherwise, receiver, name, ...)                                              \
    __extension__({                                                                                               \
        msv_site site = MSV_OPTIONAL_SITE(name);                                                                  \
        MSV_INFERRED result = MSV_SEND_AT(0, , receiver, msv_optional_site(&site), name, __VA_ARGS__);            \
        site.unhandled ? (otherwise) : result;                                                                    \
    })

#define MSV_RESPONDS_(receiver, name) \
    MSV_USING(name, MSV_CHECK_RECEIVER(receiver), msv_responds_to(MSV_CHECKED(receiver, true), MSV_DECLARATION(name)))
// clang-format on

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

/* Selectors and sends. */
#ifndef MISSIVE_SEND_H
#define MISSIVE_SEND_H

#include "detail/macros.h"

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

#include "detail/selector.h"
#include "detail/send.h"

#endif

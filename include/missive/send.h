/* Selectors and sends. */
#ifndef MISSIVE_SEND_H
#define MISSIVE_SEND_H

#include "detail/macros.h"

/* MSV_SELECTOR(type, name, arguments...) declares a message, usually in a header. Each argument is a type, or a type and a name,
 * as in (double, dx). A selector is its name plus the kind and size of each of its types; for a struct, also its alignment and the
 * registers that it travels in. A file may declare one again, alike. */
#define MSV_SELECTOR(Result, ...) MSV_ANY_SELECTOR(MSV_NO_ENTRY, MSV_NO_CLAIM, 0, Result, __VA_ARGS__)

/* The same for one that does not change its receiver, so that its methods have a const self. Sending any other to a pointer to
 * const draws a warning. */
#define MSV_CONST_SELECTOR(Result, ...) \
    MSV_ANY_SELECTOR(MSV_NO_ENTRY, MSV_NO_CLAIM, MSV_READS_ONLY, Result, __VA_ARGS__)

/* Those two, with entry 0 to 15 of every class's fast-method table. A process has one selector for each entry. */
#define MSV_FAST_SELECTOR(index, Result, ...) MSV_FAST_SELECTOR_(index, 0, Result, __VA_ARGS__)
#define MSV_FAST_CONST_SELECTOR(index, Result, ...) MSV_FAST_SELECTOR_(index, MSV_READS_ONLY, Result, __VA_ARGS__)

/* Another name in this file for a library's selector, which may then share its own with a selector of other types.
 *     #define update MSV_FROM(physics, update)
 *     #include <physics.h>
 *     #undef update
 *     MSV_SEND(body, MSV_FROM(physics, update), 0.1); */
#define MSV_FROM(library, selector) selector##_msv_from_##library

/* MSV_SEND(receiver, selector, arguments...) evaluates its operands once, in the order of a C call, then looks the
 * method up and calls it. A send to NULL yields zero. */
#define MSV_SEND(receiver, ...) MSV_SEND_(receiver, MSV_HEAD(__VA_ARGS__), __VA_ARGS__)

/* Inside a method or function: sends to self, starting after the running method's owner. In a wrapper, this calls
 * the method that it wraps. */
#define MSV_SUPER(...) MSV_SUPER_(MSV_HEAD(__VA_ARGS__), __VA_ARGS__)

/* MSV_TRY_SEND(receiver, selector, arguments...) sends if the receiver responds, and says whether it did. */
#define MSV_TRY_SEND(receiver, ...) MSV_TRY_SEND_(MSV_UNIQUE(msv_try_), receiver, MSV_HEAD(__VA_ARGS__), __VA_ARGS__)

/* MSV_SEND_OR(otherwise, receiver, selector, arguments...) yields `otherwise`, evaluated only then, if the receiver
 * is NULL or does not respond. */
#define MSV_SEND_OR(otherwise, receiver, ...) \
    MSV_SEND_OR_(MSV_UNIQUE(msv_try_), MSV_UNIQUE(msv_got_), otherwise, receiver, MSV_HEAD(__VA_ARGS__), __VA_ARGS__)

/* Whether a send would reach a method, through forwarding if need be. */
#define MSV_RESPONDS(receiver, selector) MSV_RESPONDS_(receiver, selector)
MSV_API bool msv_responds(const void *receiver, const msv_selector *selector);

/* Selectors as values. They are unique, so they compare with ==, and they live as long as the process. */
#define MSV_SELECTOR_OF(selector) MSV_USING(selector, msv_declared_selector(MSV_DECLARATION(selector)))

/* A constant that stands for a selector in a static table, and the selector that it stands for. */
#define MSV_DECLARATION(selector) (&MSV_JOIN(msv_declaration_, selector))
MSV_API const msv_selector *msv_declared_selector(msv_declaration *declaration);

/* The selector with this name, which is copied, and the types of `like`. */
MSV_API const msv_selector *msv_intern(const char *name, const msv_selector *like);

/* A cache for sending a selector chosen at run time, with the types of the declared selector `like`. It needs no
 * clean-up, may be copied, and may be shared by threads once it is initialised.
 *     MSV_CACHE(area) cache;
 *     MSV_CACHE_INIT(&cache, area, msv_intern(name, MSV_SELECTOR_OF(area)));
 *     double result = MSV_SEND_CACHED(shape, &cache, area);
 * MSV_CACHE_INIT refuses a selector whose types are not those of `like`. */
#define MSV_CACHE(like) MSV_CACHE_FOR(like)
#define MSV_CACHE_INIT(cache, like, selector) MSV_CACHE_INIT_(cache, like, selector)
#define MSV_SEND_CACHED(receiver, cache, ...) MSV_SEND_CACHED_(receiver, cache, MSV_HEAD(__VA_ARGS__), __VA_ARGS__)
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

/* A naive stand-in for <missive.h>: the documented rules of lookup with no cache, and no code shared with the product.
 * It has only what generated programs use. Their selectors take one argument at most. */
#ifndef MODEL_MISSIVE_H
#define MODEL_MISSIVE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#define MODEL_END static_assert(true, "")
#define MODEL_ZERO(T) model_zero<T>()
extern "C++" template <class T> T model_zero() { return T(); }
#else
#define MODEL_END _Static_assert(true, "")
#define MODEL_IS_VOID(T) __builtin_types_compatible_p(T, void)
#define MODEL_STORABLE(T) __typeof__(*__builtin_choose_expr(MODEL_IS_VOID(T), (char *)0, (T *)0))
#define MODEL_ZERO(T) __builtin_choose_expr(MODEL_IS_VOID(T), (void)0, (MODEL_STORABLE(T)){0})
#endif

typedef struct msv_class msv_class;
typedef struct msv_type msv_type;
typedef struct {
    msv_class *isa;
    size_t references;
} msv_object;

typedef struct {
    const char *name;
} msv_selector;

typedef struct {
    void (*code)(void);
    msv_class *self_class;
    const void *image; /* the program or library that it is in */
} model_function;
extern void *__dso_handle __attribute__((visibility("hidden")));

typedef struct {
    const model_function *function;
    void *context;
    /* Of one that msv_get_method gave: */
    msv_class *source;                   /* the class that it came from */
    msv_class *heir;                     /* the class that was asked, if that only inherited it */
    const struct model_method *original; /* the method that was written with this function, if any */
} msv_implementation;

typedef struct model_method {
    msv_implementation implementation;
    const msv_selector *selector;
    msv_class *owner;
    msv_class *lender; /* the other class that it was saved from, if any */
    bool final, written;
    unsigned long wrapper_age; /* 0 for a method */
    struct model_method *older;
} model_method;

typedef struct {
    msv_class *cls;
    bool removed, is_prototype;
    unsigned long left; /* when it was removed, or stopped being the parent */
} model_edge;

enum { MODEL_MAX_EDGES = 48 };
typedef struct {
    size_t count;
    model_edge edges[MODEL_MAX_EDGES]; /* oldest first */
} model_edges;

struct msv_class {
    msv_object base;
    msv_class *parent;
    size_t size;
    bool final;
    void *object;          /* the object or class whose own methods these are */
    msv_class *made_from;  /* its parent when it was defined */
    model_method *methods; /* newest first */
    model_edges mixins, former_parents;
};
extern msv_class msv_cls_msv_object, msv_cls_msv_class;

typedef struct {
    void *receiver;
    const model_method *method;
} model_target;
typedef enum { MODEL_REQUIRED, MODEL_OPTIONAL } model_need;
extern bool model_handled; /* by the send that returned last */

model_target model_lookup(const void *receiver, const msv_selector *, const model_method *running, model_need);
void model_define_class(msv_class *);
void model_define_method(msv_class *, const msv_selector *, const model_function *, bool final);
void model_withdraw(const void *image);
__attribute__((destructor)) static void model_unload(void) { model_withdraw(&__dso_handle); }

#define MSV_CLASS(Name) (&msv_cls_##Name)
#define MSV_SELECTOR_OF(name) ((const msv_selector *)&model_selector_##name)
#define MSV_CONTEXT (running->implementation.context)
#define MSV_IMPLEMENTATION(like, name) MSV_CLOSURE(like, name, NULL, NULL)
#define MSV_CLOSURE(like, name, context, destroy) ((msv_implementation){&model_function_##name, context})
#define MSV_CAST(Class, receiver) ((Class *)(msv_is_kind_of(receiver, MSV_CLASS(Class)) ? (receiver) : NULL))

#define MSV_SELECTOR(Result, name, ...)                                                                                \
    __attribute__((weak)) msv_selector model_selector_##name = {#name};                                                \
    static inline Result model_send_##name(const void *receiver, const msv_selector *selector,                         \
                                           const model_method *running,                                                \
                                           model_need need __VA_OPT__(, __VA_ARGS__ argument)) {                       \
        model_target found = model_lookup(receiver, selector, running, need);                                          \
        bool handled __attribute__((cleanup(model_note_handled), unused)) = found.method != NULL;                      \
        if (!found.method)                                                                                             \
            return MODEL_ZERO(Result);                                                                                 \
        return ((Result(*)(void *, const model_method *__VA_OPT__(, __VA_ARGS__)))                                     \
                    found.method->implementation.function->code)(found.receiver, found.method __VA_OPT__(, argument)); \
    }                                                                                                                  \
    __VA_OPT__(typedef __VA_ARGS__ model_argument_##name;)                                                             \
    typedef Result model_witness_##name(const msv_type *, void *__VA_OPT__(, __VA_ARGS__));                            \
    typedef Result model_result_##name
#define MSV_FAST_SELECTOR(index, ...) MSV_SELECTOR(__VA_ARGS__)
static inline void model_note_handled(const bool *handled) { model_handled = *handled; }

#define MODEL_SEND(receiver, selector, running, need, name, ...) \
    model_send_##name(receiver, selector, running, need __VA_OPT__(, __VA_ARGS__))
#define MSV_SEND(receiver, name, ...) \
    MODEL_SEND(receiver, MSV_SELECTOR_OF(name), NULL, MODEL_REQUIRED, name, __VA_ARGS__)
#define MSV_SUPER(name, ...) MODEL_SEND(self, MSV_SELECTOR_OF(name), running, MODEL_REQUIRED, name, __VA_ARGS__)
#define MSV_NEXT(like) MODEL_SEND(self, running->selector, running, MODEL_REQUIRED, like)
#define MSV_TRY_SEND(receiver, name, ...) \
    ((void)MODEL_SEND(receiver, MSV_SELECTOR_OF(name), NULL, MODEL_OPTIONAL, name, __VA_ARGS__), model_handled)
#define MSV_RESPONDS(receiver, name) msv_responds(receiver, MSV_SELECTOR_OF(name))
#define MSV_CACHE(like) const msv_selector *
#define MSV_CACHE_INIT(cache, like, selector) (*(cache) = (selector))
#define MSV_SEND_CACHED(receiver, cache, name, ...) \
    MODEL_SEND(receiver, *(cache), NULL, MODEL_REQUIRED, name, __VA_ARGS__)

#define MSV_DECLARE_CLASS(Name) extern msv_class msv_cls_##Name
#define MSV_DECLARE_FINAL(...) MODEL_END
#define MSV_DEFINE_CLASS(Name, Parent) MODEL_CLASS(Name, Parent, false)
#define MSV_DEFINE_FINAL_CLASS(Name, Parent) MODEL_CLASS(Name, Parent, true)
#define MODEL_CLASS(Name, Parent, is_final)                                                                    \
    __attribute__((constructor(101))) static void define_##Name(void) { model_define_class(MSV_CLASS(Name)); } \
    msv_class msv_cls_##Name = {.parent = MSV_CLASS(Parent), .size = sizeof(Name), .final = is_final}
#define MSV_MIXINS(Class, First, ...)                                        \
    __attribute__((constructor(103))) static void mix_##Class(void) {        \
        msv_add_mixin(MSV_CLASS(Class), MSV_CLASS(First));                   \
        __VA_OPT__(msv_add_mixin(MSV_CLASS(Class), MSV_CLASS(__VA_ARGS__));) \
    }                                                                        \
    MODEL_END

#define MODEL_BODY(Self, Result, name, ...)                       \
    static Result body_##name(Self *self __attribute__((unused)), \
                              const model_method *running __attribute__((unused)) __VA_OPT__(, __VA_ARGS__))
#define MSV_FUNCTION(Self, Result, name, ...)                                                                          \
    MODEL_BODY(Self, Result, name, __VA_ARGS__);                                                                       \
    static const model_function model_function_##name = {(void (*)(void))body_##name, MSV_CLASS(Self), &__dso_handle}; \
    MODEL_BODY(Self, Result, name, __VA_ARGS__)
#define MODEL_METHOD(owner, Self, name, is_final, Result, selector, ...)                                      \
    MODEL_BODY(Self, Result, name, __VA_ARGS__);                                                              \
    __attribute__((constructor(102))) static void define_##name(void) {                                       \
        static const model_function function = {(void (*)(void))body_##name, MSV_CLASS(Self), &__dso_handle}; \
        model_define_method(owner, MSV_SELECTOR_OF(selector), &function, is_final);                           \
    }                                                                                                         \
    MODEL_BODY(Self, Result, name, __VA_ARGS__)
#define MSV_METHOD(Class, Result, selector, ...) \
    MODEL_METHOD(MSV_CLASS(Class), Class, Class##_##selector, false, Result, selector, __VA_ARGS__)
#define MSV_FINAL_METHOD(Class, Result, selector, ...) \
    MODEL_METHOD(MSV_CLASS(Class), Class, Class##_##selector, true, Result, selector, __VA_ARGS__)
#define MSV_CLASS_METHOD(Class, Result, selector, ...)                                                          \
    MODEL_METHOD(msv_own_class(MSV_CLASS(Class)), msv_class, Class##_class_##selector, false, Result, selector, \
                 __VA_ARGS__)

typedef struct {
    msv_implementation implementation;
    bool cacheable;
} msv_answer;
MSV_SELECTOR(msv_answer, msv_find, const msv_selector *);
MSV_SELECTOR(void *, msv_forward, const msv_selector *);
MSV_SELECTOR(void, dealloc);
MSV_SELECTOR(void, msv_cloned);

typedef struct {
    msv_class *cls;
    model_method *wrapper;
} msv_token;

/* Only a getter named `held` gives a counted object. The others' objects outlive every observer. */
#define MODEL_COUNTED(getter, value) (__builtin_strcmp(#getter, "held") == 0 ? *(void **)(void *)&(value) : NULL)
#define MSV_OBSERVER(Self, name, getter, setter)                                                    \
    MODEL_BODY(Self, void, name, model_result_##getter old_value, model_result_##getter new_value); \
    MSV_FUNCTION(Self, void, observing_##name, model_argument_##setter value) {                     \
        if (running->owner->object != self) {                                                       \
            MSV_SUPER(setter, value);                                                               \
            return;                                                                                 \
        }                                                                                           \
        model_result_##getter old_value = MSV_SEND(self, getter);                                   \
        void *kept = msv_retain(MODEL_COUNTED(getter, old_value));                                  \
        MSV_SUPER(setter, value);                                                                   \
        model_result_##getter new_value = MSV_SEND(self, getter);                                   \
        if (model_in_force(running))                                                                \
            body_##name(self, running, old_value, new_value);                                       \
        msv_release(kept);                                                                          \
    }                                                                                               \
    static msv_token observe_##name(Self *object, void *context) {                                  \
        return msv_wrap(msv_own_class(object), MSV_SELECTOR_OF(setter),                             \
                        MSV_CLOSURE(setter, observing_##name, context, NULL));                      \
    }                                                                                               \
    MODEL_BODY(Self, void, name, model_result_##getter old_value, model_result_##getter new_value)
#define MSV_OBSERVE(object, name, context) observe_##name(object, context)
bool model_in_force(const model_method *);

bool msv_responds(const void *receiver, const msv_selector *);
bool msv_is_kind_of(const void *receiver, const msv_class *);
msv_class *msv_class_of(const void *receiver);
msv_class *msv_class_parent(const msv_class *);
size_t msv_list_methods(msv_class *, const msv_selector **selectors, size_t capacity);
size_t msv_list_order(msv_class *, msv_class **classes, size_t capacity);
msv_implementation msv_get_method(msv_class *, const msv_selector *);
bool msv_set_method(msv_class *, const msv_selector *, msv_implementation);
bool msv_remove_method(msv_class *, const msv_selector *);
msv_token msv_wrap(msv_class *, const msv_selector *, msv_implementation);
bool msv_unwrap(msv_token);
bool msv_set_parent(msv_class *, msv_class *parent);
bool msv_add_mixin(msv_class *, msv_class *mixin);
bool msv_remove_mixin(msv_class *, msv_class *mixin);
msv_class *msv_own_class(void *object);
bool msv_set_prototype(void *object, void *prototype);
msv_class *msv_class_create(const char *name, msv_class *parent, size_t size);
bool msv_class_dispose(msv_class *);
void *msv_new(msv_class *);
void *msv_new_with_bytes(msv_class *, size_t extra);
void *msv_clone(void *prototype);
void *msv_retain(void *object);
void msv_release(void *object);
void msv_reclaim(void);
bool msv_set_tag_class(unsigned tag, msv_class *);
void *msv_tagged(unsigned tag, int64_t payload);
void msv_set_unhandled_handler(void (*handler)(void *, const msv_selector *));

#define msv_set_error_handler(handler) ((void)(handler))
#define msv_invalidate(cls, selector) ((void)(cls), (void)(selector))

#ifdef __cplusplus
}
#else
#include "value_types.h"
#endif

#endif

/* Changing behaviour while the program runs. Once a change has returned, every send that it happens before sees it.
 * Whatever takes a class also takes msv_own_class(object).
 *
 * A lookup on a class searches its wrappers, newest first; its method; its lookup function; its mixins, newest first,
 * each in this same way; and then its parent. A class that would come up twice keeps only its last place. */
#ifndef MISSIVE_CHANGE_H
#define MISSIVE_CHANGE_H

#include "define.h"

/* Adds or replaces a method on that class only. Refuses a function whose Self is not the class or an ancestor. */
#define MSV_SET_METHOD(cls, selector, function) \
    MSV_USING(selector, msv_set_method(cls, MSV_SELECTOR_OF(selector), MSV_IMPLEMENTATION(selector, function)))

/* Removes the class's method, so that the inherited one shows again. Returns false if it has none. */
#define MSV_REMOVE_METHOD(cls, selector) msv_remove_method(cls, MSV_SELECTOR_OF(selector))

/* The same for one object and its clones. The own methods of a class are its class methods. */
#define MSV_SET_OWN_METHOD(object, selector, function) MSV_SET_METHOD(msv_own_class(object), selector, function)
#define MSV_REMOVE_OWN_METHOD(object, selector) MSV_REMOVE_METHOD(msv_own_class(object), selector)

/* The hidden class that holds an object's own methods, made on first use. It lives as long as the object. Its instances, its
 * subclasses and the classes that mix it in each hold a reference to the object. */
MSV_API msv_class *msv_own_class(void *object);

/* A method as a value. Once it has been set, the runtime owns the context, and calls destroy (if not NULL) when its class
 * or library goes, or once it has been replaced and no call is using it. That may be in msv_reclaim, or in any thread's
 * later change of a method or use of a lookup function. */
typedef struct {
    const msv_method *function;    /* NULL for no method */
    const msv_selector *signature; /* a selector with the function's types */
    void *context;
    void (*destroy)(void *context);
    struct msv_provenance {
        uint64_t owner;   /* the class that its super sends go on from */
        uint64_t heir;    /* the class that was asked, if that only inherited it */
        uint64_t context; /* the runtime's hold on the context, if that has a destructor */
    } saved;              /* serial numbers from msv_get_method, or zeros */
    msv_code gate;        /* from MSV_CLOSURE; with none, the context stays until its class or library goes */
} msv_implementation;

/* An MSV_FUNCTION, checked against the declared selector `like`. It fits any selector with the same types. */
#define MSV_IMPLEMENTATION(like, function) MSV_CLOSURE(like, function, NULL, NULL)
#define MSV_CLOSURE(like, function, context, destroy) MSV_USING(like, MSV_CLOSURE_(like, function, context, destroy))
MSV_API msv_implementation msv_implement(const msv_method *function, msv_declaration *like, void *context,
                                         void (*destroy)(void *context));

MSV_API bool msv_set_method(msv_class *cls, const msv_selector *selector, msv_implementation implementation);
MSV_API bool msv_remove_method(msv_class *cls, const msv_selector *selector);

/* The class's method or the one it inherits, without wrappers, for setting again later, elsewhere or under another
 * selector. Wherever it is set, it shares the context, and it is refused once that has been destroyed,
 * which for a replaced method only msv_reclaim does.
 * - An inherited method that is set back, while the class would still inherit it, just removes the class's own.
 * - Set anywhere else below the class that it came from, its super sends still go on from that class. */
MSV_API msv_implementation msv_get_method(msv_class *cls, const msv_selector *selector);

/* Destroys the contexts of replaced closures that no call is using, releases replaced prototypes, and unloads the closed
 * libraries that nothing can be in. It never waits: the rest is left for later. Any thread may call it at any time, even
 * inside a method. Closures are also reclaimed without it, a few dozen at a time. */
MSV_API void msv_reclaim(void);

/* A wrapper runs in front of the class's method, whatever that is or becomes, and calls it with MSV_SUPER. Wrappers
 * are undone in any order, or go with their class or object, after which msv_unwrap refuses the token. A refused
 * wrapper gives a token whose cls is NULL. */
typedef struct {
    msv_class *cls;
    uint64_t rank;
} msv_token;
#define MSV_WRAP(cls, selector, function) \
    MSV_USING(selector, msv_wrap(cls, MSV_SELECTOR_OF(selector), MSV_IMPLEMENTATION(selector, function)))
MSV_API msv_token msv_wrap(msv_class *cls, const msv_selector *selector, msv_implementation wrapper);
MSV_API bool msv_unwrap(msv_token token);

/* MSV_NEXT(like, arguments...) is MSV_SUPER for whichever selector the function is running for, which must have the
 * types of the declared selector `like`. With it, one function can wrap many selectors, or serve interned ones.
 * For dealloc and msv_cloned it does nothing, since each of those methods runs by itself. */
#define MSV_NEXT(...) MSV_NEXT_(MSV_HEAD(__VA_ARGS__), __VA_ARGS__)

/* MSV_OBSERVER(Self, name, getter, setter) { body } runs after each send of the setter to an observed object, with
 * self, old_value and new_value (both from the getter) and MSV_CONTEXT. MSV_OBSERVE gives a token for msv_unwrap.
 * An object that old_value points to or into lives until the body has run, even if the setter has released it.
 * An observer that is removed while the setter runs is not told. */
#define MSV_OBSERVER(Self, name, getter, setter)                                                                \
    static void msv_observer_##name(Self *self, const msv_method *msv_running, MSV_RESULT_OF(getter) old_value, \
                                    MSV_RESULT_OF(getter) new_value);                                           \
    MSV_FUNCTION(Self, void, observing_##name, MSV_PART(setter, argument1) value) {                             \
        if (msv_running->owner->object != self) { /* a clone of the observed object */                          \
            MSV_SUPER(setter, value);                                                                           \
            return;                                                                                             \
        }                                                                                                       \
        MSV_RESULT_OF(getter) old_value = MSV_SEND(self, getter);                                               \
        MSV_KEEP_TARGETS(old_value);                                                                            \
        MSV_SUPER(setter, value);                                                                               \
        MSV_RESULT_OF(getter) new_value = MSV_SEND(self, getter);                                               \
        if (__atomic_load_n(&msv_running->rank, __ATOMIC_RELAXED))                                              \
            msv_observer_##name(self, msv_running, old_value, new_value);                                       \
    }                                                                                                           \
    MSV_INLINE msv_token msv_observe_##name(Self *object, void *context) {                                      \
        return msv_wrap(msv_own_class(object), MSV_SELECTOR_OF(setter),                                         \
                        MSV_CLOSURE(setter, observing_##name, context, NULL));                                  \
    }                                                                                                           \
    static void msv_observer_##name(Self *self __attribute__((unused)),                                         \
                                    const msv_method *msv_running __attribute__((unused)),                      \
                                    MSV_RESULT_OF(getter) old_value __attribute__((unused)),                    \
                                    MSV_RESULT_OF(getter) new_value __attribute__((unused)))
#define MSV_OBSERVE(object, observer, context) msv_observe_##observer(object, context)

/* A class's msv_find method is its lookup function. It is asked for each selector that a lookup has not found by
 * the time it gets there, with no lock held, and passes by answering no function. A cacheable answer, or pass, stands
 * for all receivers of self's class until msv_invalidate or another change. */
typedef struct {
    msv_implementation implementation;
    bool cacheable;
} msv_answer;
MSV_SELECTOR_(1, msv_answer, msv_find, msv_find, const msv_selector *);

/* Forgets the answers cached for the class and all that inherit from it: for one selector, or for all if NULL. */
MSV_API void msv_invalidate(msv_class *cls, const msv_selector *selector);

/* A send that finds no method asks the receiver's msv_forward method for another receiver, or NULL. */
MSV_SELECTOR_(2, void *, msv_forward, msv_forward, const msv_selector *);

/* Makes a class at run time. The name is copied, a NULL parent is msv_object, and size 0 is the parent's. */
MSV_API msv_class *msv_class_create(const char *name, msv_class *parent, size_t instance_size);

/* The class loses its name at once, and is freed when its last instance has gone. Refuses one that another class,
 * not itself disposed of, inherits from or mixes in. */
MSV_API bool msv_class_dispose(msv_class *cls);

/* Refused unless the instances were made with the new parent's fields: the class that declared those must have been
 * an ancestor when cls was made. A struct that merely looks the same will not do. */
MSV_API bool msv_set_parent(msv_class *cls, msv_class *parent);

/* A mixin is a class that adds no public fields to its parent and has nothing final. It mixes its methods and class methods
 * into any kind of that parent, which then follows its changes. One with private fields must come before the first instance.
 * An object's own class mixes that object's whole order into any class that has its fields. */
MSV_API bool msv_add_mixin(msv_class *cls, msv_class *mixin);
MSV_API bool msv_remove_mixin(msv_class *cls, msv_class *mixin);

#include "detail/change.h"

#endif

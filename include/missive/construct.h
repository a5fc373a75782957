/* Construction: initialisers that take arguments, chain to the parent's and may fail; and a class's one-time initialiser.
 *     MSV_INIT_SELECTOR(init_button, const char *);
 *     MSV_INIT_METHOD(Button, init_button, const char *title) {
 *         return MSV_SUPER_INIT(init_widget, 80, 24) && (self->title = strdup(title));
 *     }
 *     Button *button = MSV_CREATE(Button, init_button, "OK"); */
#ifndef MISSIVE_CONSTRUCT_H
#define MISSIVE_CONSTRUCT_H

#include "object.h"

/* The classes whose initialisers have succeeded for an object. An initialiser may be given NULL, and then nothing is recorded. */
enum { MSV_SHALLOW_SUCCESSES = 8 };
typedef struct {
    void *object;
    size_t count;
    const msv_class *shallow[MSV_SHALLOW_SUCCESSES], **deep; /* the first few, and the rest */
} msv_construction;

/* MSV_INIT_SELECTOR(name, argument types...) is a selector that yields bool, and has an `msv_construction *` as one more
 * argument. A wrapper of it passes that on. */
#define MSV_INIT_SELECTOR(...) MSV_SELECTOR(bool, __VA_ARGS__, msv_construction *)

/* MSV_INIT_METHOD(Class, selector, parameters...) { body } yields whether it succeeded. If not, it first undoes its own work. */
#define MSV_INIT_METHOD(Class, ...)                                                                   \
    MSV_INIT_METHOD_(Class, MSV_JOIN(msv_body_of_, MSV_METHOD_NAME(Class, __VA_ARGS__)), __VA_ARGS__, \
                     msv_construction *msv_progress)

/* In such a body: runs an initialiser of the parent's or a mixin's, or another of the object's own, and yields its result. */
#define MSV_SUPER_INIT(...) MSV_SUPER(__VA_ARGS__, msv_progress)
#define MSV_SELF_INIT(...) MSV_SEND(self, __VA_ARGS__, msv_progress)

/* MSV_CREATE(Class, selector, arguments...) is an initialised instance with one reference, or NULL. */
#define MSV_CREATE(Class, ...) ((Class *)MSV_CONSTRUCT_(MSV_UNIQUE(msv_making_), MSV_NEW_BLANK(Class), __VA_ARGS__))

/* MSV_CONSTRUCT(object, selector, arguments...) takes over a new object, however it was made, or NULL. It yields the object if the
 * initialiser succeeds. Otherwise it yields NULL and ends the object, with the deallocs of only those classes that were initialised.
 * Any other reference that is left then is to a bare msv_object. */
#define MSV_CONSTRUCT(object, ...) \
    (MSV_CHECK_RECEIVER(object), MSV_CONSTRUCT_(MSV_UNIQUE(msv_making_), MSV_CHECKED_FRESH(object), __VA_ARGS__))

/* A class method that the runtime runs once, for the class that has it and not for its subclasses. It runs after those of the
 * class's parent and mixins, before the first instance of any kind of the class is made, and before the first send to one or to
 * such a class. Other threads wait for it, unless it is itself waiting for a class that they are initialising.
 * For a class that has or inherits a final method, it runs as the class is loaded. */
MSV_SELECTOR_(6, void, msv_initialise, msv_initialise);

#include "detail/construct.h"

#endif

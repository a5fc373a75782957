/* Automatic reference counting for locals, and strong fields. The pass removes retains and releases that cancel. */
#ifndef MISSIVE_AUTOMATIC_H
#define MISSIVE_AUTOMATIC_H

#include "value.h"

/* MSV_AUTO(Class, name, reference) declares a local that takes over a reference, which may be NULL, and releases it
 * when its scope is left in any way but longjmp. `name.object` is the `Class *`, borrowed. The local itself is no
 * pointer, so it cannot be returned or assigned by mistake; the plugin also warns of `return name.object`.
 * Nothing else may release its reference: move it out first.
 *     MSV_AUTO(Circle, made, MSV_NEW(Circle));
 *     MSV_AUTO(Shape, kept, msv_retain(borrowed));
 *     return MSV_MOVE(made.object); */
#define MSV_AUTO(Class, name, ...) \
    struct {                       \
        Class *object;             \
    } name __attribute__((cleanup(msv_release_local), unused)) = {MSV_CHECKED_REFERENCE(Class *, __VA_ARGS__)}

/* A strong place is a `name.object`, or any other pointer that owns its reference or is NULL. Each of these evaluates
 * it once, and none is atomic.
 * MSV_MOVE gives the place's reference to the caller, and leaves NULL.
 * MSV_ASSIGN retains the object, stores it, and only then releases the old one. MSV_ADOPT does so without retaining,
 * and so takes over a reference. */
#define MSV_MOVE(place)                                                                                  \
    (MSV_REQUIRE(__builtin_classify_type(*(__typeof__(place) *)0) == __builtin_classify_type((void *)0), \
                 "MSV_MOVE needs a pointer, such as local.object"),                                      \
     (__typeof__(place))msv_exchange(&(place), NULL))
#define MSV_ASSIGN(place, ...) MSV_ADOPT(place, msv_retain(MSV_CHECKED_REFERENCE(__typeof__(place), __VA_ARGS__)))
#define MSV_ADOPT(place, ...) msv_release(msv_exchange(&(place), MSV_CHECKED_REFERENCE(__typeof__(place), __VA_ARGS__)))

#include "detail/automatic.h"

#endif

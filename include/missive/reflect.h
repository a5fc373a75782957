/* Asking about objects, classes and selectors. Names live as long as what they name. */
#ifndef MISSIVE_REFLECT_H
#define MISSIVE_REFLECT_H

#include "define.h"

/* The receiver's class, never a hidden one: MSV_CLASS(msv_class) for a class, and NULL for NULL. */
MSV_API msv_class *msv_class_of(const void *receiver);

/* Whether the receiver's lookup order has this class or mixin in it. Either answer is cached like a method. */
MSV_API bool msv_is_kind_of(const void *receiver, const msv_class *cls);

/* The receiver as a `Class *`, or NULL if it is no kind of Class. */
#define MSV_CAST(Class, receiver) \
    (MSV_CHECK_RECEIVER(receiver), (Class *)msv_cast(MSV_CHECKED(receiver, true), MSV_CLASS(Class)))
MSV_API void *msv_cast(const void *receiver, const msv_class *cls);

MSV_API const char *msv_class_name(const msv_class *cls);
MSV_API msv_class *msv_class_parent(const msv_class *cls);
MSV_API size_t msv_class_instance_size(const msv_class *cls);

/* The newest public class of that name, or NULL. */
MSV_API msv_class *msv_class_named(const char *name);

/* Each stores up to `capacity` items and returns how many there are: the selectors of the methods that the class
 * itself has, in no set order; and the classes that a lookup on it searches, in order, with any own classes, prototypes'
 * own classes and class sides among them. */
MSV_API size_t msv_list_methods(msv_class *cls, const msv_selector **selectors, size_t capacity);
MSV_API size_t msv_list_order(msv_class *cls, msv_class **classes, size_t capacity);

MSV_API const char *msv_selector_name(const msv_selector *selector);

/* Whether a function for one selector fits the other. A lookup function asks this before it answers. */
MSV_API bool msv_same_types(const msv_selector *a, const msv_selector *b);

#include "detail/reflect.h"

#endif

/* Private fields: those that a class's users and subclasses never see, so that it can gain more without their being rebuilt.
 * They start zeroed, and lie before the object's header. So an instance that has any cannot be static, tagged or made by
 * msv_init.
 *     typedef struct { int width; } WidgetFields;
 *     MSV_DEFINE_PRIVATE(Widget, WidgetFields);
 *     MSV_METHOD(Widget, int, width) { return MSV_PRIVATE(Widget, self)->width; } */
#ifndef MISSIVE_PRIVATE_H
#define MISSIVE_PRIVATE_H

#include "define.h"

/* Gives a class or a mixin the fields of a struct, in one file of the library that defines it. Declare them in a header of
 * that library's own, if its other files use them. */
#define MSV_DECLARE_PRIVATE(Class, Fields) MSV_DECLARE_PRIVATE_(Class, Fields) struct msv_takes_the_semicolon
#define MSV_DEFINE_PRIVATE(Class, Fields) MSV_DECLARE_PRIVATE_(Class, Fields) MSV_DEFINE_PRIVATE_(, Class, Fields)

/* The same for a static class. The methods that use these fields are not inlined in other files. */
#define MSV_DEFINE_STATIC_PRIVATE(Class, Fields) \
    typedef Fields msv_fields_of_##Class;        \
    MSV_DEFINE_PRIVATE_(static, Class, Fields)

/* A pointer to the private fields that Class has in this object, which is a `Class *` and not NULL. */
#define MSV_PRIVATE(Class, object) \
    ((msv_fields_of_##Class *)msv_at_offset(MSV_EXACTLY(Class, object), msv_offset_of_##Class))

#include "detail/private.h"

#endif

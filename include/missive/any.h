/* Existentials: any value or object that conforms to a protocol, in 40 bytes. */
#ifndef MISSIVE_ANY_H
#define MISSIVE_ANY_H

#include "protocol.h"
#include "reflect.h"

/* An existential owns its content. A value of up to 24 bytes, aligned to at most 8, lies inside it; any other is on the
 * heap. Assignment moves it. A zeroed one is empty, and so is one that could not be made: the reason goes to the error
 * handler. Destroy it before unloading the library that it has its type or witnesses from. */
#define MSV_ANY(Protocol) MSV_JOIN(msv_any_, Protocol)
#define MSV_IS_EMPTY(any) (!MSV_TYPE_OF(any))
#define MSV_TYPE_OF(any) ((const msv_type *)(any)->held.type)

/* MSV_BOX(Protocol, Type, initialisers...) takes over a new value, and destroys it if memory runs out. */
#define MSV_BOX(Protocol, ...) MSV_BOX_(Protocol, __VA_ARGS__, )

/* One that holds a copy of a value; and one that retains an object, and is empty for NULL. */
#define MSV_BOX_COPY(Protocol, Type, pointer) \
    ((MSV_ANY(Protocol)){msv_hold_copy(MSV_TYPE(Type), MSV_POINTER_TO(Type, pointer)), MSV_VALUE_TABLE(Type, Protocol)})
#define MSV_BOX_OBJECT(Protocol, Class, object) \
    ((MSV_ANY(Protocol)){msv_hold_object(MSV_POINTER_TO(Class, object)), MSV_CLASS_TABLE(Class, Protocol)})

/* MSV_CALL(any, selector, arguments...) calls a witness. Calling on an empty existential aborts with a message. */
#define MSV_CALL(any, ...) MSV_WITH(any, MSV_CALL_, MSV_UNIQUE(msv_entry_), MSV_HEAD(__VA_ARGS__), __VA_ARGS__)

/* An independent copy, which shares an object. Destroying leaves the existential empty, so twice is harmless. */
#define MSV_COPY(any) MSV_WITH(any, MSV_COPY_, ~)
#define MSV_DESTROY(any) msv_drop(&(any)->held)

/* The content, borrowed, or NULL if it is of another type; for an object, if it is no kind of Class. */
#define MSV_AS(any, Type) ((Type *)msv_content_as(&(any)->held, MSV_TYPE(Type)))
#define MSV_AS_OBJECT(any, Class) MSV_CAST(Class, msv_held_object(&(any)->held))

/* A copy under a protocol that its own refines, checked at compile time. */
#define MSV_UPCAST(Protocol, any) MSV_WITH(any, MSV_UPCAST_, Protocol)

/* These look through the conformances of all loaded files, and take no lock once they are warm. A conversion gives a copy under
 * the other protocol, or an empty existential if the content does not conform. */
#define MSV_CONFORMS(any, Protocol) (MSV_WITNESSES_FOR(Protocol, &(any)->held) != NULL)
#define MSV_CONVERT(Protocol, any) MSV_WITH(&(any)->held, MSV_CONVERT_, MSV_UNIQUE(msv_to_), Protocol)
#define MSV_CONVERT_OBJECT(Protocol, object)                                                   \
    ((MSV_ANY(Protocol)){msv_hold_object(msv_if_conforming(object, &msv_protocol_##Protocol)), \
                         &MSV_TABLE(msv_object, Protocol)})

#include "detail/any.h"

#endif

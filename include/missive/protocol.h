/* Protocols: named sets of selectors, to which value types and classes conform. */
#ifndef MISSIVE_PROTOCOL_H
#define MISSIVE_PROTOCOL_H

#include "value.h"

/* MSV_PROTOCOL(Name, refined protocols...) declares the protocol of the 1 to 32 selectors in the macro Name_REQUIRES,
 * usually in a header. It may refine up to 4 others that share no selector: it then includes each one's whole list,
 * and inherits the default methods that they have so far.
 *     #define Solid_REQUIRES Drawable_REQUIRES, volume
 *     MSV_PROTOCOL(Solid, Drawable); */
#define MSV_PROTOCOL(...) MSV_PROTOCOL_(MSV_HEAD(__VA_ARGS__), __VA_ARGS__)

/* MSV_DEFAULT_METHOD(Protocol, type, selector, parameters...) { body } serves the types that conform with no such
 * method. The body is a generic function over the protocol (see generic.h), and has `MSV_T *self`. */
#define MSV_DEFAULT_METHOD(Protocol, Result, ...) \
    MSV_DEFAULT_METHOD_(Protocol, MSV_METHOD_NAME(Protocol, __VA_ARGS__), MSV_HEAD(__VA_ARGS__), Result, __VA_ARGS__)

/* Makes a value type's witness table from the methods and defaults above this line, in any file that sees the type.
 * The table is private to the file, so a header will do; questions at run time find it from anywhere. */
#define MSV_CONFORM(Type, Protocol) MSV_CONFORM_(static, Type, Protocol)

/* The same, with the methods and the table in one file, and a declaration for the others. */
#define MSV_DEFINE_CONFORMANCE(Type, Protocol) \
    MSV_DECLARE_CONFORMANCE(Type, Protocol);   \
    MSV_CONFORM_(, Type, Protocol)
#define MSV_DECLARE_CONFORMANCE(Type, Protocol)      \
    MSV_MARK(MSV_CONFORMING(value, Type, Protocol)); \
    MSV_API const MSV_TABLE_TYPE(Protocol) MSV_TABLE(Type, Protocol)

/* MSV_CONFORM_CLASS(Class, Protocol, ancestors...), in one file, checks that each selector has a default, or a method
 * above this line on the class or on one of up to 3 named ancestors. Defaults join the class as a mixin, and
 * give way to any inherited method. Its subclasses conform too. Its witnesses are sends, so they follow every change. */
#define MSV_CONFORM_CLASS(Class, ...) MSV_CONFORM_CLASS_(MSV_HEAD(__VA_ARGS__), Class MSV_TAIL(__VA_ARGS__))

/* For headers: promises that some file has the conformance, and that some file has these methods of the class.
 * The linker checks the promise, and so keeps that file even if it is in an archive or under --as-needed. */
#define MSV_DECLARE_CLASS_CONFORMANCE(Class, Protocol) MSV_REQUIRE_MARKER(MSV_CONFORMING(class, Class, Protocol))
#define MSV_DECLARE_METHODS(...) \
    MSV_EACH(MSV_MARK_METHOD, __VA_ARGS__) MSV_CHECK_LENGTH(" lists more than 12 methods", __VA_ARGS__)

/* Whether a loaded file makes the object's class, or one that it inherits from, conform to the protocol or to a
 * refinement of it. any.h asks the same of values. */
#define MSV_OBJECT_CONFORMS(object, Protocol) msv_object_conforms(object, &msv_protocol_##Protocol)

#include "detail/conformance.h"
#include "detail/defaults.h"
#include "detail/protocol.h"

#endif

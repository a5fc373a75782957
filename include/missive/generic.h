/* Generic functions: compiled once for any type T that conforms to a protocol, or for two, and copied by the pass for
 * the types that it sees them applied to. */
#ifndef MISSIVE_GENERIC_H
#define MISSIVE_GENERIC_H

#include "any.h"

/* MSV_GENERIC(Protocol, type, name, parameters...) is the head of an ordinary function, static or not, that takes T's
 * two tables as hidden arguments. It knows T only by pointers to MSV_T. For a class, T is a reference to an object. */
#define MSV_GENERIC(Protocol, Result, ...) \
    Result MSV_HEAD(__VA_ARGS__)(MSV_TABLE_PARAMETERS(t, Protocol) MSV_TAIL(__VA_ARGS__))
typedef struct msv_t MSV_T;

/* MSV_APPLY(Protocol, Type, function, arguments...) calls it with T as that value type. A `Type *` among the arguments
 * becomes an `MSV_T *`; a pointer to another type there is an error. Put a compound literal in parentheses. */
#define MSV_APPLY(Protocol, Type, ...)                \
    MSV_APPLY_(MSV_HEAD(__VA_ARGS__), MSV_TYPE(Type), \
               MSV_VALUE_TABLE(Type, Protocol) MSV_ERASE_ALL(Type, MSV_U, __VA_ARGS__))

/* The same with T as `Class *`, so that it takes arrays of references. */
#define MSV_APPLY_TO_OBJECTS(Protocol, Class, ...)          \
    MSV_APPLY_(MSV_HEAD(__VA_ARGS__), MSV_TYPE(msv_object), \
               MSV_CLASS_TABLE(Class, Protocol) MSV_ERASE_ALL(__typeof__(Class *), MSV_U, __VA_ARGS__))

/* MSV_OPEN(any, function, arguments...) calls it with T as the type of the content, and that as its first argument. */
#define MSV_OPEN(any, ...) MSV_WITH(any, MSV_OPEN_, MSV_HEAD(__VA_ARGS__), __VA_ARGS__)

/* The following are for use inside a generic function or a default method. */
#define MSV_T_TYPE ((const msv_type *)msv_t_type)
#define MSV_T_AT(array, index) ((MSV_T *)msv_element(msv_t_type, array, index))

/* MSV_T_CALL(pointer, selector, arguments...) calls a witness. MSV_T_RECEIVER gives what that sees as self, for passing
 * a second T to it: the pointer itself for a value, and the object for a reference. */
#define MSV_T_CALL(pointer, ...)                                                           \
    MSV_CALL_WITNESS(msv_t_witnesses->MSV_HEAD(__VA_ARGS__).code, MSV_T_RECEIVER(pointer), \
                     msv_t_witnesses->MSV_HEAD(__VA_ARGS__).site, __VA_ARGS__)
#define MSV_T_RECEIVER(pointer) msv_receiver_at(msv_t_type, pointer)

/* MSV_T_APPLY(Protocol, function, arguments...) calls a generic function over this protocol, or one that it refines,
 * with the same T. */
#define MSV_T_APPLY(Protocol, ...) \
    MSV_APPLY_(MSV_HEAD(__VA_ARGS__), msv_t_type, MSV_TABLE_AS(Protocol, msv_t_witnesses) MSV_TAIL(__VA_ARGS__))

/* Declares `MSV_T *name`, storage on the stack for one T until the end of the block. It starts and ends with none. */
#define MSV_T_LOCAL(name) MSV_LOCAL(MSV_T, name, msv_t_type->size, msv_t_type->alignment)

/* `to` must hold no value. A move leaves none in `from`, unless they are the same; a copy says whether it worked. */
#define MSV_T_MOVE(to, from) msv_move_bytes(MSV_NO_U(to), MSV_NO_U(from), msv_t_type->size)
#define MSV_T_COPY(to, from) msv_copy_value(msv_t_type, MSV_NO_U(to), MSV_NO_U(from))
#define MSV_T_DESTROY(pointer) msv_destroy_value(msv_t_type, MSV_NO_U(pointer))

/* An existential that holds a copy. */
#define MSV_T_BOX(Protocol, pointer) \
    ((MSV_ANY(Protocol)){msv_hold_copy(msv_t_type, MSV_NO_U(pointer)), MSV_TABLE_AS(Protocol, msv_t_witnesses)})

/* ---- Two type parameters ---- */

/* MSV_GENERIC2(T's protocol, U's protocol, type, name, parameters...) knows its second type by pointers to MSV_U. */
#define MSV_GENERIC2(OfT, OfU, Result, ...) \
    Result MSV_HEAD(__VA_ARGS__)(MSV_TABLE_PARAMETERS(t, OfT), MSV_TABLE_PARAMETERS(u, OfU) MSV_TAIL(__VA_ARGS__))
typedef struct msv_u MSV_U;

/* MSV_APPLY2(T, U, function, arguments...) calls it. Each type is one of the four forms below: a value type; references
 * to objects; or, inside a generic function, one of that function's own. Pointers among the arguments are converted as
 * by MSV_APPLY.
 *     MSV_APPLY2(MSV_FOR(Ordered, Key), MSV_FOR_OBJECTS(Drawable, Shape), sort_by, keys, shapes, count); */
#define MSV_APPLY2(T, U, ...)                          \
    MSV_APPLY_(MSV_HEAD(__VA_ARGS__), MSV_TABLES_OF T, \
               MSV_TABLES_OF U MSV_ERASE_ALL(MSV_HEAD T, MSV_HEAD U, __VA_ARGS__))
#define MSV_FOR(Protocol, Type) (Type, MSV_TYPE(Type), MSV_VALUE_TABLE, Type, Protocol)
#define MSV_FOR_OBJECTS(Protocol, Class) (__typeof__(Class *), MSV_TYPE(msv_object), MSV_CLASS_TABLE, Class, Protocol)
#define MSV_FOR_T(Protocol) (MSV_T, msv_t_type, MSV_TABLE_AS, Protocol, msv_t_witnesses)
#define MSV_FOR_U(Protocol) (MSV_U, msv_u_type, MSV_TABLE_AS, Protocol, msv_u_witnesses)

/* Each does for U what its namesake does for T. MSV_U_APPLY calls a function of one type parameter, with U as that. */
#define MSV_U_TYPE (&msv_u_type[0])
#define MSV_U_AT(array, index) ((MSV_U *)msv_element(MSV_U_TYPE, msv_u_as_t(array), index))
#define MSV_U_CALL(pointer, ...)                                                           \
    MSV_CALL_WITNESS(msv_u_witnesses->MSV_HEAD(__VA_ARGS__).code, MSV_U_RECEIVER(pointer), \
                     msv_u_witnesses->MSV_HEAD(__VA_ARGS__).site, __VA_ARGS__)
#define MSV_U_RECEIVER(pointer) msv_receiver_at(MSV_U_TYPE, msv_u_as_t(pointer))
#define MSV_U_APPLY(Protocol, ...)                \
    MSV_APPLY_(MSV_HEAD(__VA_ARGS__), msv_u_type, \
               MSV_TABLE_AS(Protocol, msv_u_witnesses) MSV_ERASE_ALL(MSV_U, MSV_T, __VA_ARGS__))
#define MSV_U_LOCAL(name) MSV_LOCAL(MSV_U, name, msv_u_type->size, msv_u_type->alignment)
#define MSV_U_MOVE(to, from) msv_move_bytes(MSV_NO_T(to), MSV_NO_T(from), msv_u_type->size)
#define MSV_U_COPY(to, from) msv_copy_value(MSV_U_TYPE, MSV_NO_T(to), MSV_NO_T(from))
#define MSV_U_DESTROY(pointer) msv_destroy_value(MSV_U_TYPE, MSV_NO_T(pointer))
#define MSV_U_BOX(Protocol, pointer) \
    ((MSV_ANY(Protocol)){msv_hold_copy(msv_u_type, MSV_NO_T(pointer)), MSV_TABLE_AS(Protocol, msv_u_witnesses)})

/* ---- Structs that hold a T or a U inline ---- */

/* MSV_GENERIC_STRUCT(Name) declares the struct of the 1 to 32 fields in the macro Name_FIELDS. Generic functions know it
 * by pointers to Name. For any T and U, it is laid out as the C struct with those types would be.
 *     #define Pair_FIELDS (MSV_T, first), (char, mark), (MSV_T, second)
 *     MSV_GENERIC_STRUCT(Pair); */
#define MSV_GENERIC_STRUCT(Name) MSV_GENERIC_STRUCT_(Name, Name##_FIELDS)

/* MSV_STRUCT_OF(Name, T) or MSV_STRUCT_OF(Name, T, U) is that C struct, for a typedef. */
#define MSV_STRUCT_OF(Name, ...) MSV_STRUCT_OF_(Name, __VA_ARGS__, MSV_U, ~)

/* Only as an argument of MSV_APPLY or its kin: a pointer to that struct of the types given there, or to any with the
 * same fields, as a `Name *`. */
#define MSV_AS_STRUCT(Name, pointer) (MSV_AS_STRUCT_IS_FOR_MSV_APPLY)(Name, pointer)

/* The following are for use inside a generic function, whose T and U are the struct's. A field is given by its address.
 * The rest are as for a T. They copy and destroy each T and U, and treat any other field as plain bytes. */
#define MSV_STRUCT_FIELD(Name, pointer, field)                                                \
    ((MSV_POINTER_LIKE(pointer, __typeof__(*((msv_layout_##Name *)0)->field.typed)))msv_past( \
        MSV_STRUCT_POINTER(Name, pointer), MSV_LAYOUT(Name).field.offset))
#define MSV_STRUCT_SIZE(Name) (MSV_LAYOUT(Name).msv_whole.size)
#define MSV_STRUCT_ALIGNMENT(Name) (MSV_LAYOUT(Name).msv_whole.alignment)
#define MSV_STRUCT_AT(Name, array, index) \
    ((Name *)msv_past(MSV_STRUCT_POINTER(Name, array), (index) * (ptrdiff_t)MSV_STRUCT_SIZE(Name)))
#define MSV_STRUCT_LOCAL(Name, name) MSV_LOCAL(Name, name, MSV_STRUCT_SIZE(Name), MSV_STRUCT_ALIGNMENT(Name))
#define MSV_STRUCT_MOVE(Name, to, from) \
    msv_move_bytes(MSV_STRUCT_POINTER(Name, to), MSV_STRUCT_POINTER(Name, from), MSV_STRUCT_SIZE(Name))
#define MSV_STRUCT_COPY(Name, to, from) \
    msv_copy_struct_##Name(MSV_TYPES_FOR(Name), MSV_STRUCT_POINTER(Name, to), MSV_STRUCT_POINTER(Name, from))
#define MSV_STRUCT_DESTROY(Name, pointer) \
    msv_destroy_struct_##Name(MSV_TYPES_FOR(Name), MSV_STRUCT_POINTER(Name, pointer), SIZE_MAX)

#include "detail/generic.h"
#include "detail/generic_struct.h"

#endif

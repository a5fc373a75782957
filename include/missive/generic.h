/* Generic functions: compiled once for any type T that conforms to a protocol, and copied by the pass for each type
 * that it sees them applied to. */
#ifndef MISSIVE_GENERIC_H
#define MISSIVE_GENERIC_H

#include "any.h"

/* MSV_GENERIC(Protocol, type, name, parameters...) is the head of an ordinary function, static or not, that takes T's
 * two tables as hidden arguments. It knows T only by pointers to MSV_T. For a class, T is a reference to an object. */
#define MSV_GENERIC(Protocol, Result, ...)                                       \
    Result MSV_HEAD(__VA_ARGS__)(const msv_type *msv_t_type MSV_TABLE_PARAMETER, \
                                 const MSV_TABLE_TYPE(Protocol) *                \
                                     msv_t_witnesses MSV_TABLE_PARAMETER MSV_TAIL(__VA_ARGS__))
typedef struct msv_t MSV_T;

/* MSV_APPLY(Protocol, Type, function, arguments...) calls it with T as that value type. A `Type *` among the arguments
 * becomes an `MSV_T *`; a pointer to another type there is an error. Put a compound literal in parentheses. */
#define MSV_APPLY(Protocol, Type, ...) \
    MSV_APPLY_(MSV_HEAD(__VA_ARGS__), MSV_TYPE(Type), MSV_VALUE_TABLE(Type, Protocol) MSV_ERASE_ALL(Type, __VA_ARGS__))

/* The same with T as `Class *`, so that it takes arrays of references. */
#define MSV_APPLY_TO_OBJECTS(Protocol, Class, ...)          \
    MSV_APPLY_(MSV_HEAD(__VA_ARGS__), MSV_TYPE(msv_object), \
               MSV_CLASS_TABLE(Class, Protocol) MSV_ERASE_ALL(__typeof__(Class *), __VA_ARGS__))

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
#define MSV_T_LOCAL(name)                                                                          \
    unsigned char msv_small_##name[MSV_SMALL_LOCAL] __attribute__((aligned(MSV_SMALL_ALIGNMENT))), \
        msv_large_##name[msv_is_small(msv_t_type) ? 1 : msv_t_type->size + msv_t_type->alignment]; \
    MSV_T *const name = msv_local(msv_t_type, msv_small_##name, msv_large_##name)

/* `to` must hold no value. A move leaves none in `from`, unless they are the same; a copy says whether it worked. */
#define MSV_T_MOVE(to, from) msv_move_value(msv_t_type, to, from)
#define MSV_T_COPY(to, from) msv_copy_value(msv_t_type, to, from)
#define MSV_T_DESTROY(pointer) msv_destroy_value(msv_t_type, pointer)

/* An existential that holds a copy. */
#define MSV_T_BOX(Protocol, pointer) \
    ((MSV_ANY(Protocol)){msv_hold_copy(msv_t_type, pointer), MSV_TABLE_AS(Protocol, msv_t_witnesses)})

#include "detail/generic.h"

#endif

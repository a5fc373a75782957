/* How existentials hold their content, for any.h. */
#ifndef MISSIVE_DETAIL_ANY_H
#define MISSIVE_DETAIL_ANY_H

/* The buffer is declared as bytes and used as other types. LLVM allows for that; gcc must be told. */
#ifdef __clang__
#define MSV_UNTYPED
#define MSV_FORGET_TYPE(pointer)
#else
#define MSV_UNTYPED __attribute__((may_alias))
#define MSV_FORGET_TYPE(pointer) __asm__("" : "+r"(pointer) : : "memory")
#endif

typedef struct MSV_UNTYPED {
    unsigned char buffer[MSV_INLINE_SIZE];
    const msv_type *type; /* NULL if it is empty */
} msv_held;
#define MSV_DEFINE_ANY(Protocol)                    \
    typedef struct MSV_UNTYPED {                    \
        msv_held held;                              \
        const MSV_TABLE_TYPE(Protocol) * witnesses; \
    } MSV_ANY(Protocol)

MSV_API void *msv_move_to_heap(const msv_type *type, void *value);
MSV_API msv_held msv_hold_copy(const msv_type *type, const void *value);
MSV_API void msv_drop_content(const msv_type *type, void *content);
MSV_API void msv_empty_call(const char *name) __attribute__((cold, noreturn));

/* Whoever is given this address touches only the buffer. The pass relies on that to keep the tables in sight. */
MSV_INLINE void *msv_buffer(const msv_held *held) {
    const void *buffer = held->buffer;
    MSV_FORGET_TYPE(buffer);
    return msv_without_const(buffer);
}

/* The address of the value or of the reference; and with MSV_TYPE_REFERENCE among `indirect`, the receiver. */
MSV_INLINE void *msv_content(const msv_held *held, size_t indirect) {
    return held->type->flags & indirect ? msv_load_pointer(held->buffer) : msv_buffer(held);
}
MSV_INLINE void msv_require_content(const msv_held *held, const char *name) {
    if (__builtin_expect(!held->type, 0))
        msv_empty_call(name);
}
MSV_INLINE void *msv_content_as(const msv_held *held, const msv_type *type) {
    return held->type && msv_same_type(held->type, type) ? msv_content(held, MSV_TYPE_ON_HEAP) : NULL;
}
MSV_INLINE void *msv_held_object(const msv_held *held) {
    return held->type && held->type->flags & MSV_TYPE_REFERENCE ? msv_load_pointer(held->buffer) : NULL;
}

MSV_INLINE msv_held msv_hold_bytes(const msv_type *type, const void *bytes, size_t size) {
    msv_held held = {{0}, type};
    __builtin_memcpy(held.buffer, bytes, size);
    return held;
}
MSV_INLINE msv_held msv_hold_pointer(const msv_type *type, const void *pointer) {
    return msv_hold_bytes(pointer ? type : NULL, &pointer, sizeof pointer);
}
MSV_INLINE msv_held msv_hold_object(const void *object) {
    return msv_hold_pointer(MSV_TYPE(msv_object), msv_retain(object));
}
MSV_INLINE msv_held msv_hold(const msv_type *type, void *value, size_t size) {
    if (type->flags & MSV_TYPE_ON_HEAP)
        return msv_hold_pointer(type, msv_move_to_heap(type, value));
    return msv_hold_bytes(type, value, size < MSV_INLINE_SIZE ? size : (size_t)MSV_INLINE_SIZE);
}
MSV_INLINE msv_held msv_copy_held(const msv_held *held) {
    if (!held->type || __builtin_expect(!held->type->flags, 1))
        return *held;
    return msv_hold_copy(held->type, msv_content(held, MSV_TYPE_ON_HEAP));
}

/* The existential is emptied first, since the content's destructor may reach it, or free it. */
MSV_INLINE void msv_drop(msv_held *held) {
    const msv_type *type = held->type;
    held->type = NULL;
    if (type && __builtin_expect(type->flags != 0, 0)) {
        msv_held old = msv_hold_bytes(type, held->buffer, MSV_INLINE_SIZE);
        msv_drop_content(type, msv_content(&old, MSV_TYPE_ON_HEAP));
    }
}

MSV_INLINE const void *msv_if_conforming(const void *object, const msv_protocol *protocol) {
    return msv_object_conforms(object, protocol) ? object : NULL;
}
MSV_INLINE const void *msv_witnesses_for(const msv_held *held, const msv_protocol *protocol, const void *for_objects) {
    if (msv_held_object(held))
        return msv_object_conforms(msv_held_object(held), protocol) ? for_objects : NULL;
    return held->type ? msv_find_witnesses(held->type, protocol) : NULL;
}
#define MSV_WITNESSES_FOR(Protocol, held) \
    msv_witnesses_for(held, &MSV_JOIN(msv_protocol_, Protocol), &MSV_TABLE(msv_object, Protocol))

/* Evaluates a pointer once, for the statements f(its name, rest...). */
#define MSV_WITH(pointer, f, ...) MSV_WITH_(MSV_UNIQUE(msv_with_), pointer, f, __VA_ARGS__)
#define MSV_WITH_(name, pointer, f, ...) \
    __extension__({                      \
        MSV_INFERRED name = (pointer);   \
        f(name, __VA_ARGS__);            \
    })

#define MSV_BOX_(Protocol, Type, ...)                                                               \
    __extension__((MSV_ANY(Protocol)){msv_hold(MSV_TYPE(Type), &(Type){__VA_ARGS__}, sizeof(Type)), \
                                      MSV_VALUE_TABLE(Type, Protocol)})
#define MSV_CALL_(any, witness, selector, ...)                                                                     \
    msv_require_content(&any->held, #selector);                                                                    \
    MSV_INFERRED witness = &any->witnesses->selector;                                                              \
    MSV_CALL_WITNESS(witness->code, msv_content(&any->held, MSV_TYPE_ON_HEAP | MSV_TYPE_REFERENCE), witness->site, \
                     __VA_ARGS__)
#define MSV_COPY_(any, unused) \
    (__typeof__(*any)) { msv_copy_held(&any->held), any->witnesses }
#define MSV_UPCAST_(any, Protocol) \
    (MSV_ANY(Protocol)) { msv_copy_held(&any->held), any->held.type ? MSV_TABLE_AS(Protocol, any->witnesses) : NULL }
#define MSV_CONVERT_(from, to, Protocol)                                     \
    MSV_ANY(Protocol) to = {{{0}, NULL}, MSV_WITNESSES_FOR(Protocol, from)}; \
    if (to.witnesses)                                                        \
        to.held = msv_copy_held(from);                                       \
    to

#endif

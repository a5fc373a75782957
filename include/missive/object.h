/* The life of an object, and what every object has. */
#ifndef MISSIVE_OBJECT_H
#define MISSIVE_OBJECT_H

#include "define.h"

/* MSV_NEW(Class, designated initialisers...) is a zeroed instance with one reference, or NULL if memory runs out. */
#define MSV_NEW(...) MSV_NEW_(MSV_UNIQUE(msv_new_), __VA_ARGS__, )
MSV_API void *msv_new(msv_class *cls);

/* An instance followed by zeroed bytes, for a flexible array member or msv_trailing_bytes. */
MSV_API void *msv_new_with_bytes(msv_class *cls, size_t extra);
MSV_API void *msv_trailing_bytes(void *object);

/* Makes an object with one reference in the caller's storage, on the stack or inside something else. It sets only
 * the header. The last release runs dealloc and frees nothing. Storage that the optimiser can see to be too small for
 * the class stops the program. */
MSV_API void *msv_init(void *storage, msv_class *cls);

/* The msv_object at the start of a static object, which lives for good. */
#define MSV_STATIC_HEADER(Class) MSV_HEADER(MSV_CLASS(Class), MSV_COUNT_IMMORTAL)

/* Both ignore NULL, tagged values and classes. An object that reaches 400 million references lives for good. */
MSV_API void *msv_retain(const void *object) __attribute__((nothrow));
MSV_API void msv_release(const void *object);

/* At the last release, every dealloc method in the lookup order runs, most derived first. It may retain self only
 * if it releases it again. */
MSV_SELECTOR_(0, void, dealloc, dealloc);

/* A clone is a copy of the prototype's fields that delegates to its own methods, present and future, and holds a
 * reference to it. Every msv_cloned method then runs on the copy, to retain or duplicate what its class's dealloc
 * releases. Cloning is refused if a class has a dealloc and no msv_cloned, unless the object is a bare header. */
MSV_API void *msv_clone(void *prototype);
MSV_SELECTOR_(3, void, msv_cloned, msv_cloned);

/* The object that this one delegates to, borrowed, or NULL. A new prototype must be of the same class. A replaced one
 * is released as a replaced context is destroyed. */
MSV_API void *msv_prototype(const void *object);
MSV_API bool msv_set_prototype(void *object, void *prototype);

/* The object's recursive mutex, which lives in its header. Unlocking is refused unless this thread holds it. */
MSV_API bool msv_lock(const void *object);
MSV_API bool msv_unlock(const void *object);

/* A declaration that holds the lock until its scope is left in any way but longjmp. */
#define MSV_LOCK_SCOPE(object) \
    const void *MSV_UNIQUE(msv_locked_) __attribute__((cleanup(msv_unlock_scope), unused)) = msv_lock_scope(object)

/* A weak reference starts zeroed and may be moved but not copied. Store NULL in it before its storage goes. A load
 * gives a new reference to the target, or NULL once the target's last release has begun. */
typedef struct {
    struct msv_weak_cell *cell;
} msv_weak;
MSV_API bool msv_weak_store(msv_weak *weak, void *object);
MSV_API void *msv_weak_load(const msv_weak *weak);

/* A tagged value is a receiver that holds a tag from 0 to 7 and a signed 60-bit payload in place of an address.
 * Each tag is given a class, once, that has no fields. Its methods read msv_payload(self) and never *self.
 * msv_tagged refuses a tag or a payload that does not fit. */
enum { MSV_TAGS = 8, MSV_PAYLOAD_BITS = 60 };
MSV_API bool msv_set_tag_class(unsigned tag, msv_class *cls);
MSV_INLINE void *msv_tagged(unsigned tag, int64_t payload);
MSV_INLINE bool msv_is_tagged(const void *receiver) { return (intptr_t)receiver < 0; }
MSV_INLINE unsigned msv_tag(const void *tagged) { return (uintptr_t)tagged >> MSV_PAYLOAD_BITS & (MSV_TAGS - 1); }
MSV_INLINE int64_t msv_payload(const void *tagged) {
    return (int64_t)((uintptr_t)tagged << (64 - MSV_PAYLOAD_BITS)) >> (64 - MSV_PAYLOAD_BITS);
}

/* ---- The rest is how these are made. ---- */

MSV_API void *msv_refuse_tagged(unsigned tag, int64_t payload) __attribute__((cold));
MSV_INLINE void *msv_tagged(unsigned tag, int64_t payload) {
    uint64_t payload_mask = ~(~0ULL << MSV_PAYLOAD_BITS);
    void *tagged = (void *)((uint64_t)(MSV_TAGS | tag) << MSV_PAYLOAD_BITS | ((uint64_t)payload & payload_mask));
    bool fits = tag < MSV_TAGS && msv_payload(tagged) == payload;
    return __builtin_expect(fits, 1) ? tagged : msv_refuse_tagged(tag, payload);
}

/* Where it is inlined, msv_init learns the size of its storage. */
MSV_API void *msv_init_within(void *storage, size_t room, msv_class *cls);
#ifndef MSV_NO_REGISTRATION
extern inline __attribute__((gnu_inline, always_inline)) void *msv_init(void *storage, msv_class *cls) {
    return msv_init_within(storage, __builtin_object_size(storage, 0), cls);
}
#endif

MSV_INLINE const void *msv_lock_scope(const void *object) { return msv_lock(object) ? object : NULL; }
MSV_INLINE void msv_unlock_scope(const void **locked) {
    if (*locked)
        msv_unlock(*locked);
}

/* Storage for an instance, and the step that makes it one. The storage is not zeroed. `size` is the struct's as this
 * file sees it: if that is not the class's, the program stops. */
MSV_API void *msv_allocate(size_t size, const msv_class *cls) __attribute__((malloc));
MSV_INLINE void *msv_adopt(void *storage, msv_class *cls) {
    msv_object header = MSV_HEADER(cls, MSV_COUNT_ONE | MSV_COUNT_HEAP);
    return __builtin_memcpy(storage, &header, sizeof header);
}

// clang-format off
#ifdef __cplusplus
struct msv_instance_of { const msv_class *cls; };
extern "C++" {
inline void *operator new(size_t size, msv_instance_of wanted) noexcept {
    void *storage = msv_allocate(size, wanted.cls);
    return storage ? __builtin_memset(storage, 0, size) : storage;
}
inline void operator delete(void *storage, msv_instance_of) noexcept { __builtin_free(storage); } /* after a throw */
}

#define MSV_NEW_(fresh, Class, ...)                                                  \
    __extension__({                                                                  \
        _Pragma("GCC diagnostic push")                                               \
        _Pragma("GCC diagnostic ignored \"-Wmissing-field-initializers\"")           \
        Class *fresh = ::new (msv_instance_of{MSV_CLASS(Class)}) Class{__VA_ARGS__}; \
        _Pragma("GCC diagnostic pop")                                                \
        if (fresh)                                                                   \
            msv_adopt(fresh, MSV_CLASS(Class));                                      \
        fresh;                                                                       \
    })
#else
/* With no initialisers, the storage is just zeroed. Otherwise the struct is made as a literal, on the stack, and copied.
 * The way not taken must still compile, and unoptimised gcc gives even its literal room, so it gets a small type. */
#define MSV_NEW_(fresh, Class, ...)                                                                             \
    __extension__((Class *)MSV_IF_INITIALISED(#__VA_ARGS__,                                                     \
        MSV_NEW_FROM(fresh, Class, __typeof__(MSV_IF_INITIALISED(#__VA_ARGS__, *(Class *)0, *(msv_object *)0)), \
                     __VA_ARGS__),                                                                              \
        msv_new_zeroed(MSV_CLASS(Class), sizeof(Class))))
#define MSV_IF_INITIALISED(text, yes, no) __builtin_choose_expr(sizeof(text) > 1, yes, no)
#define MSV_NEW_COPY(Class, Fields, ...) msv_new_copy(MSV_CLASS(Class), &(Fields){__VA_ARGS__}, sizeof(Fields))

#ifdef __clang__
/* A large literal would overflow the stack. clang builds one in place if it is cast to a union and assigned, and lets
 * an object be assigned as the element of an array. */
#define MSV_NEW_FROM(fresh, Class, Fields, ...)                                                               \
    __builtin_choose_expr(sizeof(Fields) > 4096,                                                              \
        ({                                                                                                    \
            union { struct { Fields fields[1]; } box; } *fresh = msv_allocate(sizeof(Fields), MSV_CLASS(Class)); \
            if (fresh)                                                                                        \
                *fresh = (__typeof__(*fresh))(__typeof__(fresh->box)){{{__VA_ARGS__}}};                       \
            fresh ? msv_adopt(fresh, MSV_CLASS(Class)) : NULL;                                                \
        }),                                                                                                   \
        MSV_NEW_COPY(Class, Fields, __VA_ARGS__))
#else
/* gcc builds a literal in place only when it is assigned, which no object can be. */
#define MSV_NEW_FROM(fresh, Class, Fields, ...)                                                            \
    (MSV_REQUIRE(sizeof(Fields) <= 1 << 20,                                                                \
                 "gcc would build this " #Class " of over 1 MB on the stack: use MSV_NEW(" #Class "), then set its fields"), \
     MSV_NEW_COPY(Class, Fields, __VA_ARGS__))
#endif
// clang-format on

MSV_INLINE void *msv_new_zeroed(msv_class *cls, size_t size) {
    void *storage = msv_allocate(size, cls);
    return storage ? msv_adopt(__builtin_memset(storage, 0, size), cls) : NULL;
}
MSV_INLINE void *msv_new_copy(msv_class *cls, const void *fields, size_t size) {
    void *storage = msv_allocate(size, cls);
    return storage ? msv_adopt(__builtin_memcpy(storage, fields, size), cls) : NULL;
}
#endif

#endif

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
 * the class stops the program. A class with private fields is refused. */
MSV_API void *msv_init(void *storage, msv_class *cls);

/* The msv_object at the start of a static object, which lives for good. */
#define MSV_STATIC_HEADER(Class) MSV_HEADER(MSV_CLASS(Class), MSV_COUNT_IMMORTAL)

/* Both ignore NULL, tagged values and classes. An object that reaches 200 million references lives for good. */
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

/* The object that this one delegates to, borrowed, or NULL. A new prototype may be of any class whose fields the
 * object has. The object keeps its class, and searches the prototype's order first. A replaced one is released as a replaced
 * context is destroyed. */
MSV_API void *msv_prototype(const void *object);
MSV_API bool msv_set_prototype(void *object, void *prototype);

/* The object's recursive mutex, which lives in its header. Unlocking is refused unless this thread holds it. */
MSV_API bool msv_lock(const void *object);
MSV_API bool msv_unlock(const void *object);

/* A declaration that holds the lock until its scope is left in any way but longjmp. */
#define MSV_LOCK_SCOPE(object) \
    const void *MSV_UNIQUE(msv_locked_) __attribute__((cleanup(msv_unlock_scope), unused)) = msv_lock_scope(object)

/* A weak reference starts zeroed and owns nothing, so it may be copied or just dropped. A load gives a new reference to the
 * target, or NULL once the target's last release has begun. */
typedef struct {
    void *handle;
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

#include "detail/new.h"
#include "detail/object.h"

#endif

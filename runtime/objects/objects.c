/* Making objects. lifetimes.c has the rest of their lives. */
#include "objects.h"

__attribute__((noinline)) static void *allocate_slowly(size_t size, const msv_class *cls) {
    if (size != cls->instance_size)
        msv_fatal(MSV_OTHER_STRUCT, "a use of MSV_NEW", cls->name, size, cls->instance_size);
    return msv_aligned(size, cls->instance_alignment);
}

void *msv_allocate(size_t size, const msv_class *cls) {
    bool is_ordinary = size == cls->instance_size && cls->instance_alignment <= MSV_MALLOC_ALIGNMENT;
    return LIKELY(is_ordinary) ? malloc(size) : allocate_slowly(size, cls);
}

static bool has_instances(const msv_class *cls) {
    if (LIKELY(cls && !(cls->flags & (MSV_CLASS_OWN | MSV_CLASS_META))))
        return true;
    return cls ? msv_report("cannot make another instance of %s %s", msv_describe(cls), cls->name)
               : msv_report("cannot make an instance of a NULL class");
}

/* A small object needs no call: its stores may overlap each other and the header, which is written next. */
static inline void zero_fields(void *object, size_t size) {
    enum { HEADER = sizeof(msv_object), SMALL = 4 * HEADER };
    char *fields = (char *)object + HEADER, *end = (char *)object + size;
    if (size <= 2 * (size_t)HEADER) {
        memset(end - HEADER, 0, HEADER);
    } else if (size <= SMALL) {
        memset(fields, 0, HEADER);
        memset(end - SMALL / 2, 0, SMALL / 2);
    } else {
        memset(fields, 0, size - HEADER);
    }
}

/* Gives the isa for a new instance. */
static inline msv_class *hold_for_instance(msv_class *cls) {
    if (LIKELY(!(cls->flags & (MSV_CLASS_ALLOCATED | MSV_CLASS_RELOADABLE))))
        return cls;
    if (cls->flags & MSV_CLASS_RELOADABLE)
        return msv_hold_stand_in(cls);
    msv_hold_class(cls);
    return cls;
}

__attribute__((always_inline)) static inline void *make(msv_class *cls, size_t extra) {
    size_t size;
    if (!has_instances(cls) || __builtin_add_overflow(cls->instance_size, extra, &size))
        return NULL;
    msv_object *object = msv_aligned(size, cls->instance_alignment);
    if (!object)
        return NULL;
    zero_fields(object, size);
    cls = hold_for_instance(cls);
    if (extra && UNLIKELY(!RELAXED(cls->trailing_bytes)))
        __atomic_store_n(&cls->trailing_bytes, true, __ATOMIC_RELAXED);
    msv_object header = MSV_HEADER(cls, MSV_COUNT_ONE | MSV_COUNT_HEAP);
    return memcpy(object, &header, sizeof header);
}

void *msv_new(msv_class *cls) { return make(cls, 0); }
void *msv_new_with_bytes(msv_class *cls, size_t extra) { return make(cls, extra); }

void *msv_trailing_bytes(void *object) {
    return MSV_IS_POINTER(object) ? (char *)object + msv_isa(object)->instance_size : NULL;
}

void *msv_init_within(void *storage, size_t room, msv_class *cls) {
    if (!storage || !has_instances(cls))
        return NULL;
    if (UNLIKELY(room < cls->instance_size))
        msv_fatal("msv_init was given %zu bytes, but an instance of %s has %zu", room, cls->name, cls->instance_size);
    msv_object header = MSV_HEADER(hold_for_instance(cls), MSV_COUNT_ONE);
    return memcpy(storage, &header, sizeof header);
}

void *msv_init(void *storage, msv_class *cls) { return msv_init_within(storage, SIZE_MAX, cls); }

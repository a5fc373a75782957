/* Making objects. lifetimes.c has the rest of their lives. */
#include "objects.h"

static inline void check_size(size_t size, const msv_class *cls) {
    if (UNLIKELY(size != cls->instance_size))
        msv_fatal(MSV_OTHER_STRUCT, "a use of MSV_NEW", cls->name, size, cls->instance_size);
}

void *msv_plain_storage(size_t size, const msv_class *cls) {
    check_size(size, cls);
    return malloc(size);
}

/* MSV_STORAGE_UNKNOWN, if the class can have no instance. */
static inline uint8_t storage_of(msv_class *cls) {
    uint8_t storage = LIKELY(cls) ? ACQUIRE(cls->storage) : MSV_STORAGE_UNKNOWN;
    if (LIKELY(storage != MSV_STORAGE_UNKNOWN)) {
        msv_announce_acquire(&cls->storage);
        return storage & MSV_STORAGE_KIND;
    }
    if (cls && !(cls->flags & MSV_CLASS_META))
        return msv_choose_storage(cls) & MSV_STORAGE_KIND;
    if (cls)
        msv_report("cannot make another instance of %s %s", msv_describe(cls), cls->name);
    else
        msv_report("cannot make an instance of a NULL class");
    return MSV_STORAGE_UNKNOWN;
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

/* An instance of an own class holds a reference to that class's object. */
__attribute__((noinline)) static msv_class *hold_prototype(msv_class *cls) {
    msv_retain(cls->object);
    if (UNLIKELY(cls->flags & MSV_CLASS_WATCHED)) {
        msv_enter();
        msv_count_clone(cls, 1);
        msv_leave();
    }
    return cls;
}

/* Gives the isa for a new instance. */
static inline msv_class *hold_for_instance(msv_class *cls) {
    if (LIKELY(!(cls->flags & (MSV_CLASS_ALLOCATED | MSV_CLASS_RELOADABLE | MSV_CLASS_OWN))))
        return cls;
    if (cls->flags & MSV_CLASS_RELOADABLE)
        return msv_hold_stand_in(cls);
    if (cls->flags & MSV_CLASS_OWN)
        return hold_prototype(cls);
    msv_hold_class(cls);
    return cls;
}

static inline void fill_private_fields(msv_object *object, size_t depth, const msv_object *original) {
    if (original)
        memcpy((char *)object - depth, (const char *)original - depth, depth - sizeof(msv_preamble));
    else
        memset((char *)object - depth, 0, depth - sizeof(msv_preamble));
}

__attribute__((noinline)) void *msv_make(msv_class *cls, size_t size, const msv_object *original) {
    uint8_t storage = storage_of(cls);
    if (UNLIKELY(storage == MSV_STORAGE_UNKNOWN))
        return NULL;
    bool has_preamble = storage == MSV_STORAGE_PREAMBLE || storage == MSV_STORAGE_ALLOCATOR;
    msv_object *object = has_preamble ? msv_take_block(cls, storage, size) : msv_aligned(size, cls->instance_alignment);
    if (!object)
        return NULL;
    if (has_preamble && msv_private_depth(cls))
        fill_private_fields(object, msv_private_depth(cls), original);
    if (original)
        memcpy(object + 1, original + 1, size - sizeof *object);
    else
        zero_fields(object, size);
    uint32_t count = MSV_COUNT_ONE | MSV_COUNT_HEAP | (has_preamble ? MSV_COUNT_PREAMBLE : 0);
    return msv_set_header(object, hold_for_instance(cls), count);
}

void *msv_new_of_size(msv_class *cls, size_t size) {
    check_size(size, cls);
    size_t storage = ACQUIRE(cls->storage), lead = storage & ~MSV_STORAGE_KIND;
    if (UNLIKELY(!lead))
        return msv_make(cls, size, NULL);
    if (storage - lead == MSV_STORAGE_ALLOCATOR)
        return msv_make_from_allocator(cls, size, lead);
    return msv_make_from_malloc(cls, size, lead);
}

static inline bool is_simply_malloced(const msv_class *cls) {
    return LIKELY(cls && msv_is_plain(cls) && !SANITIZER_LISTENS);
}

static inline void *make_plain(msv_class *cls, size_t size) {
    msv_object *object = malloc(size);
    if (!object)
        return NULL;
    zero_fields(object, size);
    msv_hold_class(cls);
    return msv_adopt(object, cls);
}

void *msv_new(msv_class *cls) {
    if (is_simply_malloced(cls))
        return make_plain(cls, cls->instance_size);
    return cls ? msv_new_of_size(cls, cls->instance_size) : msv_make(NULL, 0, NULL);
}

void *msv_new_with_bytes(msv_class *cls, size_t extra) {
    size_t size;
    if (__builtin_add_overflow(cls ? cls->instance_size : 0, extra, &size))
        return NULL;
    msv_object *object = is_simply_malloced(cls) ? make_plain(cls, size) : msv_make(cls, size, NULL);
    if (object && extra && UNLIKELY(!RELAXED(object->isa->trailing_bytes)))
        __atomic_store_n(&object->isa->trailing_bytes, true, __ATOMIC_RELAXED);
    return object;
}

void *msv_trailing_bytes(void *object) {
    return MSV_IS_POINTER(object) ? (char *)object + msv_isa(object)->instance_size : NULL;
}

void *msv_init_within(void *storage, size_t room, msv_class *cls) {
    if (!storage || storage_of(cls) == MSV_STORAGE_UNKNOWN)
        return NULL;
    if (!msv_is_plain(cls) && msv_private_depth(cls)) {
        msv_report("%s has private fields, so msv_init cannot make an instance of it", cls->name);
        return NULL;
    }
    if (UNLIKELY(room < cls->instance_size))
        msv_fatal("msv_init was given %zu bytes, but an instance of %s has %zu", room, cls->name, cls->instance_size);
    return msv_set_header(storage, hold_for_instance(cls), MSV_COUNT_ONE);
}

void *msv_init(void *storage, msv_class *cls) { return msv_init_within(storage, SIZE_MAX, cls); }

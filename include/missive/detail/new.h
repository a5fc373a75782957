/* How MSV_NEW is made, for object.h. */
#ifndef MISSIVE_DETAIL_NEW_H
#define MISSIVE_DETAIL_NEW_H

/* A plain class's instance is a block of malloc's, which is not zeroed, with a constant header. The runtime makes any other
 * whole, and zeroed. `size` is the struct's as this file sees it: if that is not the class's, the
 * program stops. */
MSV_API void *msv_plain_storage(size_t size, const msv_class *cls) __attribute__((malloc));
MSV_API void *msv_new_of_size(msv_class *cls, size_t size);
MSV_INLINE bool msv_is_plain(const msv_class *cls) {
    return MSV_LIKELY(MSV_ACQUIRE(cls->storage) == MSV_STORAGE_PLAIN);
}

MSV_INLINE void *msv_set_header(void *storage, msv_class *isa, uint32_t count) {
    msv_object header = MSV_HEADER(isa, count);
    return __builtin_memcpy(storage, &header, sizeof header);
}
MSV_INLINE void *msv_adopt(void *storage, msv_class *cls) {
    return msv_set_header(storage, cls, MSV_COUNT_ONE | MSV_COUNT_HEAP);
}

/* For a struct that is built in place, over its header. */
typedef struct {
    void *storage; /* or NULL */
    msv_class *isa;
    uint32_t count;
} msv_birth;
MSV_INLINE msv_birth msv_begin_birth(msv_class *cls, size_t size) {
    msv_birth birth = {NULL, cls, MSV_COUNT_ONE | MSV_COUNT_HEAP};
    if (msv_is_plain(cls)) {
        birth.storage = msv_plain_storage(size, cls);
        return birth;
    }
    birth.storage = msv_new_of_size(cls, size);
    if (birth.storage) {
        birth.isa = ((msv_object *)birth.storage)->isa;
        birth.count = ((msv_object *)birth.storage)->count;
    }
    return birth;
}
MSV_INLINE void *msv_end_birth(msv_birth birth) {
    return birth.storage ? msv_set_header(birth.storage, birth.isa, birth.count) : NULL;
}

/* Ends an object that could not be initialised, with no dealloc. */
MSV_API void msv_abandon(void *object) __attribute__((cold));

// clang-format off
#ifdef __cplusplus
extern "C++" {
inline void *operator new(size_t size, msv_birth birth) noexcept {
    return birth.storage ? __builtin_memset(birth.storage, 0, size) : birth.storage;
}
inline void operator delete(void *storage, msv_birth birth) noexcept { /* after a throw */
    msv_object header = MSV_HEADER(birth.isa, birth.count);
    msv_abandon(__builtin_memcpy(storage, &header, sizeof header));
}
}

#define MSV_NEW_(fresh, Class, ...)                                         \
    __extension__({                                                         \
        msv_birth fresh = msv_begin_birth(MSV_CLASS(Class), sizeof(Class)); \
        _Pragma("GCC diagnostic push")                                      \
        _Pragma("GCC diagnostic ignored \"-Wmissing-field-initializers\"")  \
        fresh.storage = ::new (fresh) Class{__VA_ARGS__};                   \
        _Pragma("GCC diagnostic pop")                                       \
        static_cast<Class *>(msv_end_birth(fresh));                         \
    })
#define MSV_NEW_BLANK(Class) MSV_NEW(Class)
#else
#define MSV_NEW_BLANK(Class) msv_new_zeroed(MSV_CLASS(Class), sizeof(Class))

/* With no initialisers, the storage is just zeroed. Otherwise the struct is made as a literal, on the stack, and copied.
 * The way not taken must still compile, and unoptimised gcc gives even its literal room, so it gets a small type. */
#define MSV_NEW_(fresh, Class, ...)                                                                             \
    __extension__((Class *)MSV_IF_INITIALISED(#__VA_ARGS__,                                                     \
        MSV_NEW_FROM(fresh, Class, __typeof__(MSV_IF_INITIALISED(#__VA_ARGS__, *(Class *)0, *(msv_object *)0)), \
                     __VA_ARGS__),                                                                              \
        MSV_NEW_BLANK(Class)))
#define MSV_IF_INITIALISED(text, yes, no) __builtin_choose_expr(sizeof(text) > 1, yes, no)
#define MSV_NEW_COPY(Class, Fields, ...) msv_new_copy(MSV_CLASS(Class), &(Fields){__VA_ARGS__}, sizeof(Fields))

#ifdef __clang__
/* A large literal would overflow the stack. clang builds one in place if it is cast to a union and assigned, and lets
 * an object be assigned as the element of an array. */
#define MSV_NEW_FROM(fresh, Class, Fields, ...)                                                               \
    __builtin_choose_expr(sizeof(Fields) > 4096,                                                              \
        ({                                                                                                    \
            typedef union { struct { Fields fields[1]; } box; } MSV_JOIN(fresh, _box);                        \
            msv_birth fresh = msv_begin_birth(MSV_CLASS(Class), sizeof(Fields));                              \
            if (fresh.storage)                                                                                \
                *(MSV_JOIN(fresh, _box) *)fresh.storage =                                                     \
                    (MSV_JOIN(fresh, _box))(__typeof__(((MSV_JOIN(fresh, _box) *)0)->box)){{{__VA_ARGS__}}};  \
            msv_end_birth(fresh);                                                                             \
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
    if (!msv_is_plain(cls))
        return msv_new_of_size(cls, size);
    void *storage = msv_plain_storage(size, cls);
    return storage ? msv_adopt(__builtin_memset(storage, 0, size), cls) : NULL;
}
MSV_INLINE void *msv_new_copy(msv_class *cls, const void *fields, size_t size) {
    if (msv_is_plain(cls)) {
        void *storage = msv_plain_storage(size, cls);
        return storage ? msv_adopt(__builtin_memcpy(storage, fields, size), cls) : NULL;
    }
    msv_object *object = (msv_object *)msv_new_of_size(cls, size);
    if (object)
        __builtin_memcpy(object + 1, (const msv_object *)fields + 1, size - sizeof *object);
    return object;
}
#endif

#endif

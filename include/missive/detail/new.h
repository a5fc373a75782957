/* How MSV_NEW is made, for object.h. */
#ifndef MISSIVE_DETAIL_NEW_H
#define MISSIVE_DETAIL_NEW_H

/* Storage for an instance, and the step that makes it one. The storage is not zeroed. `size` is the struct's as this
 * file sees it: if that is not the class's, the program stops. */
MSV_API void *msv_allocate(size_t size, const msv_class *cls) __attribute__((malloc));
MSV_API msv_class *msv_hold_stand_in(msv_class *cls) __attribute__((nothrow));
MSV_INLINE void *msv_adopt(void *storage, msv_class *cls) {
    if (__builtin_expect(cls->flags & MSV_CLASS_RELOADABLE, 0))
        cls = msv_hold_stand_in(cls);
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

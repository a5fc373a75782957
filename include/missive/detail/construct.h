/* How initialisers are made and run, for construct.h. */
#ifndef MISSIVE_DETAIL_CONSTRUCT_H
#define MISSIVE_DETAIL_CONSTRUCT_H

MSV_API void msv_note_deep_success(msv_construction *progress, const msv_class *cls) __attribute__((cold));
MSV_API void msv_end_construction_slowly(msv_construction *progress) __attribute__((cold));

MSV_INLINE bool msv_note_outcome(msv_construction *progress, const msv_class *cls, bool succeeded) {
    if (MSV_LIKELY(succeeded && progress)) {
        if (MSV_LIKELY(progress->count < MSV_SHALLOW_SUCCESSES))
            progress->shallow[progress->count++] = cls;
        else
            msv_note_deep_success(progress, cls);
    }
    return succeeded;
}

/* The method runs the body and notes the outcome. Parameters are numbered from the last, which is the construction. */
// clang-format off
#define MSV_INIT_METHOD_(Class, body, ...)                                                                    \
    MSV_ASSERT(MSV_SAME_TYPE(MSV_SIGNATURE(bool, __VA_ARGS__), MSV_NAMED(msv_signature_, __VA_ARGS__)),       \
               "the initialiser " MSV_HEAD_TEXT(__VA_ARGS__) " of " #Class " disagrees with its selector");   \
    static inline MSV_BODY(body, Class, bool, __VA_ARGS__);                                                   \
    MSV_METHOD(Class, bool, MSV_HEAD(__VA_ARGS__) MSV_EACH(MSV_PARAMETER, __VA_ARGS__)) {                     \
        bool msv_succeeded = body(self, msv_running MSV_EACH(MSV_ARGUMENT, __VA_ARGS__));                     \
        return msv_note_outcome(msv_argument1, MSV_CLASS(Class), msv_succeeded);                              \
    }                                                                                                         \
    static inline MSV_BODY(body, Class, bool, __VA_ARGS__ __attribute__((unused)))
// clang-format on

MSV_INLINE void msv_begin_construction(msv_construction *progress, void *object) {
    progress->object = object;
    progress->count = 0;
}

/* The object stays with the construction until it has succeeded, so an exception ends it too. */
MSV_INLINE void msv_end_construction(msv_construction *progress) {
    if (__builtin_expect(progress->object || progress->count > MSV_SHALLOW_SUCCESSES, 0))
        msv_end_construction_slowly(progress);
}
MSV_INLINE void *msv_take_constructed(msv_construction *progress) {
    void *object = progress->object;
    progress->object = NULL;
    return object;
}
#define MSV_CONSTRUCT_(progress, fresh, ...)                                                     \
    __extension__({                                                                              \
        void *MSV_JOIN(progress, _object) = fresh;                                               \
        msv_construction progress __attribute__((cleanup(msv_end_construction)));                \
        msv_begin_construction(&progress, MSV_JOIN(progress, _object));                          \
        bool MSV_JOIN(progress, _succeeded) = MSV_SEND(progress.object, __VA_ARGS__, &progress); \
        MSV_JOIN(progress, _succeeded) ? msv_take_constructed(&progress) : (void *)NULL;         \
    })

#ifdef __cplusplus
#define MSV_CHECKED_FRESH(object) const_cast<void *>(MSV_CHECKED(object, false))
#else
#define MSV_CHECKED_FRESH(object) object
#endif

#endif

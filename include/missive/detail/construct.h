/* How initialisers are made and run, for construct.h. */
#ifndef MISSIVE_DETAIL_CONSTRUCT_H
#define MISSIVE_DETAIL_CONSTRUCT_H

MSV_INLINE bool msv_note_outcome(msv_construction *progress, const msv_class *cls, bool succeeded) {
    if (MSV_LIKELY(succeeded)) {
        progress->succeeded = cls;
        progress->failed = NULL;
    } else if (!progress->failed) {
        progress->failed = cls;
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

/* The object stays with the construction until it has succeeded, so an exception ends it too. */
MSV_INLINE void msv_end_construction(const msv_construction *progress) {
    if (__builtin_expect(progress->object != NULL, 0))
        msv_abandon(progress->object, progress->succeeded, progress->failed);
}
MSV_INLINE void *msv_take_constructed(msv_construction *progress) {
    void *object = progress->object;
    progress->object = NULL;
    return object;
}
#define MSV_CONSTRUCT_(progress, fresh, ...)                                                                \
    __extension__({                                                                                         \
        msv_construction progress __attribute__((cleanup(msv_end_construction))) = {fresh, NULL, NULL};     \
        MSV_SEND(progress.object, __VA_ARGS__, &progress) ? msv_take_constructed(&progress) : (void *)NULL; \
    })

#endif

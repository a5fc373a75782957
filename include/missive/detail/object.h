/* How tagged values and lock scopes are made, for object.h. */
#ifndef MISSIVE_DETAIL_OBJECT_H
#define MISSIVE_DETAIL_OBJECT_H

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

#endif

/* How automatic locals and strong places are made, for automatic.h. */
#ifndef MISSIVE_DETAIL_AUTOMATIC_H
#define MISSIVE_DETAIL_AUTOMATIC_H

#define MSV_CHECKED_REFERENCE(Pointer, ...) MSV_STRICT_BEGIN(Pointer){__VA_ARGS__} MSV_STRICT_END

/* The pass finds automatic locals by this name. */
MSV_INLINE void msv_release_local(const void *local) { msv_release(msv_load_pointer(local)); }

MSV_INLINE void *msv_exchange(void *place, const void *reference) {
    void *old = msv_load_pointer(place);
    __builtin_memcpy(place, &reference, sizeof reference);
    return old;
}

#endif

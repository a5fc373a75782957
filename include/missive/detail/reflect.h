/* How casts are made, for reflect.h. Each is a probe of the table that sends use, so its cost does not depend on the hierarchy. */
#ifndef MISSIVE_DETAIL_REFLECT_H
#define MISSIVE_DETAIL_REFLECT_H

/* No send's key has these low bits. A class has no heirs when it goes, so no answer is wrong for the next at its address. */
MSV_INLINE msv_key msv_kind_key(const msv_class *cls) { return (uintptr_t)cls + 4; }

MSV_API bool msv_look_up_kind(const void *receiver, const msv_class *cls);
MSV_INLINE bool msv_test_kind(const void *receiver, const msv_class *cls) {
    msv_key key = msv_kind_key(cls);
    msv_key held = MSV_ACQUIRE(msv_entry_for(msv_dispatch_class(receiver), key)->key);
    if (held == key)
        return true;
    if (MSV_LIKELY(held == key + MSV_KEY_UNHANDLED))
        return false;
    return receiver && msv_look_up_kind(receiver, cls);
}

MSV_INLINE void *msv_test_cast(const void *receiver, const msv_class *cls) {
    return msv_test_kind(receiver, cls) ? (void *)(uintptr_t)receiver : NULL;
}

/* A call is made in line. The functions are still there for whoever takes their addresses. */
#define msv_is_kind_of(...) msv_test_kind(__VA_ARGS__)
#define msv_cast(...) msv_test_cast(__VA_ARGS__)

#endif

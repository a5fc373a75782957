/* How private fields are made, for private.h. Their offset is a variable, which the runtime sets before any instance has them. */
#ifndef MISSIVE_DETAIL_PRIVATE_H
#define MISSIVE_DETAIL_PRIVATE_H

/* Its own library reads the variable in one instruction either way. A body that travels needs it exported too, but gcc's
 * bodies never travel, and it would reach a protected variable through the GOT. */
#ifdef __clang__
#define MSV_OFFSET_VISIBILITY __attribute__((visibility("protected")))
#else
#define MSV_OFFSET_VISIBILITY __attribute__((visibility("hidden")))
#endif

#define MSV_DECLARE_PRIVATE_(Class, Fields)           \
    MSV_QUIETLY(typedef Fields msv_fields_of_##Class; \
                MSV_EXTERN MSV_OFFSET_VISIBILITY msv_offset msv_offset_of_##Class;)

#define MSV_DEFINE_PRIVATE_(storage, Class, Fields)                                                                  \
    MSV_ASSERT(sizeof(Fields) <= MSV_LARGEST_PRIVATE && __alignof__(Fields) <= MSV_MOST_PRIVATE_ALIGNMENT,           \
               "the private fields of " #Class " may have at most 1 MB, aligned to at most 4096 bytes");             \
    storage msv_offset msv_offset_of_##Class = 0;                                                                    \
    static const msv_private_record msv_private_record_##Class = {                                                   \
        MSV_TAG(MSV_RECORD_PRIVATE), __alignof__(Fields), MSV_CLASS(Class), sizeof(Fields), &msv_offset_of_##Class}; \
    MSV_REGISTER(msv_private_entry_##Class, msv_private_record_##Class)

/* The object, which must be a `Class *` or a `void *`. */
#ifdef __cplusplus
#define MSV_EXACTLY(Class, object) (1 ? (object) : (Class *)0)
#else
#define MSV_EXACTLY(Class, object) \
    ((void)_Generic((object), Class *: 0, const Class *: 0, void *: 0, const void *: 0), (object))
#endif

MSV_INLINE void *msv_at_offset(const void *object, msv_offset offset) {
    union {
        const void *given;
        char *bytes;
    } start = {object};
    return start.bytes + offset;
}

#endif

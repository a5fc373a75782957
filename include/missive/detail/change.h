/* How a closure gets its gate, and how an observer keeps its old value alive, for change.h. */
#ifndef MISSIVE_DETAIL_CHANGE_H
#define MISSIVE_DETAIL_CHANGE_H

MSV_INLINE msv_implementation msv_with_gate(msv_implementation implementation, msv_code gate) {
    implementation.gate = gate;
    return implementation;
}

#define MSV_CLOSURE_(like, function, context, destroy)                                                        \
    MSV_REQUIRE(MSV_SAME_TYPE(msv_function_signature_##function, msv_signature_##like),                       \
                "the function " #function " disagrees with the selector " #like),                             \
        msv_with_gate(                                                                                        \
            msv_implement(&msv_function_record_##function.method, &msv_declaration_##like, context, destroy), \
            (msv_code)msv_gate_for_##like)

/* A declaration. Until its scope is left, any object that a word of the value points to or into outlives its last
 * release. Nothing says whether such a word is an object's address, so it cannot simply be retained. */
#define MSV_KEEP_TARGETS(value)                                                       \
    const void *msv_kept __attribute__((cleanup(msv_stop_keeping_if_kept), unused)) = \
        MSV_MAY_HOLD_POINTERS(__typeof__(value)) ? msv_keep_targets(&(value), sizeof(value)) : NULL
#define MSV_MAY_HOLD_POINTERS(T) \
    (MSV_KIND_BY_CLASS(T) == MSV_KIND_POINTER || (MSV_IS_AGGREGATE(T) && __alignof__(T) >= __alignof__(void *)))
MSV_API const void *msv_keep_targets(const void *value, size_t size);
MSV_API void msv_stop_keeping(const void *value);
MSV_INLINE void msv_stop_keeping_if_kept(const void **kept) {
    if (*kept)
        msv_stop_keeping(*kept);
}

#endif

/* How default methods are made, for protocol.h. */
#ifndef MISSIVE_DETAIL_DEFAULTS_H
#define MISSIVE_DETAIL_DEFAULTS_H

/* A default has a `witness` for values and a `method` for objects, which are its protocol's own or inherited. */
// clang-format off
#define MSV_OWN(part, selector, Protocol) msv_default_##part##_##Protocol##__##selector
#define MSV_INHERITED(part, selector, Protocol) msv_inherited_##part##_##Protocol##__##selector
#define MSV_HAS_OWN(selector, Protocol) MSV_SEEN(msv_has_default_##Protocol##__##selector)
#define MSV_HAS_INHERITED(selector, Protocol) MSV_SEEN(msv_has_inherited_##Protocol##__##selector)

/* This must come before the next two, so that all the names that they use are declared. */
#define MSV_ASK_FOR_DEFAULT(selector, Protocol)                                            \
    MSV_ASK_FOR(msv_has_default_##Protocol##__##selector)                                  \
    MSV_ASK_FOR(msv_has_inherited_##Protocol##__##selector)                                \
    extern MSV_WITNESS_TYPE(selector) MSV_OWN(witness, selector, Protocol);                \
    extern MSV_WITNESS_TYPE(selector) *const MSV_INHERITED(witness, selector, Protocol);   \
    extern msv_signature_##selector MSV_OWN(method, selector, Protocol);                   \
    extern msv_signature_##selector *const MSV_INHERITED(method, selector, Protocol);
#define MSV_HAS_DEFAULT(selector, Protocol) (MSV_HAS_OWN(selector, Protocol) || MSV_HAS_INHERITED(selector, Protocol))
#define MSV_DEFAULT(part, selector, Protocol)                                                                \
    __builtin_choose_expr(MSV_HAS_OWN(selector, Protocol), MSV_OWN(part, selector, Protocol),                \
    __builtin_choose_expr(MSV_HAS_INHERITED(selector, Protocol), MSV_INHERITED(part, selector, Protocol), 0))

#define MSV_INHERIT_DEFAULT(selector, Base, Protocol)                                                             \
    MSV_ASK_FOR_DEFAULT(selector, Base)                                                                           \
    extern char msv_has_inherited_##Protocol##__##selector[1 + MSV_HAS_DEFAULT(selector, Base)];                  \
    static MSV_WITNESS_TYPE(selector) *const MSV_INHERITED(witness, selector, Protocol) __attribute__((unused)) = \
        MSV_DEFAULT(witness, selector, Base);                                                                     \
    static msv_signature_##selector *const MSV_INHERITED(method, selector, Protocol) __attribute__((unused)) =    \
        MSV_DEFAULT(method, selector, Base);
// clang-format on

/* The body is a generic function. The witness finds its tables from its hidden argument; the method has an object's. */
#define MSV_DEFAULT_BODY(Protocol, name, Result, ...)                                          \
    static inline MSV_GENERIC(Protocol, MSV_RESULT_TYPE(Result), MSV_JOIN(msv_default_, name), \
                              MSV_T *self __attribute__((unused)) MSV_TAIL(__VA_ARGS__))
#define MSV_DEFAULT_METHOD_(Protocol, name, selector, Result, ...)                                            \
    MSV_CHECK_WITNESS(Protocol, selector, Result, __VA_ARGS__);                                               \
    MSV_MARK(MSV_JOIN(msv_has_default_, name));                                                               \
    MSV_DEFAULT_BODY(Protocol, name, Result, __VA_ARGS__);                                                    \
    MSV_ADAPTER(MSV_JOIN(msv_default_witness_, name), const void, msv_site, Result, __VA_ARGS__) {            \
        const MSV_TABLE_TYPE(Protocol) *msv_table =                                                           \
            (void *)((char *)msv_hidden - offsetof(MSV_TABLE_TYPE(Protocol), selector));                      \
        return MSV_JOIN(msv_default_, name)(msv_table->selector.type, msv_table,                              \
                                            msv_without_const(msv_self) MSV_EACH(MSV_ARGUMENT, __VA_ARGS__)); \
    }                                                                                                         \
    MSV_ADAPTER(MSV_JOIN(msv_default_method_, name), void, const msv_method, Result, __VA_ARGS__) {           \
        return MSV_JOIN(msv_default_, name)(MSV_TYPE(msv_object), &MSV_TABLE(msv_object, Protocol),           \
                                            (void *)&msv_self MSV_EACH(MSV_ARGUMENT, __VA_ARGS__));           \
    }                                                                                                         \
    MSV_DEFAULT_BODY(Protocol, name, Result, __VA_ARGS__)

#endif

/* How conformances are checked and recorded, for protocol.h. */
#ifndef MISSIVE_DETAIL_CONFORMANCE_H
#define MISSIVE_DETAIL_CONFORMANCE_H

// clang-format off
/* Each check goes through an enumerator, which clang quotes in place of the whole condition. */
#define MSV_CHECK_REQUIRED(has_method, selector, Protocol, Type)                                               \
    enum { msv_##Type##_has_##selector##_for_##Protocol = has_method || MSV_HAS_DEFAULT(selector, Protocol) }; \
    MSV_ASSERT(msv_##Type##_has_##selector##_for_##Protocol,                                                   \
               #Type " does not conform to " #Protocol ": it has no fitting method " #selector);
#define MSV_REGISTER_CONFORMANCE(name, Protocol, cls, type, witnesses)                                \
    static msv_conformance MSV_JOIN(msv_conformance_, name) = {                                       \
        MSV_TAG(MSV_RECORD_CONFORMANCE), 0, &MSV_JOIN(msv_protocol_, Protocol), cls, type, witnesses, \
        0, {NULL, NULL, 0}};                                                                          \
    MSV_REGISTER(MSV_JOIN(msv_conformance_entry_, name), MSV_JOIN(msv_conformance_, name))

/* A value type's witness is its own method, or else the default. */
#define MSV_HAS_WITNESS(selector, Type) MSV_SEEN(msv_has_witness_##Type##__##selector)
#define MSV_CHECK_VALUE(selector, Protocol, Type)                       \
    MSV_ASK_FOR(msv_has_witness_##Type##__##selector)                   \
    MSV_ASK_FOR_DEFAULT(selector, Protocol)                             \
    extern MSV_WITNESS_TYPE(selector) msv_witness_##Type##__##selector; \
    MSV_CHECK_REQUIRED(MSV_HAS_WITNESS(selector, Type), selector, Protocol, Type)
#define MSV_WITNESS_CODE(selector, Protocol, Type)                                           \
    __builtin_choose_expr(MSV_HAS_WITNESS(selector, Type), msv_witness_##Type##__##selector, \
                          MSV_DEFAULT(witness, selector, Protocol))
#define MSV_VALUE_WITNESS(selector, Protocol, Type) \
    {MSV_WITNESS_CODE(selector, Protocol, Type), (msv_site *)&MSV_TABLE(Type, Protocol).selector, MSV_TYPE(Type)},
#define MSV_CONFORM_(storage, Type, Protocol)                                \
    MSV_QUIETLY(                                                             \
        MSV_EACH_REQUIRED(MSV_CHECK_VALUE, Protocol, Type)                   \
        MSV_DEFINE_MARKER(MSV_CONFORMING(value, Type, Protocol));            \
        storage const MSV_TABLE_TYPE(Protocol) MSV_TABLE(Type, Protocol) = { \
            MSV_EACH_REQUIRED(MSV_VALUE_WITNESS, Protocol, Type)};)          \
    MSV_REGISTER_CONFORMANCE(Type##__##Protocol, Protocol, NULL, MSV_TYPE(Type), &MSV_TABLE(Type, Protocol))

#define MSV_MARK_METHOD(Class, n, selector) MSV_REQUIRE_MARKER(msv_has_##Class##__##selector);

/* A class's lineage is the list (Class, named ancestors...). It has a method if any of those is seen to. */
#define MSV_ASK_FOR_METHOD(selector, Class) MSV_ASK_FOR(msv_has_##Class##__##selector)
#define MSV_OR_HAS_METHOD(selector, Class) || MSV_SEEN(msv_has_##Class##__##selector)
#define MSV_EACH_IN_LINEAGE(f, selector, lineage) MSV_EACH_FEW(f, selector, MSV_UNPACK lineage)
#define MSV_LINEAGE_HAS(selector, lineage) (0 MSV_EACH_IN_LINEAGE(MSV_OR_HAS_METHOD, selector, lineage))

/* A class's defaults are the methods of a private mixin. One that a named ancestor is seen to have is left out, so that
 * the pass does not expect it. `ancestors` is the lineage without its first name: (, A, B). */
#define MSV_ANCESTOR_HAS(selector, ancestors) (0 MSV_EACH_FEW(MSV_OR_HAS_METHOD, selector MSV_UNPACK ancestors))
#define MSV_TAKES_DEFAULT(selector, Protocol, ancestors) \
    (MSV_HAS_DEFAULT(selector, Protocol) && !MSV_ANCESTOR_HAS(selector, ancestors))
#define MSV_OR_TAKES_DEFAULT(selector, Protocol, ancestors) || MSV_TAKES_DEFAULT(selector, Protocol, ancestors)
#define MSV_TAKES_ANY_DEFAULT(Protocol, ancestors) (0 MSV_EACH_REQUIRED(MSV_OR_TAKES_DEFAULT, Protocol, ancestors))

#define MSV_CHECK_CLASS(selector, Protocol, Class, lineage)    \
    MSV_EACH_IN_LINEAGE(MSV_ASK_FOR_METHOD, selector, lineage) \
    MSV_ASK_FOR_DEFAULT(selector, Protocol)                    \
    MSV_CHECK_REQUIRED(MSV_LINEAGE_HAS(selector, lineage), selector, Protocol, Class)

/* msv_header_tag, which the runtime ignores, is registered in place of a default that is left out. */
#define MSV_MIX_IN_DEFAULT(selector, Protocol, Mixin, ancestors)                                                  \
    static msv_method_record msv_method_##Mixin##__##selector __attribute__((unused)) =                           \
        MSV_METHOD_INITIALISER(MSV_RECORD_METHOD, MSV_METHOD_DEFAULT, MSV_DEFAULT(method, selector, Protocol),    \
                               &msv_declaration_##selector, MSV_CLASS(Mixin), 0);                                 \
    MSV_REGISTER(msv_entry_##Mixin##__##selector,                                                                 \
                 __builtin_choose_expr(MSV_TAKES_DEFAULT(selector, Protocol, ancestors),                          \
                                       msv_method_##Mixin##__##selector, msv_header_tag));

#define MSV_DEFINE_DEFAULTS_MIXIN(Protocol, Mixin, Class, ancestors)                           \
    typedef struct { msv_object base; } Mixin;                                                 \
    MSV_DEFINE_STATIC_CLASS(Mixin, msv_object);                                                \
    MSV_QUIETLY(MSV_EACH_REQUIRED(MSV_MIX_IN_DEFAULT, Protocol, Mixin, ancestors))             \
    static msv_class *const MSV_JOIN(msv_mixin_list_, Mixin)[] = {&MSV_JOIN(msv_cls_, Mixin)}; \
    static const msv_mixins_record MSV_JOIN(msv_mixins_, Mixin) = {                            \
        MSV_TAG(MSV_RECORD_MIXINS), MSV_TAKES_ANY_DEFAULT(Protocol, ancestors),                \
        &MSV_JOIN(msv_cls_, Class), MSV_JOIN(msv_mixin_list_, Mixin)};                         \
    MSV_REGISTER(MSV_JOIN(msv_mixins_entry_, Mixin), MSV_JOIN(msv_mixins_, Mixin))

/* The mixin is named msv_CLASS_as_PROTOCOL. */
#define MSV_MIXIN_NAME(Protocol, ...) MSV_JOIN(MSV_NAMED(msv_, __VA_ARGS__), MSV_JOIN(_as_, Protocol))
#define MSV_CONFORM_CLASS_(Protocol, ...)                                                                   \
    MSV_ASSERT(MSV_TAIL_LENGTH(__VA_ARGS__) <= 3, "a conformance names at most 3 ancestors");               \
    MSV_QUIETLY(MSV_EACH_REQUIRED(MSV_CHECK_CLASS, Protocol, MSV_HEAD(__VA_ARGS__), (__VA_ARGS__)))         \
    MSV_RECORD_CLASS_CONFORMANCE(Protocol, MSV_MIXIN_NAME(Protocol, __VA_ARGS__), MSV_HEAD(__VA_ARGS__),    \
                                 (MSV_TAIL(__VA_ARGS__)))
#define MSV_RECORD_CLASS_CONFORMANCE(Protocol, Mixin, Class, ancestors) \
    MSV_DEFINE_DEFAULTS_MIXIN(Protocol, Mixin, Class, ancestors);       \
    MSV_DEFINE_MARKER(MSV_CONFORMING(class, Class, Protocol));          \
    MSV_REGISTER_CONFORMANCE(Mixin, Protocol, &MSV_JOIN(msv_cls_, Class), NULL, NULL)
// clang-format on

#endif

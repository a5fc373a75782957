/* Protocols: named sets of selectors, to which value types and classes conform. */
#ifndef MISSIVE_PROTOCOL_H
#define MISSIVE_PROTOCOL_H

#include "value.h"

/* MSV_PROTOCOL(Name, refined protocols...) declares the protocol of the 1 to 12 selectors in the macro Name_REQUIRES,
 * usually in a header. It may refine up to 4 others that share no selector: it then includes each one's whole list,
 * and inherits the default methods that they have so far.
 *     #define Solid_REQUIRES Drawable_REQUIRES, volume
 *     MSV_PROTOCOL(Solid, Drawable); */
#define MSV_PROTOCOL(...) MSV_PROTOCOL_(MSV_HEAD(__VA_ARGS__), __VA_ARGS__)

/* MSV_DEFAULT_METHOD(Protocol, type, selector, parameters...) { body } serves the types that conform with no such
 * method. The body is a generic function over the protocol (see generic.h), and has `MSV_T *self`. */
#define MSV_DEFAULT_METHOD(Protocol, Result, ...) \
    MSV_DEFAULT_METHOD_(Protocol, MSV_METHOD_NAME(Protocol, __VA_ARGS__), MSV_HEAD(__VA_ARGS__), Result, __VA_ARGS__)

/* Makes a value type's witness table from the methods and defaults above this line, in any file that sees the type.
 * The table is private to the file, so a header will do; questions at run time find it from anywhere. */
#define MSV_CONFORM(Type, Protocol) MSV_CONFORM_(static, Type, Protocol)

/* The same, with the methods and the table in one file, and a declaration for the others. */
#define MSV_DEFINE_CONFORMANCE(Type, Protocol) \
    MSV_DECLARE_CONFORMANCE(Type, Protocol);   \
    MSV_CONFORM_(, Type, Protocol)
#define MSV_DECLARE_CONFORMANCE(Type, Protocol)      \
    MSV_MARK(MSV_CONFORMING(value, Type, Protocol)); \
    MSV_API const MSV_TABLE_TYPE(Protocol) MSV_TABLE(Type, Protocol)

/* MSV_CONFORM_CLASS(Class, Protocol, ancestors...), in one file, checks that each selector has a default, or a method
 * above this line on the class or on one of up to 3 named ancestors. Defaults join the class as a mixin, and
 * give way to any inherited method. Its subclasses conform too. Its witnesses are sends, so they follow every change. */
#define MSV_CONFORM_CLASS(Class, ...) MSV_CONFORM_CLASS_(MSV_HEAD(__VA_ARGS__), Class MSV_TAIL(__VA_ARGS__))

/* For headers: promises that some file has the conformance, and that some file has these methods of the class.
 * The linker checks the promise, and so keeps that file even if it is in an archive or under --as-needed. */
#define MSV_DECLARE_CLASS_CONFORMANCE(Class, Protocol) MSV_REQUIRE_MARKER(MSV_CONFORMING(class, Class, Protocol))
#define MSV_DECLARE_METHODS(...) \
    MSV_EACH(MSV_MARK_METHOD, __VA_ARGS__) MSV_CHECK_LENGTH(" lists more than 12 methods", __VA_ARGS__)

/* Whether a loaded file makes the object's class, or one that it inherits from, conform to the protocol or to a
 * refinement of it. This takes the runtime's lock. any.h asks the same of values. */
#define MSV_OBJECT_CONFORMS(object, Protocol) msv_object_conforms(object, &msv_protocol_##Protocol)

/* ---- The rest is how these are made. ---- */

/* A witness table is an array of these, one for each selector, so a run of it serves a protocol that it refines.
 * The code is called with `site` as its hidden argument: NULL for a send, and otherwise the entry itself. */
#define MSV_WITNESS(Code)     \
    struct {                  \
        Code *code;           \
        msv_site *site;       \
        const msv_type *type; \
    }
typedef MSV_WITNESS(const void) msv_witness;

/* Each file has its own copy. Two are one protocol if they have the same name and selectors. */
typedef struct msv_protocol {
    const char *name;
    const msv_declaration *selectors[MSV_MAX_ARGUMENTS + 1]; /* both lists end in NULL */
    const struct msv_protocol *refined[5];
} msv_protocol;

enum { MSV_RECORD_CONFORMANCE = 16 };
typedef struct {
    uint32_t tag;
    uint32_t unused;
    const msv_protocol *protocol;
    const msv_class *cls; /* either this, or the next two */
    const msv_type *type;
    const void *witnesses;
    /* Set by the runtime. */
    uint64_t serial;
    msv_node node;
} msv_conformance;

MSV_API bool msv_object_conforms(const void *object, const msv_protocol *protocol);
MSV_API const void *msv_find_witnesses(const msv_type *type, const msv_protocol *protocol);

/* The pass knows a table by its name. */
#define MSV_CONFORMING(kind, Type, Protocol) MSV_PASTE(msv_has_##kind##_conformance_, Type, _to_, Protocol)
#define MSV_TABLE(Type, Protocol) MSV_PASTE(msv_witnesses_, Type, __, Protocol)
#define MSV_TABLE_TYPE(Protocol) struct MSV_JOIN(msv_protocol_, Protocol)
#define MSV_PASTE(a, b, c, d) a##b##c##d
#define MSV_REQUIRES(Protocol) MSV_JOIN(Protocol, _REQUIRES)
#define MSV_FIRST(Protocol) MSV_HEAD(MSV_REQUIRES(Protocol))

/* MSV_EACH_REQUIRED(f, Protocol, a, b) is f(selector, Protocol, a, b) for each selector. MSV_EACH_FEW is a short
 * MSV_EACH that can nest with it. */
#define MSV_EACH_REQUIRED(f, ...) MSV_EACH(MSV_VISIT, (f, __VA_ARGS__), MSV_REQUIRES(MSV_HEAD(__VA_ARGS__)))
#define MSV_VISIT(call, n, selector) MSV_VISIT_(selector, MSV_UNPACK call)
#define MSV_VISIT_(...) MSV_VISIT__(__VA_ARGS__)
#define MSV_VISIT__(selector, f, ...) f(selector, __VA_ARGS__)
#define MSV_UNPACK(...) __VA_ARGS__
#define MSV_EACH_FEW(f, ...) MSV_JOIN(MSV_EACH_FEW_, MSV_TAIL_LENGTH(__VA_ARGS__))(f, __VA_ARGS__)
#define MSV_EACH_FEW_0(f, head)
#define MSV_EACH_FEW_1(f, head, a) f(head, a)
#define MSV_EACH_FEW_2(f, head, a, b) f(head, a) f(head, b)
#define MSV_EACH_FEW_3(f, head, a, b, c) f(head, a) f(head, b) f(head, c)
#define MSV_EACH_FEW_4(f, head, a, b, c, d) f(head, a) f(head, b) f(head, c) f(head, d)

/* The table of a type that is checked to conform. */
#define MSV_VALUE_TABLE(Type, Protocol) \
    MSV_CHECKED_TABLE(MSV_CONFORMING(value, Type, Protocol), Type, Protocol, MSV_TABLE(Type, Protocol))
#define MSV_CLASS_TABLE(Class, Protocol) \
    MSV_CHECKED_TABLE(MSV_CONFORMING(class, Class, Protocol), Class, Protocol, MSV_TABLE(msv_object, Protocol))
#define MSV_CHECKED_TABLE(marker, Type, Protocol, table)                            \
    __extension__({                                                                 \
        MSV_QUIETLY(MSV_PROBE(marker) extern const MSV_TABLE_TYPE(Protocol) table;) \
        enum { msv_conforms = MSV_SEEN(marker) };                                   \
        MSV_ASSERT(msv_conforms, #Type " does not conform to " #Protocol);          \
        &table;                                                                     \
    })

/* Refinement. */
#define MSV_IN_STEP(selector, Base, Table) \
    &&offsetof(Table, selector) == offsetof(Table, MSV_FIRST(Base)) + offsetof(MSV_TABLE_TYPE(Base), selector)
#define MSV_INCLUDES(Table, Base) (1 MSV_EACH_REQUIRED(MSV_IN_STEP, Base, Table))
#define MSV_TABLE_AS(Base, table)                                                                   \
    (MSV_REQUIRE(MSV_INCLUDES(__typeof__(*(table)), Base), "this protocol does not refine " #Base), \
     (const MSV_TABLE_TYPE(Base) *)(const void *)&(table)->MSV_FIRST(Base))
#define MSV_REFINE(Protocol, Base)                                                             \
    MSV_ASSERT(MSV_INCLUDES(MSV_TABLE_TYPE(Protocol), Base),                                   \
               "to refine " #Base ", " #Protocol "_REQUIRES must include " #Base "_REQUIRES"); \
    MSV_EACH_REQUIRED(MSV_INHERIT_DEFAULT, Base, Protocol)

/* Defaults. Each has a `witness` for values and a `method` for objects, its protocol's own or an inherited one. */
#define MSV_PROBE_DEFAULT(s, P)                                                                         \
    MSV_PROBE(msv_has_default_##P##__##s)                                                               \
    MSV_PROBE(msv_has_inherited_##P##__##s)                                                             \
    extern MSV_WITNESS_TYPE(s) msv_default_witness_##P##__##s, *const msv_inherited_witness_##P##__##s; \
    extern msv_signature_##s msv_default_method_##P##__##s, *const msv_inherited_method_##P##__##s;
#define MSV_HAS_DEFAULT(s, P) (MSV_SEEN(msv_has_default_##P##__##s) || MSV_SEEN(msv_has_inherited_##P##__##s))
#define MSV_DEFAULT(kind, s, P)                                                \
    __builtin_choose_expr(                                                     \
        MSV_SEEN(msv_has_default_##P##__##s), msv_default_##kind##_##P##__##s, \
        __builtin_choose_expr(MSV_SEEN(msv_has_inherited_##P##__##s), msv_inherited_##kind##_##P##__##s, 0))
#define MSV_INHERIT_DEFAULT(s, Base, P)                                                          \
    MSV_PROBE_DEFAULT(s, Base)                                                                   \
    extern char msv_has_inherited_##P##__##s[1 + MSV_HAS_DEFAULT(s, Base)];                      \
    static MSV_WITNESS_TYPE(s) *const msv_inherited_witness_##P##__##s __attribute__((unused)) = \
        MSV_DEFAULT(witness, s, Base);                                                           \
    static msv_signature_##s *const msv_inherited_method_##P##__##s __attribute__((unused)) =    \
        MSV_DEFAULT(method, s, Base);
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

/* Protocols. */
#define MSV_TABLE_MEMBER(s, P) MSV_WITNESS(MSV_WITNESS_TYPE(s)) s;
#define MSV_OBJECT_WITNESS(s, P) {msv_send_##s, NULL, MSV_TYPE(msv_object)},
#define MSV_DECLARATION_ITEM(s, P) &msv_declaration_##s,
#define MSV_REFINED_ITEM(P, Base) &msv_protocol_##Base,
// clang-format off
#define MSV_PROTOCOL_(Protocol, ...)                                                                    \
    MSV_CHECK_LENGTH(" requires more than 12 selectors", Protocol, MSV_REQUIRES(Protocol));             \
    MSV_ASSERT(MSV_TAIL_LENGTH(__VA_ARGS__) <= 4, MSV_TEXT(Protocol) " refines more than 4 protocols"); \
    MSV_TABLE_TYPE(Protocol) { MSV_EACH_REQUIRED(MSV_TABLE_MEMBER, Protocol) };                         \
    MSV_QUIETLY(MSV_EACH_FEW(MSV_REFINE, __VA_ARGS__))                                                  \
    static const MSV_TABLE_TYPE(Protocol) MSV_TABLE(msv_object, Protocol) __attribute__((unused)) = {   \
        MSV_EACH_REQUIRED(MSV_OBJECT_WITNESS, Protocol)};                                               \
    static const msv_protocol MSV_JOIN(msv_protocol_, Protocol) __attribute__((unused)) = {             \
        MSV_TEXT(Protocol),                                                                             \
        {MSV_EACH_REQUIRED(MSV_DECLARATION_ITEM, Protocol)},                                            \
        {MSV_EACH_FEW(MSV_REFINED_ITEM, __VA_ARGS__) NULL}};                                            \
    MSV_DEFINE_ANY(Protocol)

/* Conformances. Each check goes through an enumerator, which clang quotes in place of the whole condition. */
#define MSV_CHECK_REQUIRED(has_method, s, P, Type)                                 \
    enum { msv_##Type##_has_##s##_for_##P = has_method || MSV_HAS_DEFAULT(s, P) }; \
    MSV_ASSERT(msv_##Type##_has_##s##_for_##P, #Type " does not conform to " #P ": it has no fitting method " #s);
#define MSV_REGISTER_CONFORMANCE(name, P, cls, type, witnesses)                                                     \
    static msv_conformance MSV_JOIN(msv_conformance_, name) = {                                                     \
        MSV_TAG(MSV_RECORD_CONFORMANCE), 0, &MSV_JOIN(msv_protocol_, P), cls, type, witnesses, 0, {NULL, NULL, 0}}; \
    MSV_REGISTER(MSV_JOIN(msv_conformance_entry_, name), MSV_JOIN(msv_conformance_, name))

/* A value type's witness is its own method, or else the default. */
#define MSV_HAS_WITNESS(s, Type) MSV_SEEN(msv_has_witness_##Type##__##s)
#define MSV_CHECK_VALUE(s, P, Type)                       \
    MSV_PROBE(msv_has_witness_##Type##__##s)              \
    MSV_PROBE_DEFAULT(s, P)                               \
    extern MSV_WITNESS_TYPE(s) msv_witness_##Type##__##s; \
    MSV_CHECK_REQUIRED(MSV_HAS_WITNESS(s, Type), s, P, Type)
#define MSV_VALUE_WITNESS(s, P, Type)                                                                        \
    {__builtin_choose_expr(MSV_HAS_WITNESS(s, Type), msv_witness_##Type##__##s, MSV_DEFAULT(witness, s, P)), \
     (msv_site *)&MSV_TABLE(Type, P).s, MSV_TYPE(Type)},
#define MSV_CONFORM_(storage, Type, Protocol)                                \
    MSV_QUIETLY(                                                             \
        MSV_EACH_REQUIRED(MSV_CHECK_VALUE, Protocol, Type)                   \
        MSV_DEFINE_MARKER(MSV_CONFORMING(value, Type, Protocol));            \
        storage const MSV_TABLE_TYPE(Protocol) MSV_TABLE(Type, Protocol) = { \
            MSV_EACH_REQUIRED(MSV_VALUE_WITNESS, Protocol, Type)};)          \
    MSV_REGISTER_CONFORMANCE(Type##__##Protocol, Protocol, NULL, MSV_TYPE(Type), &MSV_TABLE(Type, Protocol))

/* A class's defaults are the methods of a private mixin. One that a named ancestor is seen to have is left out, so that
 * the pass does not expect it: msv_header_tag, which the runtime ignores, takes its place. `ancestors` is (, A, B). */
#define MSV_MARK_METHOD(Class, n, s) MSV_REQUIRE_MARKER(msv_has_##Class##__##s);
#define MSV_PROBE_METHOD(s, Class) MSV_PROBE(msv_has_##Class##__##s)
#define MSV_OR_METHOD(s, Class) || MSV_SEEN(msv_has_##Class##__##s)
#define MSV_TAKES_DEFAULT(s, P, ancestors) \
    (MSV_HAS_DEFAULT(s, P) && !(0 MSV_EACH_FEW(MSV_OR_METHOD, s MSV_UNPACK ancestors)))
#define MSV_OR_TAKES_DEFAULT(s, P, ancestors) || MSV_TAKES_DEFAULT(s, P, ancestors)
#define MSV_MIX_IN_DEFAULT(s, P, Mixin, Class, ancestors)                                         \
    MSV_EACH_FEW(MSV_PROBE_METHOD, s, Class MSV_UNPACK ancestors)                                 \
    MSV_PROBE_DEFAULT(s, P)                                                                       \
    MSV_CHECK_REQUIRED(0 MSV_EACH_FEW(MSV_OR_METHOD, s, Class MSV_UNPACK ancestors), s, P, Class) \
    static msv_method_record msv_method_##Mixin##__##s __attribute__((unused)) = MSV_METHOD_INITIALISER( \
        MSV_RECORD_METHOD, MSV_METHOD_DEFAULT, MSV_DEFAULT(method, s, P), &msv_declaration_##s,   \
        MSV_CLASS(Mixin), 0);                                                                     \
    MSV_REGISTER(msv_entry_##Mixin##__##s,                                                        \
                 __builtin_choose_expr(MSV_TAKES_DEFAULT(s, P, ancestors), msv_method_##Mixin##__##s, msv_header_tag));
#define MSV_CONFORM_CLASS_(Protocol, ...)                                                           \
    MSV_CONFORM_CLASS__(Protocol, MSV_JOIN(MSV_NAMED(msv_, __VA_ARGS__), MSV_JOIN(_as_, Protocol)), \
                        MSV_HEAD(__VA_ARGS__), (MSV_TAIL(__VA_ARGS__)))
#define MSV_CONFORM_CLASS__(Protocol, Mixin, Class, ancestors)                                               \
    MSV_ASSERT(MSV_TAIL_LENGTH(Class MSV_UNPACK ancestors) <= 3, "a conformance names at most 3 ancestors"); \
    typedef struct { msv_object base; } Mixin;                                                               \
    MSV_DEFINE_STATIC_CLASS(Mixin, msv_object);                                                              \
    MSV_QUIETLY(                                                                                             \
        MSV_EACH_REQUIRED(MSV_MIX_IN_DEFAULT, Protocol, Mixin, Class, ancestors)                             \
        MSV_DEFINE_MARKER(MSV_CONFORMING(class, Class, Protocol));)                                          \
    static msv_class *const MSV_JOIN(msv_mixin_list_, Mixin)[] = {&MSV_JOIN(msv_cls_, Mixin)};               \
    static const msv_mixins_record MSV_JOIN(msv_mixins_, Mixin) = {                                          \
        MSV_TAG(MSV_RECORD_MIXINS), 0 MSV_EACH_REQUIRED(MSV_OR_TAKES_DEFAULT, Protocol, ancestors),          \
        &MSV_JOIN(msv_cls_, Class), MSV_JOIN(msv_mixin_list_, Mixin)};                                       \
    MSV_REGISTER(MSV_JOIN(msv_mixins_entry_, Mixin), MSV_JOIN(msv_mixins_, Mixin));                          \
    MSV_REGISTER_CONFORMANCE(Mixin, Protocol, &MSV_JOIN(msv_cls_, Class), NULL, NULL)
// clang-format on

#endif

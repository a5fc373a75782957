/* How protocols and their witness tables are made, for protocol.h. */
#ifndef MISSIVE_DETAIL_PROTOCOL_H
#define MISSIVE_DETAIL_PROTOCOL_H

#include "required.h"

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
    const msv_declaration *selectors[MSV_MOST_REQUIRED + 1]; /* both lists end in NULL */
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
#define MSV_FIRST(Protocol) MSV_HEAD(MSV_REQUIRES(Protocol))

/* A short MSV_EACH. */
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
#define MSV_CHECKED_TABLE(marker, Type, Protocol, table)                              \
    __extension__({                                                                   \
        MSV_QUIETLY(MSV_ASK_FOR(marker) extern const MSV_TABLE_TYPE(Protocol) table;) \
        enum { msv_conforms = MSV_SEEN(marker) };                                     \
        MSV_ASSERT(msv_conforms, #Type " does not conform to " #Protocol);            \
        &table;                                                                       \
    })

/* Refinement. A table includes another if it has all that one's witnesses, in one run and in the same order. */
#define MSV_IS_IN_STEP(selector, Base, Table) \
    (offsetof(Table, selector) == offsetof(Table, MSV_FIRST(Base)) + offsetof(MSV_TABLE_TYPE(Base), selector))
#define MSV_AND_IN_STEP(selector, Base, Table) &&MSV_IS_IN_STEP(selector, Base, Table)
#define MSV_INCLUDES(Table, Base) (1 MSV_EACH_REQUIRED(MSV_AND_IN_STEP, Base, Table))
#define MSV_TABLE_AS(Base, table)                                                                   \
    (MSV_REQUIRE(MSV_INCLUDES(__typeof__(*(table)), Base), "this protocol does not refine " #Base), \
     (const MSV_TABLE_TYPE(Base) *)(const void *)&(table)->MSV_FIRST(Base))
#define MSV_REFINE(Protocol, Base)                                                             \
    MSV_ASSERT(MSV_INCLUDES(MSV_TABLE_TYPE(Protocol), Base),                                   \
               "to refine " #Base ", " #Protocol "_REQUIRES must include " #Base "_REQUIRES"); \
    MSV_EACH_REQUIRED(MSV_INHERIT_DEFAULT, Base, Protocol)

/* The declaration of a protocol. */
#define MSV_TABLE_MEMBER(selector, Protocol) MSV_WITNESS(MSV_WITNESS_TYPE(selector)) selector;
#define MSV_OBJECT_WITNESS(selector, Protocol) {msv_send_##selector, NULL, MSV_TYPE(msv_object)},
#define MSV_DECLARATION_ITEM(selector, Protocol) &msv_declaration_##selector,
#define MSV_REFINED_ITEM(Protocol, Base) &msv_protocol_##Base,
// clang-format off
#define MSV_PROTOCOL_(Protocol, ...)                                                                    \
    MSV_ASSERT(MSV_COUNT_REQUIRED(MSV_REQUIRES(Protocol)) <= MSV_MOST_REQUIRED,                         \
               MSV_TEXT(Protocol) " requires more than 32 selectors");                                  \
    MSV_ASSERT(MSV_TAIL_LENGTH(__VA_ARGS__) <= 4, MSV_TEXT(Protocol) " refines more than 4 protocols"); \
    MSV_TABLE_TYPE(Protocol) { MSV_EACH_REQUIRED(MSV_TABLE_MEMBER, Protocol) };                         \
    MSV_QUIETLY(MSV_EACH_FEW(MSV_REFINE, __VA_ARGS__))                                                  \
    MSV_BEGIN_ONLY_IF_USED                                                                              \
    static const MSV_TABLE_TYPE(Protocol) MSV_TABLE(msv_object, Protocol) __attribute__((unused)) = {   \
        MSV_EACH_REQUIRED(MSV_OBJECT_WITNESS, Protocol)};                                               \
    MSV_END_ONLY_IF_USED                                                                                \
    static const msv_protocol MSV_JOIN(msv_protocol_, Protocol) __attribute__((unused)) = {             \
        MSV_TEXT(Protocol),                                                                             \
        {MSV_EACH_REQUIRED(MSV_DECLARATION_ITEM, Protocol)},                                            \
        {MSV_EACH_FEW(MSV_REFINED_ITEM, __VA_ARGS__) NULL}};                                            \
    MSV_DEFINE_ANY(Protocol)

// clang-format on

#endif

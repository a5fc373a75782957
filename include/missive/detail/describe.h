/* How descriptions are made, for describe.h. */
#ifndef MISSIVE_DETAIL_DESCRIBE_H
#define MISSIVE_DETAIL_DESCRIBE_H

#include "field_types.h"
#include "required.h"

enum { MSV_RECORD_DESCRIPTION = 17 };

/* The runtime reaches these through the record, so a static program with no description does not link them. */
MSV_API bool msv_load_description(msv_description *description);
MSV_API void msv_unload_description(msv_description *description);

/* The table of them all, for missive-gdb.py, which knows its layout and those in describe.h. */
MSV_API const void *const msv_descriptions;

/* The field is a constant, so a class's teardown becomes what one would write by hand. */
MSV_API void msv_release_field(const msv_field *field, void *fields);
MSV_INLINE void msv_release_known_field(const msv_field *field, void *fields) {
    if (field->role == MSV_ROLE_OWNED && !field->length)
        msv_release(msv_exchange((char *)fields + field->offset, NULL));
    else if (field->needs_release)
        msv_release_field(field, fields);
}

/* A field in full is (name, role, its type or else void, spelling, class, nested description, whether that owns anything). */
#define MSV_REFERRING(role, ...) MSV_JOIN(MSV_REFERRING_, MSV_TAIL_LENGTH(__VA_ARGS__))(role, __VA_ARGS__)
#define MSV_REFERRING_0(role, field) (field, role, void, "", NULL, NULL, 0)
#define MSV_REFERRING_1(role, field, Class) (field, role, Class *, #Class " *", MSV_CLASS(Class), NULL, 0)
#define MSV_IN_FULL(field) MSV_SECOND(MSV_KEEP_FULL field, MSV_REFERRING_0(MSV_ROLE_PLAIN, field), ~)
#define MSV_KEEP_FULL(...) ~, (__VA_ARGS__)

/* MSV_EACH_FIELD(f, Tag, Struct, fields...) is f(Tag, Struct, the parts of the field in full) for each. */
#define MSV_EACH_FIELD(f, Tag, Struct, ...) MSV_VISIT_ALL((MSV_VISIT_FIELD, f, Tag, Struct), __VA_ARGS__)
#define MSV_VISIT_FIELD(field, f, Tag, Struct) MSV_VISIT_FULL(f, Tag, Struct, MSV_IN_FULL(field))
#define MSV_VISIT_FULL(f, Tag, Struct, full) MSV_VISIT_PARTS(f, Tag, Struct, MSV_UNPACK full)
#define MSV_VISIT_PARTS(f, ...) f(__VA_ARGS__)

// clang-format off
#define MSV_CHECK_FIELD(Tag, Struct, name, role, Given, spelling, ...)                                            \
    MSV_DEFINE_ELEMENT(msv_element_##Tag##__##name, __typeof__(((Struct *)0)->name))                              \
    MSV_CHECK_ELEMENT(msv_element_##Tag##__##name, "the field " #name, role, Given, spelling)
#define MSV_CHECK_ELEMENT(Element, field, role, Given, spelling)                                                  \
    MSV_ASSERT(role != MSV_ROLE_WEAK || MSV_SAME_TYPE(Element, msv_weak), field " is not an msv_weak");           \
    MSV_ASSERT(role == MSV_ROLE_WEAK || MSV_SAME_TYPE(Given, void) || MSV_SAME_TYPE(Given, Element),              \
               field " is not a " spelling);                                                                      \
    MSV_ASSERT(role != MSV_ROLE_BORROWED || MSV_MAY_BE_OBJECT(Element), field " does not point to an object");    \
    MSV_ASSERT(role != MSV_ROLE_OWNED || MSV_MAY_BE_OBJECT(Element) || MSV_IS_STRING(Element),                    \
               field " does not point to an object or a string");
#define MSV_IS_STRING(T) (MSV_SAME_TYPE(T, char *) || MSV_SAME_TYPE(T, const char *))

#define MSV_NEEDS_RELEASE(role, nested_owns) (role == MSV_ROLE_OWNED || role == MSV_ROLE_WEAK || nested_owns != 0)
#define MSV_OR_NEEDS_RELEASE(Tag, Struct, name, role, Given, spelling, cls, nested, nested_owns)                  \
    || MSV_NEEDS_RELEASE(role, nested_owns)
#define MSV_FIELD_NUMBER(Tag, Struct, name, ...) msv_number_##Tag##__##name,
#define MSV_FIELD_ENTRY(Tag, Struct, name, ...)                                                                   \
    MSV_FIELD_ENTRY_(#name, offsetof(Struct, name), __typeof__(((Struct *)0)->name), msv_element_##Tag##__##name, __VA_ARGS__)
#define MSV_FIELD_ENTRY_(name, offset, Whole, Element, role, Given, spelling, cls, nested, nested_owns)           \
    {name, offset, MSV_IS_ARRAY(Whole) ? sizeof(Whole) / (sizeof(Element)) : 0,                                   \
     {MSV_KIND_OF_FIELD(Element), sizeof(Element),                                                                \
      role == MSV_ROLE_WEAK ? "msv_weak" : sizeof spelling > 1 ? spelling : MSV_SPELLING_OF_FIELD(Element),       \
      __alignof__(Element), 0},                                                                                   \
     role == MSV_ROLE_OWNED && MSV_IS_STRING(Element) ? MSV_ROLE_OWNED_STRING : role,                             \
     MSV_NEEDS_RELEASE(role, nested_owns), cls, nested},

/* `Tag` makes the names, and is the struct's own unless that is part of a class. */
#define MSV_DESCRIBE_(Tag, Struct, name, cls, private_offset, releaser, ...)                                      \
    MSV_ASSERT(MSV_COUNT_REQUIRED(__VA_ARGS__) <= 32, "the description of " name " has more than 32 fields");     \
    MSV_EACH_FIELD(MSV_CHECK_FIELD, Tag, Struct, __VA_ARGS__)                                                     \
    enum { MSV_EACH_FIELD(MSV_FIELD_NUMBER, Tag, Struct, __VA_ARGS__) msv_count_##Tag##_fields,                   \
           msv_owns_##Tag = 0 MSV_EACH_FIELD(MSV_OR_NEEDS_RELEASE, Tag, Struct, __VA_ARGS__) };                   \
    __extension__ static const msv_field msv_field_list_##Tag[] = {                                               \
        MSV_EACH_FIELD(MSV_FIELD_ENTRY, Tag, Struct, __VA_ARGS__)};                                               \
    static msv_description msv_description_##Tag = {                                                              \
        MSV_TAG(MSV_RECORD_DESCRIPTION), msv_count_##Tag##_fields, msv_field_list_##Tag, name, sizeof(Struct),    \
        cls, private_offset, msv_owns_##Tag != 0 ? (const msv_class *)releaser : NULL, msv_load_description, msv_unload_description, \
        NULL, 0, {NULL, NULL, 0}, {NULL, NULL, 0}};                                                               \
    MSV_REGISTER(msv_description_entry_##Tag, msv_description_##Tag)

/* Owned fields are released by the dealloc of a private mixin, the releaser. So that runs after the class's own, whatever that
 * is or becomes, and goes with the class's version. Its msv_cloned only lets the object be cloned: msv_clone has done the work. */
#define MSV_RELEASE_IN_TURN(Tag, Struct, name, ...)                                                               \
    msv_release_known_field(&msv_field_list_##Tag[msv_number_##Tag##__##name], msv_fields);
#define MSV_DESCRIBE_PART(Class, Struct, Releaser, private_offset, start, ...)                                    \
    typedef struct { msv_object base; } Releaser;                                                                 \
    MSV_DEFINE_STATIC_CLASS(Releaser, msv_object);                                                                \
    MSV_DESCRIBE_(Releaser, Struct, #Class, MSV_CLASS(Class), private_offset, MSV_CLASS(Releaser), __VA_ARGS__);  \
    MSV_METHOD(Releaser, void, dealloc) {                                                                         \
        void *msv_fields = msv_at_offset(self, start);                                                            \
        MSV_EACH_FIELD(MSV_RELEASE_IN_TURN, Releaser, Struct, __VA_ARGS__)                                        \
    }                                                                                                             \
    MSV_METHOD(Releaser, void, msv_cloned) {}                                                                     \
    static msv_class *const msv_mixin_list_##Releaser[] = {MSV_CLASS(Releaser)};                                  \
    static const msv_mixins_record msv_mixins_##Releaser = {                                                      \
        MSV_TAG(MSV_RECORD_MIXINS), msv_owns_##Releaser, MSV_CLASS(Class), msv_mixin_list_##Releaser};            \
    MSV_REGISTER(msv_mixins_entry_##Releaser, msv_mixins_##Releaser)
// clang-format on

#endif

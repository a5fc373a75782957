/* How structs that hold a T or a U are laid out, for generic.h. Each use works the layout out from the types' tables in
 * straight-line code, so only what it needs is left, and in a specialised function that is a constant. */
#ifndef MISSIVE_DETAIL_GENERIC_STRUCT_H
#define MISSIVE_DETAIL_GENERIC_STRUCT_H

/* A field is (Type, name). */
#define MSV_FIELD_TYPE(field) __typeof__(MSV_HEAD field)
#define MSV_FIELD_NAME(field) MSV_LATTER field
#define MSV_BY_FIELD_TYPE(field, for_t, for_u, otherwise) \
    _Generic((MSV_FIELD_TYPE(field) *)0, MSV_T *: for_t, MSV_U *: for_u, default: otherwise)
#define MSV_FIELD_TYPE_WITH(field, T, U) \
    __typeof__(*MSV_BY_FIELD_TYPE(field, (__typeof__(T) *)0, (__typeof__(U) *)0, (MSV_FIELD_TYPE(field) *)0))
#define MSV_FIELD_TABLE(field) MSV_BY_FIELD_TYPE(field, msv_t, msv_u, (const msv_type *)NULL)

/* The C struct. If no U is given, a field of that type is an error. */
#define MSV_STRUCT_OF_(Name, T, U, ...)                          \
    struct {                                                     \
        MSV_VISIT_ALL((MSV_CONCRETE_FIELD, T, U), Name##_FIELDS) \
    }
#define MSV_CONCRETE_FIELD(field, T, U) MSV_FIELD_TYPE_WITH(field, T, U) MSV_FIELD_NAME(field);

/* An argument that MSV_AS_STRUCT has marked. */
#define MSV_AS_STRUCT_IS_FOR_MSV_APPLY() ~, MSV_ERASE_STRUCT, ~
#define MSV_ERASE_STRUCT(T, U, marked) MSV_ERASE_STRUCT_(T, U, MSV_PAST_MARK marked)
#define MSV_PAST_MARK(mark) MSV_UNPACK
#define MSV_ERASE_STRUCT_(...) MSV_ERASE_CHECKED(__VA_ARGS__)
#define MSV_ERASE_CHECKED(T, U, Name, pointer)                                                             \
    (({                                                                                                    \
         typedef MSV_STRUCT_OF_(Name, T, U, ~) msv_wanted;                                                 \
         enum { msv_has_fields = MSV_HAS_FIELDS(__typeof__(*(pointer)), msv_wanted, Name##_FIELDS) };      \
         MSV_ASSERT(msv_has_fields, "this struct does not have the fields of a " #Name " of these types"); \
     }),                                                                                                   \
     (MSV_POINTER_LIKE(pointer, Name))(pointer))
#define MSV_HAS_FIELDS(Given, Wanted, ...) \
    (sizeof(Given) == sizeof(Wanted) &&    \
     __alignof__(Given) >= __alignof__(Wanted) MSV_VISIT_ALL((MSV_AND_HAS_FIELD, Given, Wanted), __VA_ARGS__))
#define MSV_AND_HAS_FIELD(field, Given, Wanted) &&MSV_HAVE_ALIKE(Given, Wanted, MSV_FIELD_NAME(field))
#define MSV_HAVE_ALIKE(A, B, name) \
    (offsetof(A, name) == offsetof(B, name) && MSV_SAME_TYPE(__typeof__(((A *)0)->name), __typeof__(((B *)0)->name)))

/* `Type *`, but const if the pointer's target is. */
#define MSV_POINTER_LIKE(pointer, Type) \
    __typeof__(_Generic(1 ? (pointer) : (void *)1, const void *: (const Type *)0, default: (Type *)0))
#define MSV_STRUCT_POINTER(Name, pointer)                                                                      \
    (MSV_REQUIRE(_Generic((pointer), Name *: 1, const Name *: 1, default: 0), "expected a pointer to " #Name), \
     (pointer))

/* In a function with no U, the name of U's table means this function, which a parameter hides without a warning. */
static inline __attribute__((unused)) void msv_u_type(void) {}
#define MSV_HAS_U _Generic(msv_u_type, const msv_type *: 1, default: 0)
#define MSV_TYPES_FOR(Name)                                                                                  \
    (MSV_REQUIRE(MSV_HAS_U || !msv_holds_u_##Name, #Name " holds a U, so this function needs MSV_GENERIC2"), \
     msv_t_type),                                                                                            \
        __builtin_choose_expr(MSV_HAS_U, msv_u_type, (const msv_type *)NULL)
#define MSV_LAYOUT(Name) msv_lay_out_##Name(MSV_TYPES_FOR(Name))

typedef struct {
    size_t size, alignment;
} msv_extent;

/* Adds a field as C would, and gives its offset. */
MSV_INLINE size_t msv_add_field(msv_extent *whole, size_t size, size_t alignment) {
    size_t offset = (whole->size + alignment - 1) & -alignment;
    whole->size = offset + size;
    if (alignment > whole->alignment)
        whole->alignment = alignment;
    return offset;
}

// clang-format off
#define MSV_OR_IS_U(field, Name) || MSV_BY_FIELD_TYPE(field, 0, 1, 0)
#define MSV_LAYOUT_MEMBER(field, Name) union { size_t offset; MSV_FIELD_TYPE(field) *typed; } MSV_FIELD_NAME(field);
#define MSV_MEASURE(field, member, operator)                                                                           \
    MSV_BY_FIELD_TYPE(field, msv_t->member, msv_u->member, operator(MSV_FIELD_TYPE_WITH(field, char, char)))
#define MSV_PLACE_FIELD(field, Name)                                                                                   \
    msv_at.MSV_FIELD_NAME(field).offset = msv_add_field(                                                               \
        &msv_at.msv_whole, MSV_MEASURE(field, size, sizeof), MSV_MEASURE(field, alignment, __alignof__));
#define MSV_DESTROY_FIELD(field, Name)                                                                                 \
    if (MSV_BY_FIELD_TYPE(field, 1, 1, 0) && msv_at.MSV_FIELD_NAME(field).offset < msv_end)                            \
        msv_destroy_value(MSV_FIELD_TABLE(field), (char *)msv_value + msv_at.MSV_FIELD_NAME(field).offset);
#define MSV_COPY_FIELD(field, Name)                                                                                    \
    msv_reached = msv_at.MSV_FIELD_NAME(field).offset;                                                                 \
    if (MSV_BY_FIELD_TYPE(field, 1, 1, 0) &&                                                                           \
        !msv_copy_value(MSV_FIELD_TABLE(field), (char *)msv_to + msv_reached, (const char *)msv_from + msv_reached)) { \
        msv_destroy_struct_##Name(msv_t, msv_u, msv_to, msv_reached);                                                  \
        return false;                                                                                                  \
    }

#define MSV_STRUCT_TABLES const msv_type *msv_t __attribute__((unused)), const msv_type *msv_u __attribute__((unused))
#define MSV_GENERIC_STRUCT_(Name, ...)                                                                                 \
    MSV_ASSERT(MSV_COUNT_REQUIRED(__VA_ARGS__) <= 32, #Name " has more than 32 fields");                               \
    typedef struct Name Name;                                                                                          \
    enum { msv_holds_u_##Name = 0 MSV_VISIT_ALL((MSV_OR_IS_U, Name), __VA_ARGS__) };                                   \
    typedef struct { msv_extent msv_whole; MSV_VISIT_ALL((MSV_LAYOUT_MEMBER, Name), __VA_ARGS__) } msv_layout_##Name;  \
    MSV_INLINE msv_layout_##Name msv_lay_out_##Name(MSV_STRUCT_TABLES) {                                               \
        msv_layout_##Name msv_at;                                                                                      \
        msv_at.msv_whole = (msv_extent){0, 1};                                                                         \
        MSV_VISIT_ALL((MSV_PLACE_FIELD, Name), __VA_ARGS__)                                                            \
        msv_add_field(&msv_at.msv_whole, 0, msv_at.msv_whole.alignment); /* the padding at the end */                  \
        return msv_at;                                                                                                 \
    }                                                                                                                  \
    MSV_INLINE void msv_destroy_struct_##Name(MSV_STRUCT_TABLES, Name *msv_value, size_t msv_end) {                    \
        msv_layout_##Name msv_at = msv_lay_out_##Name(msv_t, msv_u);                                                   \
        MSV_VISIT_ALL((MSV_DESTROY_FIELD, Name), __VA_ARGS__)                                                          \
    }                                                                                                                  \
    MSV_INLINE bool msv_copy_struct_##Name(MSV_STRUCT_TABLES, Name *msv_to, const Name *msv_from) {                    \
        msv_layout_##Name msv_at = msv_lay_out_##Name(msv_t, msv_u);                                                   \
        size_t msv_reached;                                                                                            \
        __builtin_memcpy(msv_to, msv_from, msv_at.msv_whole.size);                                                     \
        MSV_VISIT_ALL((MSV_COPY_FIELD, Name), __VA_ARGS__)                                                             \
        return true;                                                                                                   \
    }                                                                                                                  \
    struct msv_takes_the_semicolon
// clang-format on

#endif

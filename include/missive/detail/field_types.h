/* What the compiler can tell of a field's type, for describe.h. It is all macros, so a file with no description pays nothing. */
#ifndef MISSIVE_DETAIL_FIELD_TYPES_H
#define MISSIVE_DETAIL_FIELD_TYPES_H

// clang-format off
/* Each gives f(T, type, kind) for the types that can be spelt. An enumeration counts as the type that it is stored as. */
#define MSV_EACH_NUMBER(f, T)                                                                                     \
    f(T, bool, MSV_TYPE_BOOL) f(T, char, (char)-1 > 0 ? MSV_TYPE_UNSIGNED : MSV_TYPE_SIGNED)                      \
    f(T, signed char, MSV_TYPE_SIGNED) f(T, unsigned char, MSV_TYPE_UNSIGNED)                                     \
    f(T, short, MSV_TYPE_SIGNED) f(T, unsigned short, MSV_TYPE_UNSIGNED)                                          \
    f(T, int, MSV_TYPE_SIGNED) f(T, unsigned, MSV_TYPE_UNSIGNED)                                                  \
    f(T, long, MSV_TYPE_SIGNED) f(T, unsigned long, MSV_TYPE_UNSIGNED)                                            \
    f(T, long long, MSV_TYPE_SIGNED) f(T, unsigned long long, MSV_TYPE_UNSIGNED)                                  \
    f(T, __int128_t, MSV_TYPE_SIGNED) f(T, __uint128_t, MSV_TYPE_UNSIGNED)                                        \
    f(T, float, MSV_TYPE_FLOATING) f(T, double, MSV_TYPE_FLOATING) f(T, long double, MSV_TYPE_FLOATING)
#define MSV_EACH_BUILT_IN(f, T)                                                                                   \
    MSV_EACH_NUMBER(f, T) f(T, char *, MSV_TYPE_STRING) f(T, const char *, MSV_TYPE_STRING)                       \
    f(T, void *, MSV_TYPE_POINTER) f(T, const void *, MSV_TYPE_POINTER)

#define MSV_IS_OF_CLASS(T, number) (__builtin_classify_type(*(T *)0) == number) /* types.h has the numbers */
#define MSV_KIND_IF(T, Type, kind) MSV_IS_STORED_AS(T, Type) ? (kind) :
#define MSV_KIND_OF_FIELD(T)                                                                                      \
    (MSV_EACH_BUILT_IN(MSV_KIND_IF, T) MSV_IS_OF_CLASS(T, 5) ? MSV_TYPE_POINTER :                                 \
     MSV_IS_OF_CLASS(T, 9) ? MSV_TYPE_COMPLEX :                                                                   \
     MSV_IS_OF_CLASS(T, 12) || MSV_IS_OF_CLASS(T, 13) ? MSV_TYPE_STRUCT : MSV_TYPE_OTHER)
#define MSV_SPELLING_IF(T, Type, kind) MSV_IS_STORED_AS(T, Type) ? #Type :
#define MSV_SPELLING_OF_FIELD(T) (MSV_EACH_BUILT_IN(MSV_SPELLING_IF, T) "")

/* Its target may be incomplete, so this only rules out what is plainly something else. */
#define MSV_AND_NOT_TO(T, Type, kind) && !MSV_SAME_TYPE(T, Type *) && !MSV_SAME_TYPE(T, Type const *)
#define MSV_MAY_BE_OBJECT(T) (MSV_IS_OF_CLASS(T, 5) MSV_EACH_NUMBER(MSV_AND_NOT_TO, T) MSV_AND_NOT_TO(T, char *, ~) \
                              MSV_AND_NOT_TO(T, const char *, ~) MSV_AND_NOT_TO(T, void *, ~))

/* MSV_DEFINE_ELEMENT names what is left of a type without its qualifiers and dimensions. */
#ifdef __cplusplus
extern "C++" {
template <class T> struct msv_element_of : msv_unqualified<T> { enum { is_array = 0 }; };
template <class T, size_t length> struct msv_element_of<T[length]> : msv_element_of<T> { enum { is_array = 1 }; };
}
#define MSV_IS_STORED_AS(T, Type) __is_same(msv_stored<T>::type, Type)
#define MSV_IS_ARRAY(T) (msv_element_of<T>::is_array != 0)
#define MSV_DEFINE_ELEMENT(Element, T) typedef msv_element_of<T>::type Element;
#else
#define MSV_IS_STORED_AS(T, Type) MSV_SAME_TYPE(T, Type)
#define MSV_DECAYED(T) __typeof__((void)0, *(T *)0)
#define MSV_IS_ARRAY(T) (!MSV_SAME_TYPE(T, MSV_DECAYED(T)) && !MSV_SAME_TYPE(T, _Atomic(MSV_DECAYED(T))))
#define MSV_ROW_OF(T) __typeof__(*__builtin_choose_expr(MSV_IS_ARRAY(T), *(T *)0, (T *)0))
#define MSV_DEFINE_ELEMENT(Element, T)                                                                            \
    __extension__ typedef MSV_ROW_OF(T) Element##_1;                                                              \
    __extension__ typedef MSV_ROW_OF(Element##_1) Element##_2;                                                    \
    __extension__ typedef MSV_ROW_OF(Element##_2) Element##_3;                                                    \
    MSV_ASSERT(!__extension__ MSV_IS_ARRAY(Element##_3), "a described array has at most 3 dimensions");           \
    typedef MSV_DECAYED(Element##_3) Element;
#endif
// clang-format on

#endif

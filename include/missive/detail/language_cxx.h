/* What the macros need from the language, in C++. language_c.h says what each name means. */
#ifndef MISSIVE_DETAIL_LANGUAGE_CXX_H
#define MISSIVE_DETAIL_LANGUAGE_CXX_H

#include "../abi.h"

#define MSV_EXTERN extern "C"
#define MSV_INFERRED auto

#define MSV_ASSERT static_assert
#define MSV_REQUIRE(condition, message) ((void)[] { static_assert(condition, message); })

#define MSV_TEMPORARY(T, ...) msv_address_of(T{__VA_ARGS__})

#define MSV_SAME_TYPE(A, B) __is_same(msv_unqualified<A>::type, msv_unqualified<B>::type)
#define MSV_PASSED_TYPE(T) msv_passed<T>::type
#define MSV_ARGUMENT_TYPE(T) MSV_PASSED_TYPE(T)
#define MSV_RESULT_TYPE(T) msv_unqualified<T>::type

#define MSV_RESULT_TYPE_GIVEN(T, Passed) MSV_RESULT_TYPE(T)

#define MSV_KIND_OF_RESULT(T, Passed) \
    msv_kind_of(MSV_KIND_BY_CLASS(Passed), static_cast<msv_stored<T>::type *>(nullptr))

#define MSV_ZEROED = {}

#define MSV_SEEN(marker) (!__is_same(__typeof__(marker), char[]))

#define MSV_TRAITS(name) sizeof msv_traits_##name

#define MSV_DECLARE_SELF(Self, is_const, name) extern msv_const_if<Self, is_const>::type name __attribute__((unused));

#define MSV_CACHE_TYPE(name) msv_typed_cache<struct msv_made_for_##name>
#define MSV_CACHE_IN(cache, name) static_cast<MSV_PART(name, cache_for) &>(*(cache)).made_for_it

#define MSV_PLAIN_SYMBOL(name) MSV_SYMBOL_FOR_CLANG(name) __attribute__((unused))
#define MSV_DECLARE_PLAIN_SYMBOL(Signature, name) static inline Signature name MSV_PLAIN_SYMBOL(name);
#ifdef __clang__
#define MSV_SYMBOL_FOR_CLANG(name) __asm__(#name)
#else
#define MSV_SYMBOL_FOR_CLANG(name)
#endif

#define MSV_OVERLOAD(...) \
    extern "C++" {        \
    __VA_ARGS__;          \
    }

#define MSV_FIRST_BYTE_OF_NEXT(T, list) \
    *reinterpret_cast<const unsigned char *>(msv_address_of(va_arg(list, MSV_BOXED_IF_SMALL(T))))
#define MSV_BOXED_IF_SMALL(T) msv_boxed_if_small<T>::type

#define MSV_DECLARE_SAMPLE(T, sample)
#define MSV_SIZE_IF_COMPLETE(T, sample) msv_size_if_complete<T>(0)

#define MSV_STRICT_BEGIN
#define MSV_STRICT_END

/* No standard header is included, so that this one stays quick and may sit inside extern "C". */
extern "C++" {

template <class T> __attribute__((always_inline)) inline T *msv_address_of(T &&temporary) { return &temporary; }

// clang-format off
constexpr int msv_kind_of(int by_class, ...) { return by_class; }
constexpr int msv_kind_of(int, struct msv_no_value *) { return MSV_KIND_VOID; }
constexpr int msv_kind_of(int, bool *) { return MSV_KIND_BOOL; }
constexpr int msv_kind_of(int, long double *) { return MSV_KIND_LONG_DOUBLE; }
constexpr int msv_kind_of(int, char *) { return MSV_KIND_OF_CHAR; }
constexpr int msv_kind_of(int, signed char *) { return MSV_KIND_NARROW_SIGNED; }
constexpr int msv_kind_of(int, short *) { return MSV_KIND_NARROW_SIGNED; }
constexpr int msv_kind_of(int, int *) { return MSV_KIND_WIDE_SIGNED; }
constexpr int msv_kind_of(int, long *) { return MSV_KIND_WIDE_SIGNED; }
constexpr int msv_kind_of(int, long long *) { return MSV_KIND_WIDE_SIGNED; }
constexpr int msv_kind_of(int, __int128_t *) { return MSV_KIND_WIDE_SIGNED; }
constexpr int msv_kind_of(int, char **) { return MSV_KIND_STRING; }
constexpr int msv_kind_of(int, const char **) { return MSV_KIND_STRING; }

template <class T> struct msv_box { T content; };
template <class Selector> struct msv_typed_cache { msv_cache made_for_it; };

template <class T, bool> struct msv_const_if { typedef T type; };
template <class T> struct msv_const_if<T, true> { typedef const T type; };
template <class T, bool = sizeof(T) < 16> struct msv_boxed_if_small { typedef msv_box<T> type; };
template <class T> struct msv_boxed_if_small<T, false> { typedef T type; };

template <class T, size_t size = sizeof(T)> constexpr size_t msv_size_if_complete(int) { return size; }
template <class T> constexpr size_t msv_size_if_complete(long) { return 0; }

template <class T> struct msv_unqualified { typedef T type; };
template <class T> struct msv_unqualified<const T> { typedef T type; };
template <class T> struct msv_unqualified<volatile T> { typedef T type; };
template <class T> struct msv_unqualified<const volatile T> { typedef T type; };

template <class Function> struct msv_parameter_of { typedef char type; };
template <class T> struct msv_parameter_of<void(T)> { typedef T type; };
template <class T> struct msv_passed : msv_parameter_of<void(T)> {
    static_assert(__is_trivially_copyable(typename msv_parameter_of<void(T)>::type),
                  "a selector takes and returns C types: pass a pointer in place of a reference or a class");
};
template <> struct msv_passed<void> : msv_parameter_of<void> {};
template <> struct msv_passed<const void> : msv_parameter_of<void> {};

template <class T, bool = __is_enum(T)> struct msv_stored { typedef T type; };
template <> struct msv_stored<void> { typedef msv_no_value type; };
template <class T> struct msv_stored<T, true> { typedef __underlying_type(T) type; };
// clang-format on
}

#endif

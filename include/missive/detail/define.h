/* How classes, methods and their records are made, for define.h. */
#ifndef MISSIVE_DETAIL_DEFINE_H
#define MISSIVE_DETAIL_DEFINE_H

#include "names.h"

/* Records are initialised by position, which C++ accepts too. The zeros are for the pass and the runtime to fill. */
// clang-format off
#ifdef __cplusplus
#define MSV_HEADER(isa, count) {isa, count, 0}
#else
#define MSV_HEADER(isa_, count_) {.isa = isa_, .count = count_}
#endif
#define MSV_CLASS_INITIALISER(name, Instance, parent, flags)                                         \
    {MSV_HEADER(MSV_CLASS(msv_class), MSV_COUNT_IMMORTAL), msv_no_entries, 0, __alignof__(Instance), \
     msv_no_fast_methods, {0}, NULL, NULL, parent, name, sizeof(Instance), flags, 0, 0, 0, false, false}
#define MSV_METHOD_INITIALISER(kind, flags, code, declaration, self_class, self_size) \
    {{MSV_TAG(kind), flags, (msv_code)code, 0, NULL, NULL, NULL, 0, {NULL, NULL, 0}}, \
     declaration, self_class, self_size, NULL, 0}
// clang-format on

#define MSV_DEFINE_CLASS_(storage, flags, Name, Parent)                                                               \
    MSV_ASSERT(offsetof(Name, base) == 0 && MSV_SAME_TYPE(__typeof__(((Name *)0)->base), Parent),                     \
               "the first member of " #Name " must be " #Parent " base");                                             \
    storage msv_class msv_cls_##Name = MSV_CLASS_INITIALISER(#Name, Name, &msv_cls_##Parent, flags);                  \
    static const msv_class_record msv_class_record_##Name = {MSV_TAG(MSV_RECORD_CLASS), 0, &msv_cls_##Name, __FILE__, \
                                                             sizeof(Parent)};                                         \
    MSV_REGISTER(msv_class_entry_##Name, msv_class_record_##Name)

/* A definition leaves `extern char marker[2]` behind. Declaring the marker again with no size then tells whether the
 * definition has been seen, where naming the definition itself would be an error. */
#define MSV_MARK(marker) extern char marker[2]
#define MSV_ASK_FOR(marker) extern char marker[];
#define MSV_MARK_PRIVATE(Class) MSV_QUIETLY(MSV_EXTERN char msv_is_private_##Class[2];)

/* The method `area` of Circle is the function msv_Circle__area and the record msv_method_Circle__area. */
#define MSV_METHOD_NAME(Class, ...) MSV_NAMED(Class##__, __VA_ARGS__)
#define MSV_BODY(function, Self, Result, ...)    \
    MSV_RESULT_TYPE(Result)                      \
    function(Self *self __attribute__((unused)), \
             const msv_method *msv_running __attribute__((unused)) MSV_TAIL(__VA_ARGS__))
#define MSV_SIGNATURE(Result, ...) MSV_RESULT_TYPE(Result)(void *, const msv_method *MSV_TAIL(__VA_ARGS__))

// clang-format off
#define MSV_METHOD_(flags, export_it, Class, Self, name, Result, ...) \
    MSV_METHOD_FOR(MSV_HEAD(__VA_ARGS__), MSV_JOIN(msv_self_of_, name), flags, export_it, Class, Self, name, Result, __VA_ARGS__)
#define MSV_METHOD_FOR(selector, sample, flags, export_it, Class, Self, name, Result, ...)                          \
    MSV_ASK_FOR_SELECTOR(selector)                                                                                  \
    MSV_DEFINE_MARKER(MSV_JOIN_(msv_has_, name));                                                                   \
    MSV_DECLARE_SELF(Self, MSV_IS_CONST(selector) && !((flags) & MSV_METHOD_CLASS_SIDE), sample)                    \
    static MSV_BODY(MSV_JOIN_(msv_, name), __typeof__(sample), Result, __VA_ARGS__);                                \
    static msv_method_record MSV_JOIN_(msv_method_, name) = MSV_METHOD_INITIALISER(                                 \
        MSV_RECORD_METHOD, flags, MSV_JOIN_(msv_, name), MSV_DECLARATION(selector), MSV_CLASS(Class),               \
        MSV_SIZE_IF_COMPLETE(Self, sample));                                                                        \
    MSV_REGISTER(MSV_JOIN_(msv_entry_, name), MSV_JOIN_(msv_method_, name));                                        \
    MSV_CHECK_METHOD(selector, #Class, MSV_SIGNATURE(Result, __VA_ARGS__), export_it(Class, name, Result, __VA_ARGS__) static MSV_BODY(MSV_JOIN_(msv_, name), __typeof__(sample), Result, __VA_ARGS__))
#define MSV_CHECK_METHOD(selector, class_name, Signature, ...)                                                      \
    MSV_ASSERT(MSV_ASKING(selector, MSV_SAME_TYPE(Signature, msv_signature_##selector)),                            \
               "the method " #selector " of " class_name " disagrees with its selector");                           \
    __VA_ARGS__
// clang-format on

/* Other files call a final method through the two symbols of an msv_final_record. Private classes may share a name, so
 * the symbols are weak, and stay inside the library if the class does. Only the assembler can choose that by a value. */
// clang-format off
#define MSV_NO_EXPORT(...)
#define MSV_FINAL_CALL(name, Result, ...)                                       \
    MSV_RESULT_TYPE(Result) MSV_JOIN(msv_call_, name)(                          \
        void *msv_self, const void *msv_hidden __attribute__((unused)) MSV_EACH(MSV_PARAMETER, __VA_ARGS__))
#define MSV_EXPORT_FINAL(Class, name, Result, ...)                                                              \
    MSV_QUIETLY(MSV_EXTERN char msv_is_private_##Class[];                                                       \
                MSV_API msv_method *MSV_JOIN(msv_record_of_, name);)                                        \
    __attribute__((weak, used)) msv_method *MSV_JOIN(msv_record_of_, name) = &MSV_JOIN(msv_method_, name).method;            \
    MSV_API MSV_FINAL_CALL(name, Result, __VA_ARGS__);                                                          \
    __extension__ __attribute__((weak)) MSV_FINAL_CALL(name, Result, __VA_ARGS__) {                             \
        __asm__(".if %c0\n.hidden msv_record_of_" MSV_TEXT(name) "\n.hidden msv_call_" MSV_TEXT(name) "\n.endif" \
                : : "i"(MSV_SEEN(msv_is_private_##Class)));                                                     \
        return MSV_JOIN(msv_, name)((Class *)msv_self,                                                          \
                                    &MSV_JOIN(msv_method_, name).method MSV_EACH(MSV_ARGUMENT, __VA_ARGS__));          \
    }
// clang-format on

#if defined(__clang__) && !defined(__cplusplus) && defined(__OPTIMIZE__)
/* The pass finds the class by the overload's symbol, and registers the records. Without it they are optimised away, so a file
 * that only includes a library's header does not need the runtime. */
#define MSV_DECLARE_RECEIVER(Class)                                                                   \
    MSV_INLINE __attribute__((overloadable)) const void *msv_receiver(const Class *receiver) __asm__( \
        MSV_NAME_RECEIVER_PREFIX MSV_TEXT(MSV_JOIN(msv_cls_, Class)));                                \
    MSV_INLINE __attribute__((overloadable)) const void *msv_receiver(const Class *receiver) { return receiver; }
// clang-format off
#define MSV_FINAL_RECORD(Class, n, selector)                                           \
    MSV_QUIETLY(MSV_API msv_method *msv_record_of_##Class##__##selector;)              \
    static const msv_final_record msv_final_##Class##__##selector = {                  \
        MSV_TAG(MSV_RECORD_FINAL), 0, MSV_CLASS(Class), &msv_declaration_##selector,   \
        &msv_record_of_##Class##__##selector, "msv_call_" #Class "__" #selector};      \
    MSV_KEEP_QUIETLY(msv_final_##Class##__##selector, )
// clang-format on
#else
#define MSV_DECLARE_RECEIVER(Class)
#define MSV_FINAL_RECORD(Class, n, selector)
#endif

#define MSV_MIXIN_ITEM(Class, n, Mixin) MSV_CLASS(Mixin),
// clang-format off
#define MSV_MIXINS_(Class, ...)                                                                           \
    MSV_CHECK_LENGTH(" lists more than 12 mixins", __VA_ARGS__);                                          \
    MSV_DEFINE_MARKER(MSV_JOIN(msv_has_mixins_, Class));                                                  \
    static msv_class *const MSV_JOIN(msv_mixin_list_, Class)[] = {MSV_EACH(MSV_MIXIN_ITEM, __VA_ARGS__)}; \
    static const msv_mixins_record MSV_JOIN(msv_mixins_, Class) = {                                       \
        MSV_TAG(MSV_RECORD_MIXINS), MSV_TAIL_LENGTH(__VA_ARGS__), &MSV_JOIN(msv_cls_, Class),             \
        MSV_JOIN(msv_mixin_list_, Class)};                                                                \
    MSV_REGISTER(MSV_JOIN(msv_mixins_entry_, Class), MSV_JOIN(msv_mixins_, Class))
// clang-format on

#endif

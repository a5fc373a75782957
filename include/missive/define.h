/* Classes and methods written in source. They are ready before the constructors of their program or library run,
 * and are withdrawn when it is unloaded. */
#ifndef MISSIVE_DEFINE_H
#define MISSIVE_DEFINE_H

#include "send.h"

/* A class is a typedef of a struct whose first member is its parent, named base. Declare it in a header and define
 * it in one file. The class itself is an object. */
#define MSV_DECLARE_CLASS(Name) MSV_API msv_class msv_cls_##Name
#define MSV_DEFINE_CLASS(Name, Parent) MSV_DEFINE_CLASS_(, 0, Name, Parent)
#define MSV_CLASS(Name) (&msv_cls_##Name)

/* The roots: of all classes of instances, and of all classes of classes. */
MSV_DECLARE_CLASS(msv_object);
MSV_DECLARE_CLASS(msv_class);

/* A class that only this file sees, with no declaration; and one that only this library sees. Neither is found by
 * name, and others may have the same name. */
#define MSV_DEFINE_STATIC_CLASS(Name, Parent) \
    MSV_MARK_PRIVATE(Name) MSV_DEFINE_CLASS_(static, MSV_CLASS_PRIVATE, Name, Parent)
#define MSV_DECLARE_HIDDEN_CLASS(Name) \
    MSV_MARK_PRIVATE(Name) MSV_EXTERN __attribute__((visibility("hidden"))) msv_class msv_cls_##Name
#define MSV_DEFINE_HIDDEN_CLASS(Name, Parent) \
    MSV_MARK_PRIVATE(Name) MSV_DEFINE_CLASS_(, MSV_CLASS_PRIVATE, Name, Parent)

/* MSV_METHOD(Class, type, selector, parameters...) { body } defines a method, in any file or library that sees the
 * class. The body has `Class *self`. A library's method shadows one that was loaded earlier. */
#define MSV_METHOD(Class, Result, ...) \
    MSV_METHOD_(0, MSV_NO_EXPORT, Class, Class, MSV_METHOD_NAME(Class, __VA_ARGS__), Result, __VA_ARGS__)

/* A method of the class itself and of its subclasses. The body has `msv_class *self`. */
#define MSV_CLASS_METHOD(Class, Result, ...)                                                                          \
    MSV_METHOD_(MSV_METHOD_CLASS_SIDE, MSV_NO_EXPORT, Class, msv_class, MSV_METHOD_NAME(Class##__class, __VA_ARGS__), \
                Result, __VA_ARGS__)

/* MSV_FUNCTION(Self, type, name, parameters...) { body } is a method body of no class yet, private to this file. */
#define MSV_FUNCTION(Self, Result, ...) MSV_FUNCTION_(Self, MSV_HEAD(__VA_ARGS__), Result, __VA_ARGS__)

/* Inside a method or function: the context that it was set with, and the selector that it runs for. */
#define MSV_CONTEXT MSV_CONTEXT_
#define MSV_CURRENT_SELECTOR (msv_running->selector)

/* Static dispatch. A final method cannot be overridden, replaced, wrapped or removed. A final class has no
 * subclasses, and every method written on it is final. */
#define MSV_FINAL_METHOD(Class, Result, ...)                                                                   \
    MSV_METHOD_(MSV_METHOD_FINAL, MSV_EXPORT_FINAL, Class, Class, MSV_METHOD_NAME(Class, __VA_ARGS__), Result, \
                __VA_ARGS__)
#define MSV_DEFINE_FINAL_CLASS(Name, Parent) MSV_DEFINE_CLASS_(, MSV_CLASS_FINAL, Name, Parent)

/* MSV_DECLARE_FINAL(Class, selectors...), once for a class and beside its declaration, promises that a receiver of
 * type `Class *` is NULL or a kind of Class. Sends to such a receiver then call its final methods directly, inherited
 * ones too. List the selectors of its MSV_FINAL_METHODs that other files should call directly without -flto. */
#define MSV_DECLARE_FINAL(...)                  \
    MSV_DECLARE_RECEIVER(MSV_HEAD(__VA_ARGS__)) \
    MSV_EACH(MSV_FINAL_RECORD, __VA_ARGS__)     \
    MSV_CHECK_LENGTH(" lists more than 12 final methods", __VA_ARGS__)

/* MSV_MIXINS(Class, mixins...) adds each mixin in turn, as msv_add_mixin does, so the last is searched first. */
#define MSV_MIXINS(...) MSV_MIXINS_(MSV_HEAD(__VA_ARGS__), __VA_ARGS__)

#include "detail/define.h"
#include "detail/function.h"

#endif

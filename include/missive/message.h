/* Messages as data: sending any selector, taking any selector, and reading a selector's types. */
#ifndef MISSIVE_MESSAGE_H
#define MISSIVE_MESSAGE_H

#include "change.h"

/* One that the runtime passes to a function, and all that it points to, lasts until that function returns. Its result
 * starts as zeros, and its arguments may be changed in place. Members that an initialiser leaves out are rightly zero. */
typedef struct {
    void *receiver;
    const msv_selector *selector;
    void **arguments;          /* the address of each */
    void *result;              /* room for it; NULL for void */
    size_t count;              /* of the arguments; a sender's 0 is not checked */
    const msv_method *running; /* this and the next are for msv_pass_on */
    const void *running_for;
} msv_message;

/* Sends as MSV_SEND does. Refuses a wrong count, a NULL, and a selector that the receiver does not take. */
MSV_API bool msv_send_message(const msv_message *message);

/* A send that finds no method, and that msv_forward does not place, goes to the receiver's msv_receive method. That
 * returns whether it took the message. If not, the send is unhandled, or an optional send says that it was not made. */
#include "detail/message.h"
MSV_SELECTOR_(7, bool, msv_receive, msv_receive, const msv_message *);
#pragma pop_macro("MSV_NO_PROBE")

/* Whether msv_receive would take the selector. MSV_RESPONDS asks this each time, and says no if there is no such method. */
MSV_SELECTOR(bool, msv_accepts, const msv_selector *);

/* A handler is a method that takes a message, so it fits any selector. msv_handle gives it the types of `like`, for
 * msv_set_method, msv_wrap or a lookup function's answer. Its context is owned as a closure's is. */
typedef void msv_handler(const msv_message *message, void *context);
MSV_API msv_implementation msv_handle(const msv_selector *like, msv_handler *handler, void *context,
                                      void (*destroy)(void *context));

/* MSV_NEXT for a handler's message, or for a copy of it with other arguments or other room for the result. */
MSV_API bool msv_pass_on(const msv_message *message);

/* Write "Circle(0x5590a0) scale(2.5)", and the result alone, as snprintf would. */
MSV_API size_t msv_format_message(char *text, size_t capacity, const msv_message *message);
MSV_API size_t msv_format_result(char *text, size_t capacity, const msv_message *message);

/* Files that share a selector may disagree on a wide integer's sign, and on whether a pointer is to char. Its type is then
 * an MSV_TYPE_INTEGER or an MSV_TYPE_POINTER, from when the second file's declaration is first used. */
typedef enum {
    MSV_TYPE_VOID = 1,
    MSV_TYPE_BOOL,
    MSV_TYPE_SIGNED,
    MSV_TYPE_UNSIGNED,
    MSV_TYPE_INTEGER,
    MSV_TYPE_FLOATING,
    MSV_TYPE_COMPLEX,
    MSV_TYPE_STRING, /* a char * or a const char * */
    MSV_TYPE_POINTER,
    MSV_TYPE_STRUCT, /* or a union */
    MSV_TYPE_OTHER   /* such as a vector */
} msv_type_kind;
typedef struct {
    msv_type_kind kind;
    size_t size;
    const char *spelling; /* as the selector's first declaration wrote it; it lives as long as the process */
    size_t alignment;
    unsigned passing; /* the runtime's */
} msv_passed_type;

/* A type that is refused is all zeros. Arguments are counted from 0. */
MSV_API size_t msv_argument_count(const msv_selector *selector);
MSV_API msv_passed_type msv_argument_type(const msv_selector *selector, size_t index);
MSV_API msv_passed_type msv_result_type(const msv_selector *selector);

/* The selector that MSV_SELECTOR would declare with these types. A scalar needs only its kind and size. A struct's type,
 * or an MSV_TYPE_OTHER, must have been read from a selector. */
MSV_API const msv_selector *msv_make_selector(const char *name, msv_passed_type result,
                                              const msv_passed_type *arguments, size_t count);

/* A selector of that name that the receiver responds to, or NULL. It makes no selector, so unknown names cost no memory.
 * It refuses if there are several. */
MSV_API const msv_selector *msv_find_selector(const void *receiver, const char *name);

/* Each stores up to `capacity` items, in no set order, and returns how many there are: the classes that msv_class_named
 * finds; and the selectors that a class has or inherits methods for, other than the runtime's own. */
MSV_API size_t msv_list_classes(msv_class **classes, size_t capacity);
MSV_API size_t msv_list_selectors(msv_class *cls, const msv_selector **selectors, size_t capacity);

#endif

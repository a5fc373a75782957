/* How a method body of no class yet is made, and how any body reads its context, for define.h. */
#ifndef MISSIVE_DETAIL_FUNCTION_H
#define MISSIVE_DETAIL_FUNCTION_H

#define MSV_FUNCTION_(Self, name, Result, ...)                                                               \
    typedef __typeof__(MSV_SIGNATURE(Result, __VA_ARGS__)) MSV_JOIN(msv_function_signature_, name);          \
    MSV_DECLARE_SAMPLE(Self, MSV_JOIN(msv_self_of_, name))                                                   \
    static MSV_BODY(MSV_JOIN(msv_function_, name), Self, Result, __VA_ARGS__);                               \
    static msv_method_record MSV_JOIN(msv_function_record_, name) __attribute__((unused)) =                  \
        MSV_METHOD_INITIALISER(MSV_RECORD_FUNCTION, 0, MSV_JOIN(msv_function_, name), NULL, MSV_CLASS(Self), \
                               MSV_SIZE_IF_COMPLETE(Self, MSV_JOIN(msv_self_of_, name)));                    \
    static MSV_BODY(MSV_JOIN(msv_function_, name), Self, Result, __VA_ARGS__)

#define MSV_CONTEXT_ (MSV_CONTEXT_OF(msv_running))

#endif

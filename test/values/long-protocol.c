// A protocol may have 32 selectors, for values and for classes, and no more.
// RUN: %each_build %t %s
// RUN: not %missive_cc -fsyntax-only -DONE_MORE %s 2>%t.errors
// RUN: grep -m1 error: %t.errors | grep 'Long requires more than 32 selectors'
#include "fixtures.h"

#define FOUR(f, prefix) f(prefix##0) f(prefix##1) f(prefix##2) f(prefix##3)
#define SIXTEEN(f, prefix) FOUR(f, prefix##0) FOUR(f, prefix##1) FOUR(f, prefix##2) FOUR(f, prefix##3)
#define DECLARE(name) MSV_SELECTOR(const char *, name);
#define AND(name) , name
SIXTEEN(DECLARE, a)
SIXTEEN(DECLARE, b)
MSV_SELECTOR(int, extra);

#define WITHOUT_FIRST(...) WITHOUT_FIRST_(__VA_ARGS__)
#define WITHOUT_FIRST_(first, ...) __VA_ARGS__
#define Short_REQUIRES WITHOUT_FIRST(~SIXTEEN(AND, b))
#ifdef ONE_MORE
#define Long_REQUIRES WITHOUT_FIRST(~SIXTEEN(AND, a)), Short_REQUIRES, extra
#else
#define Long_REQUIRES WITHOUT_FIRST(~SIXTEEN(AND, a)), Short_REQUIRES
#endif
MSV_PROTOCOL(Short);
MSV_PROTOCOL(Long, Short);

typedef struct {
    int unused;
} Value;
MSV_VALUE_TYPE(Value);
EMPTY_CLASS(Object, msv_object);
#define DEFINE(name)                                                       \
    MSV_VALUE_METHOD(Value, const char *, name) { return "value " #name; } \
    MSV_METHOD(Object, const char *, name) { return "object " #name; }
SIXTEEN(DEFINE, a)
SIXTEEN(DEFINE, b)
MSV_CONFORM(Value, Long);
MSV_CONFORM_CLASS(Object, Long);

int main(void) {
    MSV_AUTO(Object, object, MSV_NEW(Object));
    MSV_ANY(Long) value = MSV_BOX(Long, Value, 0), boxed = MSV_BOX_OBJECT(Long, Object, object.object);
    MSV_ANY(Short) converted = MSV_CONVERT(Short, &value);
    EXPECT(strcmp(MSV_CALL(&value, a00), "value a00") == 0 && strcmp(MSV_CALL(&boxed, b33), "object b33") == 0);
    EXPECT(strcmp(MSV_CALL(&converted, b33), "value b33") == 0 && MSV_CONFORMS(&boxed, Short));
    MSV_DESTROY(&value);
    MSV_DESTROY(&boxed);
    MSV_DESTROY(&converted);
}

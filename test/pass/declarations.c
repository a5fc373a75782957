// Files share one declaration of a selector, however they are linked, but not with a namesake of other types.
// UNSUPPORTED: sanitized
// DEFINE: %{parts} = for part in one two; do %missive_cc -O2 $flags -DPART=$part -c %s -o %t.$part.o; done
// RUN: flags= && %{parts} && %missive_cc -O2 %s %t.one.o %t.two.o -o %t && %t
// RUN: llvm-nm %t | grep 'missive\.[0-9]*\.size\.' | count 2
// RUN: ld -r %t.one.o %t.two.o -o %t.both.o && %missive_cc -O2 %s %t.both.o -Wl,--gc-sections -o %t && %t
// RUN: %missive_cc -O2 -flto %s %t.one.o %t.two.o -o %t && %t
// RUN: flags=-flto=thin && %{parts} && %missive_cc -O2 -flto=thin %s %t.one.o %t.two.o -o %t && %t
#include "expect.h"
#include <missive.h>

long one(void *thing), two(void *thing);

#ifdef PART
MSV_SELECTOR(long, size);
MSV_FUNCTION(msv_object, long, whole) { return (long)MSV_CONTEXT; }
long PART(void *thing) {
    if (!MSV_RESPONDS(thing, size))
        EXPECT(msv_set_method(MSV_CLASS(msv_object), MSV_SELECTOR_OF(size), MSV_CLOSURE(size, whole, (void *)3, NULL)));
    return MSV_SEND(thing, size);
}
#else
MSV_SELECTOR(double, size);

int main(void) {
    void *thing = MSV_NEW(msv_object);
    EXPECT(one(thing) == 3 && two(thing) == 3 && !MSV_RESPONDS(thing, size));
    msv_release(thing);
}
#endif

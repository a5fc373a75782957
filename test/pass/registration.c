// A program keeps one of the calls that load it, however it is linked, and that one loads every file's records.
// UNSUPPORTED: sanitized
// DEFINE: %{check} = %missive_cc -O2 $first -DPART -c %s -o %t.part.o && %missive_cc -O2 $second -c %s -o %t.main.o && \
// DEFINE:     %missive_cc -O2 $first $second %t.main.o %t.part.o -Wl,--gc-sections -o %t && %t && \
// DEFINE:     llvm-nm %t | grep 'load_image' | count 2
// RUN: first= second= && %{check}
// RUN: first=-flto=thin second=-flto=thin && %{check}
// RUN: first=-flto second=-flto && %{check}
// RUN: first=-flto=thin second= && %{check}
// RUN: first= second=-flto && %{check}
#include "expect.h"
#include <missive.h>

MSV_SELECTOR(long, size);

#ifdef PART
MSV_METHOD(msv_object, long, size) { return 3; }
#else
int main(void) {
    void *thing = MSV_NEW(msv_object);
    EXPECT(MSV_SEND(thing, size) == 3);
    msv_release(thing);
}
#endif

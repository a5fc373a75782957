// An exception that passes through a C library's method reaches its handler in the program that imports from it.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %missive_cc -O2 -fPIC -shared -x c %s -o libc-part.so
// RUN: %build/bin/missive-c++ -O2 -I%S/../Inputs -Rpass=missive %s ./libc-part.so -fmissive-import=libc-part.so -o app \
// RUN:     2>&1 | FileCheck %s --implicit-check-not="send of relay: inlined"
// RUN: ./app
// CHECK: send of twice: inlined
#include "expect.h"
#include <missive.h>

MSV_SELECTOR(int, relay, int);
MSV_SELECTOR(int, twice, int);
typedef struct {
    msv_object base;
} Wire;
MSV_DECLARE_CLASS(Wire);

#ifndef __cplusplus
int may_throw(int number);
MSV_DEFINE_CLASS(Wire, msv_object);
MSV_METHOD(Wire, int, relay, int number) { return may_throw(number) + 1; }
MSV_METHOD(Wire, int, twice, int number) { return 2 * number; }
#else
extern "C" __attribute__((noinline)) int may_throw(int number) {
    if (number > 2)
        throw number;
    return number;
}

static volatile int turns = 4;

int main() {
    Wire *wire = MSV_NEW(Wire);
    int sum = 0;
    for (int turn = 0; turn < turns; turn++) {
        try {
            sum += MSV_SEND(wire, relay, MSV_SEND(wire, twice, turn));
        } catch (int thrown) {
            sum += 100 * thrown;
        }
    }
    EXPECT(sum == 1004);
}
#endif

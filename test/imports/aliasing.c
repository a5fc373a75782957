// An inlined body takes nothing for granted about types that its guard does not test.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %missive_cc -O2 -fPIC -shared -DLIBRARY %s -o libboxes.so
// RUN: %missive_cc -O2 -Rpass=missive %s ./libboxes.so -fmissive-import=libboxes.so -o app 2>&1 | FileCheck %s
// RUN: ./app
#include "expect.h"
#include <missive.h>

MSV_SELECTOR(void, add, long);
MSV_SELECTOR(void, fill, double);
MSV_DECLARE_CLASS(Square);
MSV_DECLARE_CLASS(Box);

typedef struct Square {
    msv_object base;
    long side;
} Square;

#ifdef LIBRARY
typedef struct {
    msv_object base;
    double content;
} Box;
MSV_DEFINE_CLASS(Box, msv_object);
MSV_METHOD(Box, void, fill, double value) { self->content = value * 2; }

MSV_DEFINE_CLASS(Square, msv_object);
MSV_METHOD(Square, void, add, long amount) { self->side += amount; }
#else
/* The public header only reserves room for what the library keeps there. */
typedef struct {
    msv_object base;
    long reserved;
} Box;

/* Its method has the content of Square's, so a guard for it holds for a Square. */
typedef struct Circle {
    msv_object base;
    long radius;
} Circle;
MSV_DEFINE_STATIC_CLASS(Circle, msv_object);
MSV_METHOD(Circle, void, add, long amount) { self->radius += amount; }

static volatile int turns = 3;

/* Each writes through one pointer and sends through another, in a run of sends that one guard covers. */
__attribute__((noinline)) static long add_twice(void *receiver, Square *same) {
    long sum = 0;
    for (int turn = 0; turn < turns; turn++) {
        MSV_SEND(receiver, add, 1);
        same->side = 10;
        // CHECK: aliasing.c:[[@LINE+1]]:{{.*}} send of add: inlined the method of Circle, and 1 more like it
        MSV_SEND(receiver, add, 1);
        sum += same->side;
        MSV_SEND(receiver, add, 1);
    }
    return sum;
}

__attribute__((noinline)) static int fill_twice(void *receiver, Box *same) {
    int filled = 0;
    for (int turn = 0; turn < turns; turn++) {
        MSV_SEND(receiver, fill, 1);
        same->reserved = 0;
        // CHECK: aliasing.c:[[@LINE+1]]:{{.*}} send of fill: inlined the method of Box
        MSV_SEND(receiver, fill, 1);
        filled += same->reserved != 0;
        MSV_SEND(receiver, fill, 1);
    }
    return filled;
}

int main(void) {
    void *volatile square = MSV_NEW(Square), *volatile box = MSV_NEW(Box);
    EXPECT(add_twice(square, square) == 33);
    EXPECT(fill_twice(box, box) == 3);
}
#endif

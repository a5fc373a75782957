// A warm send of a private field's getter or setter touches the field itself: it runs no code of the method's.
// RUN: %missive_cc -O2 -fno-missive-guards %s -o %t && %t
// UNSUPPORTED: sanitized
#include "fixtures.h"

MSV_SELECTOR(short, get);
MSV_SELECTOR(void, set, short);
EMPTY_CLASS(Box, msv_object);
typedef struct {
    long before;
    short value;
} BoxFields;
MSV_DEFINE_PRIVATE(Box, BoxFields);
MSV_METHOD(Box, short, get) { return MSV_PRIVATE(Box, self)->value; }
MSV_METHOD(Box, void, set, short value) { MSV_PRIVATE(Box, self)->value = value; }

static volatile int steps = 10;

NOINLINE void count(void *box) {
    for (int i = 0; i < steps; i++)
        MSV_SEND(box, set, (short)(MSV_SEND(box, get) + 1));
}

int main(void) {
    Box *box = MSV_NEW(Box);
    count(box);
    msv_method_Box__get.method.code = abort;
    msv_method_Box__set.method.code = abort;
    count(box);
    EXPECT(MSV_PRIVATE(Box, box)->value == 20 && MSV_PRIVATE(Box, box)->before == 0);
    msv_release(box);
}

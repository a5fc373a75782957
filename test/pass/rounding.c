// A method rounds as its own file does, even where its sender's target could fuse a multiplication and an addition.
// REQUIRES: x86-64-host
// UNSUPPORTED: sanitized
// RUN: %missive_cc -O2 -flto -c %s -o %t.method.o
// RUN: %missive_cc -O2 -flto -DSENDER -mfma -c %s -o %t.sender.o
// RUN: %missive_cc -O2 -flto -shared %t.method.o %t.sender.o -o %t.so
// RUN: llvm-objdump -d %t.so | FileCheck --implicit-check-not=vfmadd %s
#include <missive.h>

MSV_SELECTOR(double, affine, double, double);

#ifdef SENDER
double repeat(void *line, double x, int times) {
    while (times--)
        x = MSV_SEND(line, affine, x, x);
    return x;
}
#else
typedef struct {
    msv_object base;
    double slope;
} Line;
MSV_DEFINE_STATIC_CLASS(Line, msv_object);

// CHECK: mulsd
MSV_METHOD(Line, double, affine, double x, double offset) { return self->slope * x + offset; }
#endif

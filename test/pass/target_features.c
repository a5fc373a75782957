// Code for a wider processor is neither shared with, nor inlined into, a file that was built without it. Files that
// agree do share.
// REQUIRES: x86-64-host
// UNSUPPORTED: sanitized
// RUN: %missive_cc -O2 -flto -DWIDE -mavx2 -c %s -o %t.wide.o
// RUN: %missive_cc -O2 -flto -DNARROW=first -c %s -o %t.first.o
// RUN: %missive_cc -O2 -flto -DNARROW=second -c %s -o %t.second.o
// RUN: %missive_cc -O2 -flto -shared %t.wide.o %t.first.o %t.second.o -Wl,--save-temps -o %t.so
// RUN: llvm-dis %t.so.0.5.precodegen.bc -o - | FileCheck %s
#include <missive.h>

MSV_SELECTOR(double, scaled, double);

// So many sends outside a loop are cold, and share a sender unless their one method is tiny.
#define THRICE(value) ((value) + (value) + (value))
#define COLD_SENDS(lens, x) THRICE(THRICE(MSV_SEND(lens, scaled, x)))

#ifdef WIDE
typedef struct {
    msv_object base;
} Lens;
MSV_DEFINE_STATIC_CLASS(Lens, msv_object);

// Not even asking gets the method into a narrower function.
#pragma clang attribute push(__attribute__((always_inline)), apply_to = function)
MSV_METHOD(Lens, double, scaled, double x) { return x * 3 / (x + 1) / (x + 2) / (x + 3) / (x + 4); }
#pragma clang attribute pop

// CHECK: define {{.*}} @wide(
// CHECK: call {{.*}}double @[[WIDE:missive.send.scaled[.0-9]*]](
double wide(void *lens, double x) { return COLD_SENDS(lens, x); }
#else
// CHECK: define {{.*}} @first(
// CHECK-NOT: @[[WIDE]](
// CHECK: call {{.*}}double @[[NARROW:missive.send.scaled[.0-9]*]](
// CHECK: define {{.*}} @second(
// CHECK: call {{.*}}double @[[NARROW]](
// CHECK: define {{.*}} @[[WIDE]](
// CHECK: fmul
// CHECK: define {{.*}} @[[NARROW]](
// CHECK-NOT: fmul
// CHECK: call {{.*}}double @msv_Lens__scaled(
double NARROW(void *lens, double x) { return COLD_SENDS(lens, x); }
#endif

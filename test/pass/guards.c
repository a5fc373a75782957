// Visible methods are inlined behind guards, which merge along a straight run and nowhere else.
// UNSUPPORTED: sanitized
// RUN: %missive_cc -O2 -fno-unroll-loops -S -emit-llvm -fno-discard-value-names %s -o %t.ll
// RUN: FileCheck %s < %t.ll
#include "fixtures.h"

typedef struct {
    msv_object base;
    long x, y;
} Point;
MSV_DEFINE_STATIC_CLASS(Point, msv_object);
MSV_SELECTOR(long, x);
MSV_SELECTOR(long, y);

// CHECK-DAG: @msv_method_Point__x = {{.*}} ptr @msv_Point__x, i64 [[X:-[0-9]+]],
// CHECK-DAG: @msv_method_Point__y = {{.*}} ptr @msv_Point__y, i64 [[Y:-[0-9]+]],
// CHECK-DAG: @missive.guarded{{.*}} i8 1, i8 {{[0-9]+}}, i16 2, {{.*}} i64 [[X]], {{.*}} i64 [[Y]],
MSV_METHOD(Point, long, x) { return self->x; }
MSV_METHOD(Point, long, y) { return self->y; }

void unknown(void);
extern volatile int device;
extern int flag;

// CHECK-LABEL: define {{.*}} @straight(
// CHECK: icmp eq i16 %near{{[0-9]*}}, %wanted
// CHECK-NEXT: br i1
// CHECK: icmp eq i64 %content{{[0-9]*}}, [[X]]
// CHECK-NOT: %near{{[0-9]*}}, %wanted
// CHECK: {{^}}}
long straight(Point *p) { return MSV_SEND(p, x) * MSV_SEND(p, y) + MSV_SEND(p, x); }

// The receiver is loaded again for each send.
// CHECK-LABEL: define {{.*}} @reloaded(
// CHECK: icmp eq i16 %near{{[0-9]*}}, %wanted
// CHECK-NEXT: br i1
// CHECK: icmp eq i64 %content{{[0-9]*}}, [[X]]
// CHECK-NOT: %near{{[0-9]*}}, %wanted
// CHECK: {{^}}}
long reloaded(Point **p) { return MSV_SEND(*p, x) * MSV_SEND(*p, y); }

#define SEPARATED_BY(name, barrier)    \
    long name(Point *p) {              \
        long first = MSV_SEND(p, x);   \
        barrier;                       \
        return first * MSV_SEND(p, y); \
    }

// CHECK-LABEL: define {{.*}} @call(
// CHECK: call void @unknown(
// CHECK: icmp eq i16 %near{{[0-9]*}}, %wanted
SEPARATED_BY(call, unknown())

// CHECK-LABEL: define {{.*}} @acquire(
// CHECK: load atomic i32, ptr @flag
// CHECK: icmp eq i16 %near{{[0-9]*}}, %wanted
SEPARATED_BY(acquire, (void)__atomic_load_n(&flag, __ATOMIC_ACQUIRE))

// CHECK-LABEL: define {{.*}} @fence(
// CHECK: fence acquire
// CHECK: icmp eq i16 %near{{[0-9]*}}, %wanted
SEPARATED_BY(fence, __atomic_thread_fence(__ATOMIC_ACQUIRE))

// CHECK-LABEL: define {{.*}} @volatile_read(
// CHECK: load volatile i32, ptr @device
// CHECK: icmp eq i16 %near{{[0-9]*}}, %wanted
SEPARATED_BY(volatile_read, (void)device)

// CHECK-LABEL: define {{.*}} @back_edge(
// CHECK: icmp eq i16 %near{{[0-9]*}}, %wanted
// CHECK: phi
// CHECK: icmp eq i16 %near{{[0-9]*}}, %wanted
long back_edge(Point *p) {
    long total = MSV_SEND(p, x);
    while (total < 1000)
        total += MSV_SEND(p, y);
    return total;
}

#define VARIANT(n)                  \
    EMPTY_CLASS(Variant##n, Point); \
    MSV_METHOD(Variant##n, long, kind) { return self->base.x * (n); }
#define TEN(n)    \
    VARIANT(n##0) \
    VARIANT(n##1) \
    VARIANT(n##2) VARIANT(n##3) VARIANT(n##4) VARIANT(n##5) VARIANT(n##6) VARIANT(n##7) VARIANT(n##8) VARIANT(n##9)
MSV_SELECTOR(long, kind);
TEN(1)
TEN(2)
TEN(3)
TEN(4)
TEN(5)

// Fifty methods, none likelier than the rest, get a cache and no guard.
// CHECK-LABEL: define {{.*}} @fifty(
// CHECK-NOT: %near
// CHECK: icmp eq ptr {{.*}}, %way.isa
// CHECK-NOT: %near
// CHECK: {{^}}}
long fifty(Point **points) {
    long total = 0;
    while (*points)
        total += MSV_SEND(*points++, kind);
    return total;
}

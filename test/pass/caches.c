// Each send becomes a test of its own ways, a call through the slot, and a miss that is laid out as unlikely.
// UNSUPPORTED: sanitized
// RUN: %missive_cc -O2 -S -emit-llvm -fno-discard-value-names %s -o - | FileCheck --check-prefixes=CHECK,TWO %s
// RUN: %missive_cc -O2 -S -emit-llvm -fno-discard-value-names -fmissive-ways=1 %s -o - | FileCheck --check-prefixes=CHECK,ONE %s
// RUN: %missive_cc -O0 -S -emit-llvm -fno-discard-value-names %s -o - | FileCheck --check-prefix=UNOPTIMISED %s
// RUN: %plain_cc -O2 -Xclang -disable-llvm-passes -S -emit-llvm %s -o %t.ll
// RUN: %opt -passes=missive,verify -missive-ways=3 -S %t.ll -o %t.once.ll && FileCheck --check-prefix=OPT %s < %t.once.ll
// RUN: %opt -passes=missive,missive,verify -missive-ways=3 -S %t.ll | diff - %t.once.ll
// RUN: not %missive_cc -c -fmissive-ways=9 %s -o %t.o 2>&1 | FileCheck --check-prefix=BAD %s
#include <missive.h>

// TWO: @missive.site = private global { i16, i16, i16, i16, ptr, i64, ptr, i64 } { i16 0, i16 2,
// ONE: @missive.site = private global { i16, i16, i16, i16, ptr, i64 } { i16 0, i16 1,
// OPT: @missive.site = private global { i16, i16, i16, i16, ptr, i64, ptr, i64, ptr, i64 }
// BAD: missive: the option ways must be 0 to 8, not '9'
MSV_SELECTOR(long, scaled, long);
MSV_SELECTOR(double, radius);
MSV_FAST_SELECTOR(3, long, nth, long);

// CHECK-LABEL: define {{.*}} @plain(
// CHECK: icmp sgt ptr %receiver, null
// CHECK: %isa = load {{volatile|atomic}} ptr, ptr %receiver
// CHECK: %held = load {{volatile|atomic}} ptr, {{.*}}[[SITE:@missive.site[.0-9]*]]
// CHECK: icmp eq ptr %held.isa, %isa
// CHECK: icmp eq i64 %held.version, %way.version
// CHECK-NEXT: br i1 {{.*}} !prof
// CHECK: call i64 %code(ptr {{.*}}%receiver, ptr {{.*}}%method, i64 {{.*}}3)
// CHECK: call i64 @msv_send_scaled(ptr {{.*}}%receiver, ptr {{.*}}[[SITE]], i64 {{.*}}3)
// UNOPTIMISED-LABEL: define {{.*}} @plain(
// UNOPTIMISED: icmp eq i64 %held.version, %way.version
long plain(void *receiver) { return MSV_SEND(receiver, scaled, 3); }

// The two sends are alike, but keep a site each.
// CHECK-LABEL: define {{.*}} @either(
// CHECK: call i64 @msv_send_scaled(ptr {{.*}}[[FIRST:@missive.site[.0-9]*]], i64
// CHECK-NOT: [[FIRST]],
// CHECK: call i64 @msv_send_scaled(ptr {{.*}}@missive.site
long either(void *a, void *b, bool first) { return first ? MSV_SEND(a, scaled, 1) : MSV_SEND(b, scaled, 1); }

// CHECK-LABEL: define {{.*}} @getter(
// CHECK: icmp eq i16 %actual, %expected
// CHECK: %field = load double
// CHECK: %offset = load
// CHECK: load double
// CHECK: call double %code(
double getter(void *receiver) { return MSV_SEND(receiver, radius); }

// CHECK-LABEL: define {{.*}} @fast(
// CHECK-NOT: missive.site
// CHECK: getelementptr inbounds {{.*}}i8, ptr %isa{{[0-9]*}}, i64 360
// CHECK-NOT: missive.site
// CHECK: call i64 %code(
long fast(void *receiver) { return MSV_SEND(receiver, nth, 1); }

// CHECK-LABEL: define {{.*}} @seldom(
// CHECK-NEXT: entry:
// CHECK-NEXT: call i64 @missive.send.scaled(ptr {{.*}}%receiver, ptr {{.*}}@missive.site
// CHECK-NEXT: ret
__attribute__((cold)) long seldom(void *receiver) { return MSV_SEND(receiver, scaled, 4); }

typedef struct {
    msv_object base;
} Child;
MSV_DECLARE_CLASS(Child);

// CHECK-LABEL: define {{.*}} @msv_Child__nth(
// CHECK-NOT: @msv_super
// CHECK: icmp eq ptr %held.after, %position
// CHECK: call i64 %code(
// CHECK: call ptr @msv_super({{.*}}@missive.site
MSV_METHOD(Child, long, nth, long index) { return MSV_SUPER(nth, index); }

// Each send becomes tests of its own ways, then the probe, and a miss that is laid out as unlikely.
// UNSUPPORTED: sanitized
// RUN: %missive_cc -O2 -S -emit-llvm -fno-discard-value-names %s -o - | FileCheck --check-prefixes=CHECK,TWO %s
// RUN: %missive_cc -O2 -S -emit-llvm -fno-discard-value-names -fmissive-ways=1 %s -o - | FileCheck --check-prefixes=CHECK,ONE %s
// RUN: %missive_cc -O2 -S -emit-llvm -fno-discard-value-names %s -o - | FileCheck --check-prefix=SITELESS %s
// RUN: %missive_cc -O0 -S -emit-llvm -fno-discard-value-names %s -o - | FileCheck --check-prefix=UNOPTIMISED %s
// RUN: %plain_cc -O2 -Xclang -disable-llvm-passes -S -emit-llvm %s -o %t.ll
// RUN: %opt -passes=missive,verify -missive-ways=3 -S %t.ll -o %t.once.ll && FileCheck --check-prefix=OPT %s < %t.once.ll
// RUN: %opt -passes=missive,missive,verify -missive-ways=3 -S %t.ll | diff - %t.once.ll
// RUN: not %missive_cc -c -fmissive-ways=9 %s -o %t.o 2>&1 | FileCheck --check-prefix=BAD %s
#include <missive.h>

// TWO: @missive.site = private global { i16, i16, i32, [8 x i64] } { i16 0, i16 2,
// ONE: @missive.site = private global { i16, i16, i32, [5 x i64] } { i16 0, i16 1,
// OPT: @missive.site = private global { i16, i16, i32, [11 x i64] } { i16 0, i16 3,
// BAD: missive: the option ways must be 0 to 8, not '9'
MSV_SELECTOR(long, scaled, long);
MSV_SELECTOR(double, radius);
MSV_FAST_SELECTOR(3, long, nth, long);

// CHECK-LABEL: define {{.*}} @plain(
// CHECK: icmp sgt ptr %receiver, null
// CHECK: %isa = load {{volatile|atomic}} ptr, ptr %receiver
// CHECK: %way.isa = load {{volatile|atomic}} ptr, {{.*}}[[SITE:@missive.site[.0-9]*]]
// CHECK: icmp eq ptr {{.*}}, %way.isa
// CHECK: icmp eq i64 %way.version, %slot.version
// CHECK-NEXT: br i1 {{.*}} !prof
// CHECK: call i64 %code(ptr {{.*}}%receiver, ptr {{.*}}%method, i64 {{.*}}3)
// CHECK: icmp eq i64 %key, %entry.key
// CHECK: call i64 %code{{[0-9]*}}(
// CHECK: call i64 @msv_send_{{[0-9]+}}_scaled(ptr {{.*}}%receiver, ptr {{.*}}[[SITE]], i64 {{.*}}3)
// UNOPTIMISED-LABEL: define {{.*}} @plain(
// UNOPTIMISED: icmp eq i64 %way.version, %slot.version
long plain(void *receiver) { return MSV_SEND(receiver, scaled, 3); }

// The two sends are alike, but keep a site each.
// CHECK-LABEL: define {{.*}} @either(
// CHECK: call i64 @msv_send_{{[0-9]+}}_scaled(ptr {{.*}}[[FIRST:@missive.site[.0-9]*]], i64
// CHECK-NOT: [[FIRST]],
// CHECK: call i64 @msv_send_{{[0-9]+}}_scaled(ptr {{.*}}@missive.site
long either(void *a, void *b, bool first) { return first ? MSV_SEND(a, scaled, 1) : MSV_SEND(b, scaled, 1); }

// CHECK-LABEL: define {{.*}} @getter(
// CHECK: icmp eq i64 %actual, %expected
// CHECK: %field = load double
// CHECK: ashr i64 %actual, 32
// CHECK: load double
// CHECK: call double %code(
double getter(void *receiver) { return MSV_SEND(receiver, radius); }

// CHECK-LABEL: define {{.*}} @fast(
// CHECK-NOT: missive.site
// CHECK: getelementptr inbounds {{.*}}i8, ptr %fast, i64 88
// CHECK-NOT: missive.site
// CHECK: call i64 %code(
long fast(void *receiver) { return MSV_SEND(receiver, nth, 1); }

// CHECK-LABEL: define {{.*}} @seldom(
// TWO-NEXT: entry:
// TWO-NEXT: call i64 @msv_send_{{[0-9]+}}_scaled(ptr {{.*}}%receiver, ptr {{.*}}null,
// TWO-NEXT: ret
// ONE: icmp eq ptr {{.*}}, %way.isa
__attribute__((cold)) long seldom(void *receiver) { return MSV_SEND(receiver, scaled, 4); }

// A long function that no loop reaches has the probe alone, and tests its receiver for a tag once.
// CHECK-LABEL: define {{.*}} @once(
// TWO: icmp sgt ptr %receiver, null
// TWO-NOT: {{way.isa|icmp sgt}}
// TWO: icmp eq i64 {{.*}}, %entry.key
// TWO-NOT: {{way.isa|icmp sgt}}
// TWO: {{^}}}
#define THRICE(value) ((value) + (value) + (value))
long once(void *receiver) { return THRICE(THRICE(MSV_SEND(receiver, scaled, 5))); }

// The relay of sends that have no site does not look for one.
// SITELESS-LABEL: define {{.*}} @msv_send_{{[0-9]+}}_settle(
// SITELESS-NOT: load {{.*}}%msv_at
// SITELESS: call {{.*}}@msv_lookup(ptr {{.*}}%msv_self, ptr {{.*}}null,
MSV_SELECTOR(void, settle);
__attribute__((cold)) void unrepeated(void *receiver) { MSV_SEND(receiver, settle); }

typedef struct {
    msv_object base;
} Child;
MSV_DECLARE_CLASS(Child);
MSV_SELECTOR(long, inherited);

// A super send has the relay's probe in place.
// CHECK-LABEL: define {{.*}} @msv_Child__inherited(
// CHECK-NOT: call {{.*}}@msv_send_{{[0-9]+}}_inherited
// CHECK: call {{.*}}@msv_lookup(
MSV_METHOD(Child, long, inherited) { return MSV_SUPER(inherited); }

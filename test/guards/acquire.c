// What a send does, and what follows it, reads memory after the test that chose the method, however LLVM optimises it
// afterwards. LLVM reads `setting` early for the conditional, where the program itself may not read it at all.
// UNSUPPORTED: sanitized
// RUN: %missive_cc -O2 -S -emit-llvm -fno-discard-value-names %s -o %t.ll && FileCheck %s < %t.ll
// RUN: opt -O2 -S %t.ll | FileCheck %s
#include "fixtures.h"

MSV_SELECTOR(long, current);
MSV_SELECTOR(long, other);
MSV_SELECTOR(long, unseen);
EMPTY_CLASS(Dial, msv_object);
EMPTY_CLASS(Knob, msv_object);

long setting;
Dial *chosen;
MSV_METHOD(Dial, long, current) { return setting; }
MSV_METHOD(Dial, long, other) { return 3; }

// CHECK-LABEL: define {{.*}} @inlined(
// CHECK: icmp eq i16 %near{{[0-9]*}}, %wanted
// CHECK: load i64, ptr @setting
// CHECK: {{^}}}
long inlined(Dial *dial, bool is_set) {
    long early = is_set ? setting : 1;
    return early * MSV_SEND(dial, current) + MSV_SEND(dial, other);
}

// The accessor path makes no call, and the last load is not the early one on any path.
// CHECK-LABEL: define {{.*}} @after_accessor(
// CHECK: load i64, ptr @setting
// CHECK: = phi i64 {{.*}}%field
// CHECK: load i64, ptr @setting
// CHECK: {{^}}}
long after_accessor(void *dial, bool is_set) {
    long early = is_set ? setting : 1;
    long answer = MSV_SEND(dial, unseen);
    return early * (answer ^ setting);
}

// An early read of a receiver does not stand for a later one, unless the program has sent to it.
// CHECK-LABEL: define {{.*}} @later_receiver(
// CHECK: icmp eq i16 %near{{[0-9]*}}, %wanted
// CHECK: load ptr, ptr @chosen
// CHECK: icmp eq i16 %near{{[0-9]*}}, %wanted
// CHECK: {{^}}}
long later_receiver(Dial *dial, bool is_set, Dial **early) {
    Dial *seen = is_set ? chosen : NULL;
    long total = MSV_SEND(dial, current);
    total += MSV_SEND(chosen, other);
    *early = seen;
    return total;
}

// A function that was set at run time sees the changes before it, so an earlier guard does not answer for its sends.
// CHECK-LABEL: define {{.*}} @through_function(
// CHECK: icmp eq i16 %near{{[0-9]*}}, %wanted
// CHECK: icmp eq i16 %near{{[0-9]*}}, %wanted
// CHECK: icmp eq i16 %near{{[0-9]*}}, %wanted
// CHECK: {{^}}}
MSV_SELECTOR(long, turn, Dial *);
MSV_FUNCTION(Knob, long, turned, Dial *dial) { return MSV_SEND(dial, other); }
long through_function(Dial *dial, Knob *knob) { return MSV_SEND(dial, current) + MSV_SEND(knob, turn, dial); }
void install(void) { MSV_SET_METHOD(MSV_CLASS(Knob), turn, turned); }

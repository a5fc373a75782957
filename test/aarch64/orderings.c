// Emulation on a strongly ordered host cannot show a missing ordering, so the instructions themselves are checked:
// every word that the runtime publishes is read with an acquire load, in the order that the protocol needs.
// REQUIRES: aarch64
// UNSUPPORTED: sanitized
// The IR shows which word each load reads. In the assembly, the probe and a fast send use ldar, with the plugin or without.
// RUN: %missive_cc --target=aarch64-linux-gnu -O2 -fmissive-ways=1 -S -emit-llvm -fno-discard-value-names %s -o - \
// RUN:     | FileCheck %s
// RUN: %missive_cc --target=aarch64-linux-gnu -O2 -fmissive-ways=0 -S %s -o - | FileCheck %s --check-prefix=TABLE
// RUN: %plain_cc --target=aarch64-linux-gnu -O2 -S %s -o - | FileCheck %s --check-prefix=TABLE
#include <missive.h>

MSV_SELECTOR(long, unseen, long);
MSV_SELECTOR(long, getter);
MSV_SELECTOR(long, seen);
MSV_FAST_SELECTOR(0, long, fast);
typedef struct {
    msv_object base;
} Thing;
MSV_DEFINE_STATIC_CLASS(Thing, msv_object);
MSV_METHOD(Thing, long, seen) { return 42; }

// CHECK-LABEL: define {{.*}} @through_site(
// CHECK: %isa{{[0-9]*}} = load atomic {{.*}} acquire
// CHECK: %way.isa{{[0-9]*}} = load atomic {{.*}} acquire
// CHECK: %slot{{[0-9]*}} = load atomic {{.*}} acquire
// CHECK: %way.version{{[0-9]*}} = load atomic {{.*}} acquire
// CHECK: %slot.version{{[0-9]*}} = load atomic {{.*}} acquire
// CHECK: %method{{[0-9]*}} = load atomic {{.*}} acquire
// CHECK: %mask{{[0-9]*}} = load atomic {{.*}} acquire
// CHECK: %entries{{[0-9]*}} = load atomic {{.*}} acquire
// CHECK: %entry.key{{[0-9]*}} = load atomic {{.*}} acquire
// CHECK: %method{{[0-9]*}} = load atomic {{.*}} acquire
// TABLE-LABEL: through_site:
// TABLE:       ldar w
// TABLE:       ldar x
// TABLE:       ldar x
// TABLE:       cmp
// TABLE:       ldar x1
long through_site(void *object) { return MSV_SEND(object, unseen, 1); }

// CHECK-LABEL: define {{.*}} @through_offset(
// CHECK: %isa{{[0-9]*}} = load atomic {{.*}} acquire
// CHECK: %mask{{[0-9]*}} = load atomic {{.*}} acquire
// CHECK: %entries{{[0-9]*}} = load atomic {{.*}} acquire
// CHECK: %actual{{[0-9]*}} = load atomic {{.*}} acquire
// CHECK: %field = load i64
// CHECK: %constant{{[0-9]*}} = load atomic {{.*}} acquire
// TABLE-LABEL: through_offset:
long through_offset(void *object) { return MSV_SEND(object, getter); }

// CHECK-LABEL: define {{.*}} @through_guard(
// CHECK: %isa{{[0-9]*}} = load atomic {{.*}} acquire
// CHECK: %near{{[0-9]*}} = load atomic {{.*}} acquire
// CHECK: %mask{{[0-9]*}} = load atomic {{.*}} acquire
// CHECK: %entries{{[0-9]*}} = load atomic {{.*}} acquire
// CHECK: %entry.key{{[0-9]*}} = load atomic {{.*}} acquire
// CHECK: %method{{[0-9]*}} = load atomic {{.*}} acquire
// CHECK: %content{{[0-9]*}} = load atomic {{.*}} acquire
long through_guard(void *object) { return MSV_SEND(object, seen); }

// CHECK-LABEL: define {{.*}} @through_table(
// CHECK: %isa{{[0-9]*}} = load atomic {{.*}} acquire
// CHECK: %fast{{[0-9]*}} = load atomic {{.*}} acquire
// CHECK: %method{{[0-9]*}} = load atomic {{.*}} acquire
// TABLE-LABEL:   through_table:
// TABLE-COUNT-2: ldar x
// TABLE:         ldar x1
long through_table(void *object) { return MSV_SEND(object, fast); }

// Remarks come at each send's own line, and so do the instructions that it is lowered to.
// RUN: %missive_cc -O2 -c %s -o %t.o -Rpass=missive -Rpass-missed=missive -fno-caret-diagnostics 2>&1 | FileCheck %s
// RUN: %missive_cc -O2 -g -S -emit-llvm -fno-discard-value-names %s -o - | FileCheck --check-prefix=DEBUG %s
#include "fixtures.h"

MSV_SELECTOR(long, unseen, long);
MSV_SELECTOR(long, seen);
MSV_FAST_SELECTOR(0, long, quick, long);
EMPTY_CLASS(Thing, msv_object);
MSV_METHOD(Thing, long, seen) { return 1; }
MSV_SELECTOR(long, varied);
EMPTY_CLASS(Other, msv_object);
MSV_METHOD(Thing, long, varied) { return 1; }
MSV_METHOD(Other, long, varied) { return 2; }

// CHECK-DAG: remarks.c:[[@LINE+5]]:{{.*}} send of unseen: not inlined: none of its methods is in sight
// CHECK-DAG: remarks.c:[[@LINE+4]]:{{.*}} send of unseen: inline cache of 2 ways
// DEBUG: %way.isa = load {{.*}} !dbg [[AT:![0-9]+]]
// DEBUG: call i64 %code({{.*}} !dbg [[AT]]
// DEBUG: [[AT]] = !DILocation(line: [[@LINE+1]],
long cached(void *thing) { return MSV_SEND(thing, unseen, 1); }

// CHECK-DAG: remarks.c:[[@LINE+1]]:{{.*}} send of seen: inlined the method of Thing behind a guard
long guarded(void *thing) { return MSV_SEND(thing, seen); }

// CHECK-DAG: remarks.c:[[@LINE+1]]:{{.*}} send of quick: calls through the fast-method table
long fast(void *thing) { return MSV_SEND(thing, quick, 1); }

// CHECK-DAG: remarks.c:[[@LINE+2]]:{{.*}} send of seen: not inlined: the send is not expected to run often
// CHECK-DAG: remarks.c:[[@LINE+1]]:{{.*}} send of seen: left as a call, since it is hardly expected to run
__attribute__((cold)) long seldom(void *thing) { return MSV_SEND(thing, seen); }

// CHECK-DAG: remarks.c:[[@LINE+1]]:{{.*}} send of unseen: probes its class's table in place
long optional(void *thing) { return MSV_SEND_OR(0, thing, unseen, 1); }

#define THRICE(value) ((value) + (value) + (value))

// CHECK-DAG: remarks.c:[[@LINE+1]]:{{.*}} send of varied: calls a sender that is shared with other cold sends
long shared(void *thing) { return THRICE(THRICE(MSV_SEND(thing, varied))); }

// CHECK-DAG: remarks.c:[[@LINE+1]]:{{.*}} send of seen: inlined the method of Thing behind a guard
long cold_but_tiny(void *thing) { return THRICE(THRICE(MSV_SEND(thing, seen))); }

// CHECK-DAG: remarks.c:[[@LINE+1]]:{{.*}} send of unseen: probes its class's table in place
long probed(void *thing) { return THRICE(THRICE(MSV_SEND(thing, unseen, 1))); }

// clang goes through all the declarations of a variable at each use. If sends declared any again, the time to compile them
// would grow with the square of their number.
// RUN: %missive_cc -fsyntax-only %s
// RUN: %missive_cc -E -P %s | FileCheck %s
#include <missive.h>

MSV_SELECTOR(long, number);
typedef struct {
    msv_object base;
} Thing;
MSV_DEFINE_STATIC_CLASS(Thing, msv_object);

// CHECK: long first_sends =
// CHECK-NOT: extern
// CHECK: return first_sends + other_sends;
MSV_METHOD(Thing, long, number) {
    long first_sends = MSV_SEND(self, number) + MSV_SUPER(number) + MSV_NEXT(number);
    long other_sends = MSV_SEND_OR(0, self, number) + MSV_TRY_SEND(self, number) + MSV_RESPONDS(self, number);
    return first_sends + other_sends;
}

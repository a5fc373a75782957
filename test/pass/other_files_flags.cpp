// One file's flags, and its being C, stay out of another file's sends in an LTO link, whichever file comes first.
// UNSUPPORTED: sanitized
// RUN: %missive_cc -O2 -flto -c %s -o %t.main.o
// RUN: %missive_cc -O2 -flto -ffast-math -c %S/Inputs/gauge_sender.c -o %t.fast.o
// RUN: %build/bin/missive-c++ -O2 -flto %t.fast.o %t.main.o -o %t && %t
// RUN: %build/bin/missive-c++ -O2 -flto %t.main.o %t.fast.o -o %t && %t
#include "Inputs/gauge.h"
#include <float.h>

struct Gauge {
    msv_object base;
};
MSV_DEFINE_STATIC_CLASS(Gauge, msv_object);

MSV_METHOD(Gauge, double, reading, double input) {
    if (input < 0)
        throw input;
    return __builtin_isnan(input) ? 7 : input;
}
MSV_METHOD(Gauge, double, smallest) { return DBL_MIN; }

__attribute__((cold, noinline)) static double read_here(void *gauge, double input) {
    try {
        return MSV_SEND(gauge, reading, input);
    } catch (double) {
        return -1;
    }
}

int main() {
    Gauge *gauge = MSV_NEW(Gauge);
    for (volatile int round = 0; round < 3; round = round + 1) {
        EXPECT(read_elsewhere(gauge, 2) == 2);
        EXPECT(smallest_elsewhere(gauge) == DBL_MIN);
        EXPECT(read_here(gauge, -5) == -1);
        EXPECT(read_here(gauge, __builtin_nan("")) == 7);
    }
    msv_release(gauge);
}

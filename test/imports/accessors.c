// A send tests for an accessor only if the imported methods suggest that it will meet one.
// RUN: %missive_cc -O2 -DMETHODS -c %s -o %t.methods.o
// RUN: %missive_cc -O2 -c %s -o %t.o -fmissive-import=%t.methods.o -Rpass=missive -fno-caret-diagnostics 2>%t
// RUN: grep 'send of advance' %t | FileCheck %s --check-prefix=NONE
// RUN: grep 'send of label' %t | FileCheck %s --check-prefix=CONSTANT
#include <missive.h>

MSV_SELECTOR(void, advance, double);
MSV_SELECTOR(char *, label);

#ifdef METHODS
typedef struct {
    msv_object base;
} Clock;
MSV_DEFINE_CLASS(Clock, msv_object);
static double now;
static char name[8];
double read_clock(void) { return now; }
MSV_METHOD(Clock, void, advance, double step) { now += step; }
MSV_METHOD(Clock, char *, label) { return name; }
#else
// NONE: inline cache of 2 ways [
// CONSTANT: with no call for an accessor
void advance_all(void **clocks, char **labels) {
    while (*clocks) {
        MSV_SEND(*clocks, advance, 0.5);
        *labels++ = MSV_SEND(*clocks++, label);
    }
}
#endif

// A gate inlines the functions that its file gives a destructor, and still calls any other.
// RUN: %if !sanitized %{ %missive_cc -O2 -S -emit-llvm %s -o - | FileCheck %s --check-prefix=IR %}
// RUN: %each_build %t %s
#include "fixtures.h"

MSV_SELECTOR(long, value, long);
EMPTY_CLASS(Thing, msv_object);
MSV_FUNCTION(Thing, long, scaled, long number) { return 1001 * number + (long)MSV_CONTEXT; }
MSV_FUNCTION(Thing, long, unforeseen, long number) { return 2002 * number + (long)MSV_CONTEXT; }

// IR-LABEL: define internal {{.*}} @msv_gate_for_{{[0-9]+}}_value(
// IR-NOT:   2002
// IR:       mul {{.*}} 1001
// IR-NOT:   2002
// IR:       {{^}}}

static void forget(void *context) { (void)context; }

static long value_with(msv_implementation closure) {
    static Thing thing = {MSV_STATIC_HEADER(Thing)};
    closure.destroy = forget;
    EXPECT(msv_set_method(MSV_CLASS(Thing), MSV_SELECTOR_OF(value), closure));
    return MSV_SEND(&thing, value, 1) + MSV_SEND(&thing, value, 0);
}

int main(void) {
    EXPECT(value_with(MSV_CLOSURE(value, scaled, (void *)1, forget)) == 1003);
    EXPECT(value_with(MSV_CLOSURE(value, unforeseen, (void *)2, NULL)) == 2006);
}

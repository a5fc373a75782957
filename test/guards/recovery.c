// Guards really hold: warm sends make no call, until a companion is replaced and again once it is restored. A replacement
// that the file sets gets a guard of its own.
// RUN: %missive_cc -O2 -Wl,--wrap=msv_lookup %s -o %t && %t
// RUN: %missive_cc -O2 -Wl,--wrap=msv_lookup -flto %s -o %t && %t
#include "Inputs/spy.h"
#include "fixtures.h"
#include "misses.h"

MSV_SELECTOR(long, width);
MSV_SELECTOR(long, height);
MSV_SELECTOR(long, area);
MSV_SELECTOR(long, corners);
EMPTY_CLASS(Box, msv_object);
EMPTY_CLASS(Crate, Box);
MSV_METHOD(Box, long, width) { return 2; }
MSV_METHOD(Box, long, height) { return 3; }
MSV_METHOD(Box, long, area) { return MSV_SEND(self, width) * MSV_SEND(self, height); }
MSV_METHOD(Box, long, corners) { return 4; }
MSV_FUNCTION(Box, long, rounded) { return 0; }
MSV_FUNCTION(Box, long, unforeseen) { return (long)MSV_CONTEXT; }

// This counts the calls of area that are not inlined, and makes them all the same.
static volatile long area_calls;
static long (*area_code)(void *, const msv_method *);
static MSV_CALLS_METHODS long count_area(void *self, const msv_method *method) {
    area_calls++;
    return area_code(self, method);
}

NOINLINE long sum(Box *box, long turns) {
    long total = 0;
    for (long turn = 0; turn < turns; turn++)
        total += MSV_SEND(box, area);
    return total;
}

NOINLINE long count_corners(Box *box) { return MSV_SEND(box, corners); }

static long calls_in_ten_turns(Box *box) {
    area_calls = 0;
    EXPECT(MISSES_IN(1, sum(box, 10)) == 0);
    return area_calls;
}

int main(void) {
    msv_method *area = &record_for(MSV_CLASS(Box), MSV_SELECTOR_OF(area))->method;
    area_code = (long (*)(void *, const msv_method *))area->code;
    area->code = (msv_code)count_area;

    Box *box = (Box *)MSV_NEW(Crate);
    msv_implementation original = msv_get_method(MSV_CLASS(Box), MSV_SELECTOR_OF(height));
    EXPECT(sum(box, 2) == 12 && calls_in_ten_turns(box) == 0);
    EXPECT(msv_set_method(MSV_CLASS(Box), MSV_SELECTOR_OF(height), MSV_CLOSURE(height, unforeseen, (void *)5, NULL)));
    EXPECT(sum(box, 2) == 20 && calls_in_ten_turns(box) == 10);
    EXPECT(msv_set_method(MSV_CLASS(Box), MSV_SELECTOR_OF(height), original));
    EXPECT(sum(box, 2) == 12 && calls_in_ten_turns(box) == 0);

    EXPECT(count_corners(box) == 4 && MSV_SET_OWN_METHOD(box, corners, rounded) && count_corners(box) == 0);
    EXPECT(sum(box, 2) == 12 && calls_in_ten_turns(box) == 0 && MISSES_IN(10, count_corners(box)) == 0);
    msv_release(box);
}

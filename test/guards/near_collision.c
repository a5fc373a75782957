// Two files choose the same near guard for selectors of one class. Both sends still run inlined, whichever came first, and
// each sees a change to its own method alone.
// UNSUPPORTED: sanitized
// RUN: %missive_cc -O2 -DOTHER_FILE -c %s -o %t.o
// RUN: %missive_cc -O2 -Wl,--wrap=msv_lookup %s %t.o -o %t && %t && %t height-first
#include "expect.h"
#include <missive.h>

MSV_SELECTOR(long, area);
MSV_SELECTOR(long, height);
typedef struct {
    msv_object base;
    long side;
} Square;
MSV_DECLARE_CLASS(Square);
long height_of(Square *square);

#ifdef OTHER_FILE
MSV_METHOD(Square, long, height) { return self->side + 1; }
long height_of(Square *square) { return MSV_SEND(square, height); }
#else
#include "Inputs/spy.h"
#include "misses.h"

MSV_DEFINE_CLASS(Square, msv_object);
MSV_METHOD(Square, long, area) { return self->side * self->side; }
MSV_FUNCTION(Square, long, unforeseen) { return (long)MSV_CONTEXT; }
__attribute__((noinline)) static long area_of(Square *square) { return MSV_SEND(square, area); }

int main(int argc, char **argv) {
    msv_class *cls = MSV_CLASS(Square);
    const msv_selector *area = MSV_SELECTOR_OF(area), *height = MSV_SELECTOR_OF(height);
    Square *square = MSV_NEW(Square);
    square->side = 3;
    if (argc > 1 && argv[1])
        EXPECT(height_of(square) == 4);
    EXPECT(area_of(square) == 9 && height_of(square) == 4 && near_guards_in_use(cls) == 1);

    spy_on(cls, area);
    spy_on(cls, height);
    EXPECT(MISSES_IN(10, EXPECT(area_of(square) == 9 && height_of(square) == 4)) == 0);
    EXPECT(msv_set_method(cls, area, MSV_CLOSURE(area, unforeseen, (void *)7, NULL)));
    EXPECT(area_of(square) == 7 && height_of(square) == 4 && spied_calls == 0);
    EXPECT(msv_set_method(cls, height, MSV_CLOSURE(height, unforeseen, (void *)8, NULL)));
    EXPECT(area_of(square) == 7 && height_of(square) == 8);
    msv_release(square);
}
#endif

// A file may declare a selector many times, before and after using it. Each use then means the one selector.
// RUN: %each_build %t %s
// RUN: %gcc -O0 %s -o %t && %t
// RUN: %gcc -O2 -flto -save-temps=obj %s -o %t && %t
// RUN: %missive_cc -O2 -flto=thin -Wpedantic -Wshadow %s -o %t && %t
// RUN: %missive_cc -O2 -x c++ %s -lstdc++ -o %t && %t
// RUN: %gcc -O2 -x c++ %s -lstdc++ -o %t && %t
// RUN: %missive_cc -O2 -x c-header %S/Inputs/common.h -o %t.pch
// RUN: %missive_cc -O2 -include-pch %t.pch %s -o %t && %t
// RUN: %missive_cc -O2 -Rpass=missive -c %s -o %t.o 2>&1 | grep 'send of area: .* the method of Box'
#include "Inputs/common.h"
#include "expect.h"

typedef struct {
    msv_object base;
    Point corner;
} Box;
MSV_DEFINE_STATIC_CLASS(Box, msv_object);
MSV_METHOD(Box, double, area) { return self->corner.x * self->corner.y; }

static MSV_CACHE(area) early_cache;
const msv_selector *early_use(Box *box, double *area);
const msv_selector *early_use(Box *box, double *area) {
    *area = MSV_SEND(box, area) + (double)MSV_SEND(box, count);
    return MSV_SELECTOR_OF(area);
}

#include "Inputs/common.h" // NOLINT(readability-duplicate-include)
MSV_SELECTOR(Point, move, Point, int);

MSV_METHOD(Box, long, count) { return 7; }
MSV_METHOD(Box, int, delete) { return 9; }
MSV_METHOD(Box, Point, move, Point by, int times) {
    self->corner.x += by.x * times;
    self->corner.y += by.y * times;
    return self->corner;
}
MSV_FUNCTION(Box, double, fixed_area) { return *(double *)MSV_CONTEXT; }

static const struct {
    char key;
    msv_declaration *selector;
} bindings[] = {{'a', MSV_DECLARATION(area)}, {'m', MSV_DECLARATION(move)}};

int main(void) {
    Box *box = MSV_NEW(Box);
    const Box *read_only = box;
    Point step = {1, 2};
    double area;
    EXPECT(MSV_SEND(box, move, step, 2).y == 4 && MSV_SEND(read_only, area) == 8 && MSV_SEND(read_only, delete) == 9);
    EXPECT(early_use(box, &area) == MSV_SELECTOR_OF(area) && area == 15);
    EXPECT(bindings[1].key == 'm' && msv_declared_selector(bindings[1].selector) == MSV_SELECTOR_OF(move));

    MSV_CACHE(area) *cache = &early_cache;
    EXPECT(MSV_CACHE_INIT(cache, area, msv_declared_selector(bindings[0].selector)));
    double *fixed = (double *)malloc(sizeof *fixed);
    *fixed = 3;
    EXPECT(msv_set_method(msv_own_class(box), MSV_SELECTOR_OF(area), MSV_CLOSURE(area, fixed_area, fixed, free)));
    EXPECT(MSV_SEND_CACHED(box, cache, area) == 3);
    msv_release(box);
}

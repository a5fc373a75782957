#include "toolkit.h"

#ifndef WEIGHT
#define WEIGHT 3
#endif
#ifndef SERIALS
#define SERIALS serials
#endif

struct Widget {
    msv_object base;
#ifdef PADDED
    long padding;
#endif
    long depth;
};
MSV_DEFINE_CLASS(Widget, msv_object);

Widget *new_widget(long depth) { return MSV_NEW(Widget, .depth = depth); }

void *last_caller;
static volatile long zero;
__attribute__((noinline)) long mark(void) {
    last_caller = __builtin_return_address(0);
    return zero;
}

long SERIALS;

MSV_METHOD(Widget, long, depth) { return mark() + self->depth; }
MSV_METHOD(Widget, long, weight) { return mark() + WEIGHT; }
MSV_METHOD(Widget, long, serial) { return mark() + ++SERIALS; }
MSV_METHOD(Widget, Point, origin) { return (Point){1, 2}; }
MSV_METHOD(Widget, Size, extent) {
    Point corner = MSV_SEND(self, origin);
    return (Size){corner.y, corner.x + (double)mark()};
}
MSV_METHOD(Widget, Frame, inset, Frame frame) {
    frame.edges[5] += mark() + 1;
    return frame;
}

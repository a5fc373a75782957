// In C++, selectors may be declared in namespaces, and sent from templates and lambdas to whatever converts to a pointer.
// RUN: %missive_cc -O2 %s -lstdc++ -o %t && %t
// RUN: %gcc -O0 %s -lstdc++ -o %t && %t
#include "expect.h"
#include <missive.h>

namespace ui {
MSV_SELECTOR(int, draw, (int, times));

struct Box {
    msv_object base;
};
MSV_DEFINE_STATIC_CLASS(Box, msv_object);
MSV_METHOD(Box, int, draw, int times) { return times; }

struct Handle {
    Box *box;
    operator void *() const { return box; }
};

template <class Widget> int draw_once(Widget *widget) {
    decltype(MSV_SEND(widget, draw, 1)) drawn = MSV_SEND(widget, draw, 1);
    return drawn;
}

static void check() {
    MSV_AUTO(Box, made, MSV_NEW(Box));
    const Handle handle = {MSV_MOVE(made.object)};
    auto draw_twice = [&] { return MSV_SEND(handle, draw, 2); };
    EXPECT(draw_once(handle.box) == 1 && draw_twice() == 2);
    EXPECT(MSV_SEND(nullptr, draw, 3) == 0 && MSV_SEND(NULL, draw, 3) == 0);
    msv_release(handle);
}
} // namespace ui

int main() { ui::check(); }

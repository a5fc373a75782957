#include "../scene.h"

DEFINE_CLASS(Box, Shape);

METHOD(Box, long, area) { return SEND(self, get_width) * SEND(self, get_height); }

METHOD(Box, bool, contains, long x, long y) {
    long across = x - SEND(self, get_left), down = y - SEND(self, get_top);
    return across >= 0 && across < SEND(self, get_width) && down >= 0 && down < SEND(self, get_height);
}

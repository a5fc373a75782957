#include "../scene.h"

DEFINE_CLASS(Disc, Shape);

METHOD(Disc, long, area) { return SEND(self, get_width) * SEND(self, get_width) * 201 / 256; }

METHOD(Disc, bool, contains, long x, long y) {
    long radius = SEND(self, get_width) / 2;
    long across = x - SEND(self, get_left) - radius, down = y - SEND(self, get_top) - radius;
    return across * across + down * down <= radius * radius;
}

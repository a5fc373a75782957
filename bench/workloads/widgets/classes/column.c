#include "../widgets.h"

DEFINE_CLASS(Column, Container);

METHOD(Column, void, measure, int room) {
    int width = 0, height = 0;
    for (Widget *child = SEND(self, get_first); child; child = SEND(child, get_next)) {
        if (SEND(child, is_hidden))
            continue;
        SEND(child, measure, room);
        width = larger(width, SEND(child, get_width));
        height += SEND(child, get_height) + SEND(self, get_gap);
    }
    SEND(self, set_width, width);
    SEND(self, set_height, height);
}

METHOD(Column, void, place, int x, int y) {
    SUPER(Widget, place, x, y);
    for (Widget *child = SEND(self, get_first); child; child = SEND(child, get_next)) {
        if (SEND(child, is_hidden))
            continue;
        SEND(child, place, x, y);
        y += SEND(child, get_height) + SEND(self, get_gap);
    }
}

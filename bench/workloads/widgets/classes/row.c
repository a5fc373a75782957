#include "../widgets.h"

DEFINE_CLASS(Row, Container);

METHOD(Row, void, measure, int room) {
    int width = 0, height = 0;
    for (Widget *child = SEND(self, get_first); child; child = SEND(child, get_next)) {
        if (SEND(child, is_hidden))
            continue;
        SEND(child, measure, larger((room - width) / 2, ICON_SIZE));
        width += SEND(child, get_width) + SEND(self, get_gap);
        height = larger(height, SEND(child, get_height));
    }
    SEND(self, set_width, width);
    SEND(self, set_height, height);
}

METHOD(Row, void, place, int x, int y) {
    SUPER(Widget, place, x, y);
    for (Widget *child = SEND(self, get_first); child; child = SEND(child, get_next)) {
        if (SEND(child, is_hidden))
            continue;
        SEND(child, place, x, y + (SEND(self, get_height) - SEND(child, get_height)) / 2);
        x += SEND(child, get_width) + SEND(self, get_gap);
    }
}

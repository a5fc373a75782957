#include "../widgets.h"

DEFINE_CLASS(Widget, Root);

METHOD(Widget, int, get_x) { return self->x; }
METHOD(Widget, int, get_y) { return self->y; }
METHOD(Widget, int, get_width) { return self->width; }
METHOD(Widget, int, get_height) { return self->height; }
METHOD(Widget, bool, is_hidden) { return self->hidden; }
METHOD(Widget, Widget *, get_next) { return self->next; }
METHOD(Widget, void, set_x, int x) { self->x = x; }
METHOD(Widget, void, set_y, int y) { self->y = y; }
METHOD(Widget, void, set_width, int width) { self->width = width; }
METHOD(Widget, void, set_height, int height) { self->height = height; }
METHOD(Widget, void, set_hidden, bool hidden) { self->hidden = hidden; }
METHOD(Widget, void, set_next, Widget *next) { self->next = next; }
METHOD(Widget, long, click) { return 0; }

METHOD(Widget, void, place, int x, int y) {
    SEND(self, set_x, x);
    SEND(self, set_y, y);
}

METHOD(Widget, bool, contains, int x, int y) {
    return !SEND(self, is_hidden) && x >= SEND(self, get_x) && x < SEND(self, get_x) + SEND(self, get_width) &&
           y >= SEND(self, get_y) && y < SEND(self, get_y) + SEND(self, get_height);
}

METHOD(Widget, Widget *, widget_at, int x, int y) { return SEND(self, contains, x, y) ? self : NULL; }

#include "../widgets.h"

DEFINE_CLASS(Container, Widget);

METHOD(Container, Widget *, get_first) { return self->first; }
METHOD(Container, int, get_gap) { return self->gap; }

METHOD(Container, void, adopt, Widget *child) {
    SEND(child, set_next, SEND(self, get_first));
    self->first = child;
}

METHOD(Container, Widget *, widget_at, int x, int y) {
    if (!SEND(self, contains, x, y))
        return NULL;
    for (Widget *child = SEND(self, get_first); child; child = SEND(child, get_next)) {
        Widget *found = SEND(child, widget_at, x, y);
        if (found)
            return found;
    }
    return (Widget *)self;
}

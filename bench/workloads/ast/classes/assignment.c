#include "../ast.h"

DEFINE_CLASS(Assignment, Node);

METHOD(Assignment, int, get_slot) { return self->slot; }
METHOD(Assignment, Node *, get_source) { return self->source; }

METHOD(Assignment, long, eval, Frame *frame) {
    long value = SEND(SEND(self, get_source), eval, frame);
    SEND(frame, store, SEND(self, get_slot), value);
    return value;
}

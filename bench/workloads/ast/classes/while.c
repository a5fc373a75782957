#include "../ast.h"

DEFINE_CLASS(While, Node);

METHOD(While, Node *, get_condition) { return self->condition; }
METHOD(While, Node *, get_body) { return self->body; }

METHOD(While, long, eval, Frame *frame) {
    while (SEND(SEND(self, get_condition), eval, frame))
        SEND(SEND(self, get_body), eval, frame);
    return 0;
}

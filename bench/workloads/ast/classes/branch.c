#include "../ast.h"

DEFINE_CLASS(Branch, Node);

METHOD(Branch, Node *, get_condition) { return self->condition; }
METHOD(Branch, Node *, get_body) { return self->body; }
METHOD(Branch, Node *, get_otherwise) { return self->otherwise; }

METHOD(Branch, long, eval, Frame *frame) {
    if (SEND(SEND(self, get_condition), eval, frame))
        return SEND(SEND(self, get_body), eval, frame);
    Node *otherwise = SEND(self, get_otherwise);
    return otherwise ? SEND(otherwise, eval, frame) : 0;
}

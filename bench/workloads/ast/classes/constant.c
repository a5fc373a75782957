#include "../ast.h"

DEFINE_CLASS(Constant, Node);

METHOD(Constant, long, get_value) { return self->value; }

METHOD(Constant, long, eval, Frame *frame) {
    (void)frame;
    return SEND(self, get_value);
}

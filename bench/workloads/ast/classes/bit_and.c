#include "../ast.h"

DEFINE_CLASS(BitAnd, Binary);

METHOD(BitAnd, long, eval, Frame *frame) {
    long left = SEND(SEND(self, get_left), eval, frame);
    return left & SEND(SEND(self, get_right), eval, frame);
}

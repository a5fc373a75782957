#include "../ast.h"

DEFINE_CLASS(Block, Node);

METHOD(Block, int, get_count) { return self->count; }
METHOD(Block, Node *, get_statement, int index) { return self->statements[index]; }

METHOD(Block, long, eval, Frame *frame) {
    long last = 0;
    for (int i = 0; i < SEND(self, get_count); i++)
        last = SEND(SEND(self, get_statement, i), eval, frame);
    return last;
}

#include "../ast.h"

DEFINE_CLASS(Variable, Node);

METHOD(Variable, int, get_slot) { return self->slot; }
METHOD(Variable, long, eval, Frame *frame) { return SEND(frame, load, SEND(self, get_slot)); }

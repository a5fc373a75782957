#include "../ast.h"

DEFINE_CLASS(Frame, Root);

METHOD(Frame, long, load, int slot) { return self->slots[slot]; }
METHOD(Frame, void, store, int slot, long value) { self->slots[slot] = value; }

#include "../havlak.h"

DEFINE_CLASS(Block, Root);

METHOD(Block, int, get_name) { return self->name; }
METHOD(Block, List *, get_predecessors) { return &self->predecessors; }
METHOD(Block, List *, get_successors) { return &self->successors; }

METHOD(Block, void, connect_to, Block *target) {
    list_add(SEND(self, get_successors), target);
    list_add(SEND(target, get_predecessors), self);
}

#include "../havlak.h"

DEFINE_CLASS(Vertex, Root);

METHOD(Vertex, Block *, get_block) { return self->block; }
METHOD(Vertex, int, get_number) { return self->number; }
METHOD(Vertex, int, get_last_descendant) { return self->last_descendant; }
METHOD(Vertex, Vertex *, get_representative) { return self->representative; }
METHOD(Vertex, void, set_representative, Vertex *representative) { self->representative = representative; }
METHOD(Vertex, Loop *, get_loop) { return self->loop; }
METHOD(Vertex, void, set_loop, Loop *loop) { self->loop = loop; }
METHOD(Vertex, List *, get_back_edges) { return &self->back_edges; }
METHOD(Vertex, List *, get_other_edges) { return &self->other_edges; }

METHOD(Vertex, void, dispose) {
    list_free(&self->back_edges);
    list_free(&self->other_edges);
}

METHOD(Vertex, bool, is_ancestor_of, Vertex *other) {
    int number = SEND(other, get_number);
    return SEND(self, get_number) <= number && number <= SEND(self, get_last_descendant);
}

METHOD(Vertex, Vertex *, find_set) {
    Vertex *top = self;
    while (SEND(top, get_representative) != top)
        top = SEND(top, get_representative);
    for (Vertex *member = self, *next; member != top; member = next) {
        next = SEND(member, get_representative);
        SEND(member, set_representative, top);
    }
    return top;
}

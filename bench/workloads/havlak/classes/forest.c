#include "../havlak.h"

DEFINE_CLASS(Forest, Root);

METHOD(Forest, List *, get_loops) { return &self->loops; }

METHOD(Forest, Loop *, new_loop, bool reducible) {
    Loop *loop = NEW(Loop);
    loop->reducible = reducible;
    list_add(&self->loops, loop);
    return loop;
}

METHOD(Forest, void, dispose) {
    EACH_ITEM (Loop, loop, &self->loops) {
        SEND(loop, dispose);
        DELETE(loop);
    }
    list_free(&self->loops);
}

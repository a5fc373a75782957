#include "../havlak.h"

DEFINE_CLASS(Loop, Root);

METHOD(Loop, Loop *, get_parent) { return self->parent; }
METHOD(Loop, void, set_parent, Loop *parent) { self->parent = parent; }
METHOD(Loop, List *, get_children) { return &self->children; }
METHOD(Loop, List *, get_blocks) { return &self->blocks; }
METHOD(Loop, bool, is_reducible) { return self->reducible; }

METHOD(Loop, void, dispose) {
    list_free(&self->children);
    list_free(&self->blocks);
}

METHOD(Loop, void, adopt, Loop *child) {
    SEND(child, set_parent, self);
    list_add(SEND(self, get_children), child);
}

/* 0 for an innermost loop. */
METHOD(Loop, int, nesting_level) {
    int level = 0;
    List *children = SEND(self, get_children);
    EACH_ITEM (Loop, child, children) {
        int through_child = SEND(child, nesting_level) + 1;
        if (through_child > level)
            level = through_child;
    }
    return level;
}

#include "../havlak.h"

DEFINE_CLASS(Graph, Root);

METHOD(Graph, int, get_block_count) { return self->blocks.count; }
METHOD(Graph, Block *, block_at, int name) { return (Block *)self->blocks.items[name]; }

METHOD(Graph, Block *, new_block) {
    Block *block = NEW(Block);
    block->name = self->blocks.count;
    list_add(&self->blocks, block);
    return block;
}

/* The algorithm: number the blocks depth first, then collapse each loop into its header, innermost first. */
#include "../havlak.h"

DEFINE_CLASS(LoopFinder, Root);

static void add_once(List *set, Vertex *vertex) {
    if (!list_contains(set, vertex))
        list_add(set, vertex);
}

METHOD(LoopFinder, void, number_from, Block *block) {
    Vertex *vertex = NEW(Vertex);
    vertex->block = block;
    vertex->number = self->preorder.count;
    SEND(vertex, set_representative, vertex);
    self->by_name[SEND(block, get_name)] = vertex;
    list_add(&self->preorder, vertex);
    List *successors = SEND(block, get_successors);
    EACH_ITEM (Block, successor, successors) {
        if (!self->by_name[SEND(successor, get_name)])
            SEND(self, number_from, successor);
    }
    vertex->last_descendant = self->preorder.count - 1;
}

METHOD(LoopFinder, void, classify_edges, Vertex *vertex) {
    List *predecessors = SEND(SEND(vertex, get_block), get_predecessors);
    EACH_ITEM (Block, predecessor, predecessors) {
        Vertex *from = self->by_name[SEND(predecessor, get_name)];
        if (!from)
            continue; /* unreachable */
        if (SEND(vertex, is_ancestor_of, from))
            list_add(SEND(vertex, get_back_edges), from);
        else
            add_once(SEND(vertex, get_other_edges), from);
    }
}

/* Walks backwards from the header's back edges to collect the body. False if the loop has a second entry. */
static bool collect_body(Vertex *header, List *body) {
    List *back_edges = SEND(header, get_back_edges);
    EACH_ITEM (Vertex, from, back_edges) {
        if (from != header)
            add_once(body, SEND(from, find_set));
    }
    bool reducible = true;
    EACH_ITEM (Vertex, member, body) {
        List *other_edges = SEND(member, get_other_edges);
        EACH_ITEM (Vertex, from, other_edges) {
            Vertex *origin = SEND(from, find_set);
            if (!SEND(header, is_ancestor_of, origin)) {
                reducible = false;
                add_once(SEND(header, get_other_edges), origin);
            } else if (origin != header) {
                add_once(body, origin);
            }
        }
    }
    return reducible;
}

METHOD(LoopFinder, void, collapse_loop_at, Vertex *header, Forest *forest) {
    if (SEND(header, get_back_edges)->count == 0)
        return;
    List body = {NULL, 0, 0};
    Loop *loop = SEND(forest, new_loop, collect_body(header, &body));
    SEND(header, set_loop, loop);
    list_add(SEND(loop, get_blocks), SEND(header, get_block));
    EACH_ITEM (Vertex, member, &body) {
        SEND(member, set_representative, header);
        Loop *inner = SEND(member, get_loop);
        if (inner)
            SEND(loop, adopt, inner);
        else
            list_add(SEND(loop, get_blocks), SEND(member, get_block));
    }
    list_free(&body);
}

METHOD(LoopFinder, Forest *, find_loops, Block *entry, int block_count) {
    Forest *forest = NEW(Forest);
    Loop *outermost = SEND(forest, new_loop, true);
    self->by_name = (Vertex **)allocate(block_count, sizeof(Vertex *));
    SEND(self, number_from, entry);
    EACH_ITEM (Vertex, vertex, &self->preorder)
        SEND(self, classify_edges, vertex);
    for (int number = self->preorder.count - 1; number >= 0; number--)
        SEND(self, collapse_loop_at, (Vertex *)self->preorder.items[number], forest);

    List *loops = SEND(forest, get_loops);
    EACH_ITEM (Loop, loop, loops) {
        if (loop != outermost && !SEND(loop, get_parent))
            SEND(outermost, adopt, loop);
    }
    while (self->preorder.count > 0) {
        Vertex *vertex = (Vertex *)list_pop(&self->preorder);
        SEND(vertex, dispose);
        DELETE(vertex);
    }
    free(self->by_name);
    return forest;
}

/* Side exits: keep a failed guard from rejoining the fast path while more guards lie just ahead.
 * Before:  guard A -> inlined A -> between -> guard B -> inlined B -> rest
 *              \-> fallback A ----^               \-> fallback B ----^
 * After:   guard A -> inlined A -> between -> guard B -> inlined B -> rest
 *              \-> fallback A -> between' ------->\-> fallback B ----^
 * A fallback may run any code, so where it rejoins, nothing is known about classes or fields. With `between` copied,
 * the fast path is straight-line code that LLVM can simplify and merge.c can thin out. The copy ends at the first
 * barrier or loop header, where knowledge is lost anyway. This only reshapes control flow: it removes no test. */
#include "guards.h"

enum { LONGEST_COPIED_BLOCK = 100 };

typedef struct block_info {
    LLVMBasicBlockRef block, twin;
    const guard *guard_ahead; /* if this block ends in the first branch of a guard */
    bool stops;               /* it is never copied */
    bool after_guard;         /* the fast path can get here from a guard with no stop between */
    bool before_guard;        /* and from here to a guard */
} block_info;

typedef struct {
    bridge_arena *arena;
    bridge_map *blocks;
    LIST(block_info *) twinned;
} region;

static block_info *info_of(region *r, LLVMBasicBlockRef block) {
    block_info *info = bridge_get(r->blocks, block);
    if (!info) {
        info = NEW(r->arena, block_info);
        info->block = block;
        bridge_put(r->blocks, block, info);
    }
    return info;
}

static bool can_copy(LLVMValueRef instruction) {
    if (is_barrier(instruction) || LLVMIsAAllocaInst(instruction) ||
        LLVMGetTypeKind(LLVMTypeOf(instruction)) == LLVMTokenTypeKind)
        return false;
    if (LLVMIsATerminatorInst(instruction))
        return LLVMIsABranchInst(instruction) || LLVMIsASwitchInst(instruction);
    return !LLVMIsALandingPadInst(instruction) &&
           !(is_call(instruction) &&
             (bridge_has_attribute(instruction, "noduplicate") || bridge_has_attribute(instruction, "convergent")));
}

static bool can_copy_block(LLVMBasicBlockRef block) {
    unsigned length = 0;
    EACH_INSTRUCTION (instruction, block) {
        length += !LLVMIsADbgInfoIntrinsic(instruction);
        if (!can_copy(instruction) || length > LONGEST_COPIED_BLOCK)
            return false;
    }
    return true;
}

static unsigned edge_count(LLVMBasicBlockRef block) { return LLVMGetNumSuccessors(LLVMGetBasicBlockTerminator(block)); }

static block_info *successor(region *r, LLVMBasicBlockRef from, unsigned edge) {
    return info_of(r, LLVMGetSuccessor(LLVMGetBasicBlockTerminator(from), edge));
}

static void find_stops(region *r, const block_list *order) {
    bridge_map *headers = find_loop_headers(r->arena, order);
    EACH_ITEM (block, *order)
        if (bridge_get(headers, *block) || !can_copy_block(*block))
            info_of(r, *block)->stops = true;
}

static void find_regions(region *r, const block_list *order) {
    EACH_ITEM (block, *order) {
        const block_info *info = info_of(r, *block);
        bool leads_on = info->guard_ahead || (info->after_guard && !info->stops);
        for (unsigned edge = 0; edge < edge_count(*block); edge++)
            successor(r, *block, edge)->after_guard |= leads_on;
    }
    for (size_t place = order->count; place-- > 0;) {
        block_info *info = info_of(r, order->items[place]);
        if (info->stops || !info->after_guard)
            continue;
        info->before_guard = info->guard_ahead != NULL;
        for (unsigned edge = 0; edge < edge_count(info->block); edge++)
            info->before_guard |= successor(r, info->block, edge)->before_guard;
    }
}

/* Points one edge of `from`, which is `model` or its twin, at the twin of its target if that should have one. */
static void follow_edge(region *r, LLVMBasicBlockRef from, LLVMBasicBlockRef model, unsigned edge) {
    LLVMValueRef exit = LLVMGetBasicBlockTerminator(from);
    block_info *target = info_of(r, LLVMGetSuccessor(exit, edge));
    if (target->before_guard && !target->twin) {
        target->twin = bridge_clone_block(target->block);
        APPEND(r->arena, r->twinned, target);
    }
    LLVMBasicBlockRef to = target->before_guard ? target->twin : target->block;
    if (to == target->block && from == model)
        return;
    copy_incoming(to, from, target->block, model);
    LLVMSetSuccessor(exit, edge, to);
    if (from == model)
        bridge_remove_incoming(target->block, from);
}

static void connect_twin(program *p, region *r, const block_info *info) {
    LLVMValueRef exit = LLVMGetBasicBlockTerminator(info->twin);
    if (info->guard_ahead) {
        build_before(&p->ir, exit);
        LLVMBuildBr(p->ir.builder, info->guard_ahead->fallback);
        LLVMInstructionEraseFromParent(exit);
        return;
    }
    for (unsigned edge = 0; edge < LLVMGetNumSuccessors(exit); edge++)
        follow_edge(r, info->twin, info->block, edge);
}

/* Joining adds phis to the blocks, so the pairs are listed first. */
static void join_definitions(region *r) {
    value_list pairs = {0};
    EACH_ITEM (info, r->twinned) {
        LLVMValueRef copy = LLVMGetFirstInstruction((*info)->twin);
        EACH_INSTRUCTION (original, (*info)->block) {
            APPEND(r->arena, pairs, original);
            APPEND(r->arena, pairs, copy);
            copy = LLVMGetNextInstruction(copy);
        }
    }
    for (size_t i = 0; i < pairs.count; i += 2)
        bridge_join_definitions(pairs.items[i], pairs.items[i + 1]);
}

static LLVMBasicBlockRef only_predecessor(LLVMBasicBlockRef block) {
    return LLVMGetInstructionParent(LLVMGetUser(LLVMGetFirstUse(LLVMBasicBlockAsValue(block))));
}

void add_side_exits(program *p, LLVMValueRef function, const guard_list *guards) {
    region r = {.arena = bridge_new_arena()};
    r.blocks = bridge_new_map(r.arena);
    EACH_ITEM (each, *guards) {
        info_of(&r, only_predecessor(each->test))->guard_ahead = each;
        info_of(&r, each->join)->stops =
            each->fails_often || LLVMIsAInvokeInst(LLVMGetBasicBlockTerminator(each->fallback));
    }
    block_list order = reverse_postorder(r.arena, function);
    find_stops(&r, &order);
    find_regions(&r, &order);

    EACH_ITEM (each, *guards)
        if (info_of(&r, each->join)->before_guard)
            follow_edge(&r, each->fallback, each->fallback, 0);
    for (size_t i = 0; i < r.twinned.count; i++)
        connect_twin(p, &r, r.twinned.items[i]);
    join_definitions(&r);
    bridge_free_arena(r.arena);
}

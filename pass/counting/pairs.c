/* Pairs: remove a retain and the releases that undo it, when nothing between them could end an object's life.
 * Before:  %kept = call ptr @msv_retain(ptr %node)
 *          %sum  = load i64, ptr %kept.sum
 *          call void @msv_release(ptr %kept)
 * After:   %sum  = load i64, ptr %node.sum
 * The object is alive at the retain, so someone holds a reference. That one lasts until this thread releases something,
 * or tells another thread that it may; so the code between may do neither. The retain stays unless every path from it
 * meets a release of the same object first, and every path to those releases comes through the retain. */
#include "counting.h"

enum { MAX_INSTRUCTIONS = 2000 }; /* looked at for one retain */

/* A call that counts.c has made the slow path of a count is no whole retain or release. */
bool is_counting_call(program *p, LLVMValueRef value, const char *name) {
    return is_call_of(value, name) && LLVMIsDeclaration(LLVMGetCalledValue(value)) &&
           LLVMGetNumArgOperands(value) == 1 && LLVMTypeOf(LLVMGetOperand(value, 0)) == p->ir.ptr &&
           !get_note(&p->ir, value, NOTE_LOWERED);
}

static bool is_removable(program *p, LLVMValueRef value, const char *name) {
    return LLVMIsACallInst(value) && is_counting_call(p, value, name) && !bridge_must_tail_call(value);
}

value_list counting_calls(program *p, const char *name) {
    value_list all = calls_of(&p->ir, LLVMGetNamedFunction(p->ir.module, name)), calls = {0};
    EACH_ITEM (call, all)
        if (is_removable(p, *call, name) && !has_attribute(function_of(*call), "optnone"))
            APPEND(p->ir.arena, calls, *call);
    return calls;
}

LLVMValueRef counted_object(program *p, LLVMValueRef reference) {
    for (int depth = 0; depth < MAX_INSTRUCTIONS && is_counting_call(p, reference, MSV_NAME_RETAIN); depth++)
        reference = LLVMGetOperand(reference, 0); /* unreachable code may have a cycle */
    return reference;
}

/* LLVM infers nofree and nosync only for a function that calls nothing unknown, msv_release included. */
bool may_end_a_life(program *p, LLVMValueRef instruction) {
    if (bridge_is_atomic_or_volatile(instruction) || LLVMIsACallBrInst(instruction))
        return true;
    if (!is_call(instruction) || LLVMIsAMemIntrinsic(instruction) || is_counting_call(p, instruction, MSV_NAME_RETAIN))
        return false;
    return !bridge_has_attribute(instruction, "nofree") || !bridge_has_attribute(instruction, "nosync") ||
           !bridge_has_attribute(instruction, "nounwind");
}

void erase_retain(program *p, LLVMValueRef retain) {
    LLVMReplaceAllUsesWith(retain, LLVMGetOperand(retain, 0));
    LLVMInstructionEraseFromParent(retain);
    p->changed = true;
}

/* The code from a retain to its releases. */
typedef struct {
    program *program;
    LLVMValueRef object;
    block_list entered;
    bridge_map *is_entered, *is_left; /* at a block's top, and at its end */
    value_list releases;
    long instructions;
} region;

static bool scan_block(region *r, LLVMValueRef first) {
    program *p = r->program;
    for (LLVMValueRef each = first; each; each = LLVMGetNextInstruction(each)) {
        if (is_removable(p, each, MSV_NAME_RELEASE) && counted_object(p, LLVMGetOperand(each, 0)) == r->object) {
            APPEND(p->ir.arena, r->releases, each);
            return true;
        }
        r->instructions += !LLVMIsADbgInfoIntrinsic(each);
        if (may_end_a_life(p, each) || r->instructions > MAX_INSTRUCTIONS)
            return false;
    }
    LLVMBasicBlockRef block = LLVMGetInstructionParent(first);
    LLVMValueRef end = LLVMGetBasicBlockTerminator(block);
    bridge_put(r->is_left, block, block);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(end); i++) {
        LLVMBasicBlockRef next = LLVMGetSuccessor(end, i);
        if (!bridge_get(r->is_entered, next))
            APPEND(p->ir.arena, r->entered, next);
        bridge_put(r->is_entered, next, next);
    }
    return LLVMGetNumSuccessors(end) > 0 || LLVMIsAUnreachableInst(end);
}

static bool has_side_entry(const region *r) {
    EACH_ITEM (block, r->entered)
        EACH_USE (use, LLVMBasicBlockAsValue(*block))
            if (!LLVMIsAInstruction(LLVMGetUser(use)) ||
                !bridge_get(r->is_left, LLVMGetInstructionParent(LLVMGetUser(use))))
                return true;
    return false;
}

static void remove_pair(program *p, LLVMValueRef retain) {
    region r = {.program = p,
                .object = counted_object(p, retain),
                .is_entered = bridge_new_map(p->ir.arena),
                .is_left = bridge_new_map(p->ir.arena)};
    if (!scan_block(&r, LLVMGetNextInstruction(retain)))
        return;
    for (size_t i = 0; i < r.entered.count; i++)
        if (r.entered.items[i] == LLVMGetInstructionParent(retain) ||
            !scan_block(&r, LLVMGetFirstInstruction(r.entered.items[i])))
            return;
    if (!r.releases.count || has_side_entry(&r))
        return;
    bridge_remark(retain, true, "Pair", "removed a retain and its release: nothing between them can free the object");
    EACH_ITEM (release, r.releases)
        LLVMInstructionEraseFromParent(*release);
    erase_retain(p, retain);
}

/* An inner pair's release stands in the way of an outer pair, so later retains go first. */
void remove_pairs(program *p) {
    value_list retains = counting_calls(p, MSV_NAME_RETAIN), functions = optimised_functions(&p->ir, &retains);
    EACH_ITEM (function, functions) {
        value_list ordered = calls_in_order(&p->ir, *function, MSV_NAME_RETAIN);
        for (size_t i = ordered.count; i-- > 0;)
            if (is_removable(p, ordered.items[i], MSV_NAME_RETAIN))
                remove_pair(p, ordered.items[i]);
    }
}

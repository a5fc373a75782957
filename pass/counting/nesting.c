/* Nested locals: one that retains an object needs no reference of its own while another local holds that object.
 * locals.c has marked them, and inlining has brought them together.
 * Before:  %outer = call ptr @missive.own(ptr %node)
 *          %kept  = call ptr @msv_retain(ptr %node)
 *          %inner = call ptr @missive.own(ptr %kept)
 *          ...                                            ; anything at all
 *          call void @msv_release(ptr %inner)
 *          call void @msv_release(ptr %outer)
 * After:   ...
 *          call void @msv_release(ptr %node)
 * This rests on a local's reference being its own, which nothing else releases. It declines unless, on every path, the
 * outer local begins before the inner one and ends after it. */
#include "counting.h"

static bool begins(LLVMValueRef instruction, LLVMValueRef own) { return instruction == own; }

static bool ends(LLVMValueRef instruction, LLVMValueRef own) {
    return LLVMIsACallInst(instruction) && LLVMGetOperand(instruction, 0) == own;
}

/* Whether some path from `start` has the event for `goal` before it has it for `stop`, or is too long to follow. */
static bool may_come_first(program *p, LLVMValueRef start, bool (*event)(LLVMValueRef, LLVMValueRef), LLVMValueRef goal,
                           LLVMValueRef stop) {
    enum { MAX_INSTRUCTIONS = 2000 };
    long instructions = 0;
    value_list starts = {0};
    bridge_map *seen = bridge_new_map(p->ir.arena);
    APPEND(p->ir.arena, starts, start);
    for (size_t i = 0; i < starts.count; i++)
        for (LLVMValueRef each = starts.items[i]; each && !event(each, stop); each = LLVMGetNextInstruction(each)) {
            instructions += !LLVMIsADbgInfoIntrinsic(each);
            if (event(each, goal) || instructions > MAX_INSTRUCTIONS)
                return true;
            if (!LLVMIsATerminatorInst(each))
                continue;
            for (unsigned edge = LLVMGetNumSuccessors(each); edge-- > 0;) {
                LLVMBasicBlockRef next = LLVMGetSuccessor(each, edge);
                if (is_first_visit(seen, next))
                    APPEND(p->ir.arena, starts, LLVMGetFirstInstruction(next));
            }
        }
    return false;
}

/* LLVM may have merged one local's releases with another's, and then its end cannot be told. */
static bool has_clear_ends(program *p, LLVMValueRef own) {
    EACH_USE (use, own)
        if (!LLVMIsACallInst(LLVMGetUser(use)) || !is_counting_call(p, LLVMGetUser(use), MSV_NAME_RELEASE))
            return false;
    return true;
}

static bool ends_earlier_in_block(program *p, LLVMValueRef own, LLVMValueRef instruction) {
    EACH_USE (use, own) {
        LLVMValueRef end = LLVMGetUser(use);
        if (LLVMGetInstructionParent(end) == LLVMGetInstructionParent(instruction) &&
            bridge_dominates(p->pipeline, end, instruction))
            return true;
    }
    return false;
}

/* Locals of one scope end side by side, which settles it with no search however long they live. */
static bool ends_first(program *p, LLVMValueRef inner, LLVMValueRef outer) {
    EACH_USE (use, outer)
        if (!ends_earlier_in_block(p, inner, LLVMGetUser(use)))
            return !may_come_first(p, inner, ends, outer, inner);
    return true;
}

static bool encloses(program *p, LLVMValueRef outer, LLVMValueRef inner) {
    if (!bridge_dominates(p->pipeline, outer, inner) || !has_clear_ends(p, outer))
        return false;
    EACH_USE (use, outer)
        if (may_come_first(p, LLVMGetUser(use), begins, inner, outer))
            return false;
    return ends_first(p, inner, outer);
}

static LLVMValueRef retain_before(program *p, LLVMValueRef own, LLVMValueRef object) {
    for (LLVMValueRef each = LLVMGetPreviousInstruction(own); each && !may_end_a_life(p, each);
         each = LLVMGetPreviousInstruction(each))
        if (is_counting_call(p, each, MSV_NAME_RETAIN) && counted_object(p, each) == object)
            return each;
    return NULL;
}

typedef struct holder {
    const struct holder *earlier; /* of the same object */
    LLVMValueRef own;
} holder;

static bool merge(program *p, LLVMValueRef inner, LLVMValueRef object, const holder *outer) {
    enum { MAX_TRIES = 8 };
    LLVMValueRef retain = outer ? retain_before(p, inner, object) : NULL;
    if (!retain || !has_clear_ends(p, inner))
        return false;
    for (int tries = 0; outer && tries < MAX_TRIES; outer = outer->earlier, tries++) {
        if (!encloses(p, outer->own, inner))
            continue;
        bridge_remark(retain, true, "Nested", "removed a retain and its release: another local holds the object");
        while (LLVMGetFirstUse(inner))
            LLVMInstructionEraseFromParent(LLVMGetUser(LLVMGetFirstUse(inner)));
        LLVMInstructionEraseFromParent(inner);
        erase_retain(p, retain);
        return true;
    }
    return false;
}

/* In this order, a local comes after all that enclose it. */
static void merge_in(program *p, LLVMValueRef function) {
    bridge_map *by_object = bridge_new_map(p->ir.arena);
    value_list owns = calls_in_order(&p->ir, function, OWN_MARKER);
    bridge_forget_analyses(p->pipeline, function);
    EACH_ITEM (own, owns) {
        LLVMValueRef object = counted_object(p, LLVMGetOperand(*own, 0));
        const holder *earlier = bridge_get(by_object, object);
        if (merge(p, *own, object, earlier))
            continue;
        holder *latest = NEW(p->ir.arena, holder);
        *latest = (holder){earlier, *own};
        bridge_put(by_object, object, latest);
    }
}

/* No marker outlives this. */
void merge_locals(program *p) {
    LLVMValueRef marker = LLVMGetNamedFunction(p->ir.module, OWN_MARKER);
    if (!marker)
        return;
    value_list owns = calls_of(&p->ir, marker), functions = optimised_functions(&p->ir, &owns);
    EACH_ITEM (function, functions)
        merge_in(p, *function);
    value_list unmerged = calls_of(&p->ir, marker);
    EACH_ITEM (own, unmerged) {
        LLVMReplaceAllUsesWith(*own, LLVMGetOperand(*own, 0));
        LLVMInstructionEraseFromParent(*own);
    }
    LLVMDeleteFunction(marker);
    p->changed = true;
}

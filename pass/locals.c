/* Automatic locals: one that retains an object needs no reference of its own while another local holds that object.
 * Before inlining, each MSV_AUTO that never changes gets a marker, which only its releases use. After inlining:
 * Before:  %outer = call ptr @missive.own(ptr %node)
 *          %kept  = call ptr @msv_retain(ptr %node)
 *          %inner = call ptr @missive.own(ptr %kept)
 *          ...                                            ; anything at all
 *          call void @msv_release(ptr %inner)
 *          call void @msv_release(ptr %outer)
 * After:   ...
 *          call void @msv_release(ptr %node)
 * This rests on a local's reference being its own, which nothing else releases. It declines unless, on every path, the
 * outer local begins before the inner one and ends after it.
 * The first step also warns of a function that returns what one of its locals is about to release. */
#include "values.h"
#include <llvm-c/DebugInfo.h>

static const char own_marker[] = "missive.own";

typedef struct {
    value_list loads, stores, cleanups;
    bool escapes;
} local_uses;

static void find_uses(program *p, LLVMValueRef address, local_uses *uses) {
    EACH_USE (use, address) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAGetElementPtrInst(user))
            find_uses(p, user, uses);
        else if (LLVMIsALoadInst(user))
            APPEND(p->ir.arena, uses->loads, user);
        else if (LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) != address)
            APPEND(p->ir.arena, uses->stores, user);
        else if (is_call_of(user, "msv_release_local"))
            APPEND(p->ir.arena, uses->cleanups, user);
        else if (!is_call_of(user, "llvm.lifetime.start.p0") && !is_call_of(user, "llvm.lifetime.end.p0"))
            uses->escapes = true;
    }
}

/* Whether the pointer, or one into its object, is returned: directly, or through a variable that serves only for that. */
static bool is_returned(program *p, LLVMValueRef pointer, int depth) {
    enum { MAX_DEPTH = 6 };
    for (LLVMUseRef use = depth < MAX_DEPTH ? LLVMGetFirstUse(pointer) : NULL; use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAReturnInst(user))
            return true;
        if ((LLVMIsAGetElementPtrInst(user) || LLVMIsAPHINode(user)) && is_returned(p, user, depth + 1))
            return true;
        if (!LLVMIsAStoreInst(user) || !LLVMIsAAllocaInst(LLVMGetOperand(user, 1)))
            continue;
        local_uses variable = {0};
        find_uses(p, LLVMGetOperand(user, 1), &variable);
        if (!variable.escapes && variable.loads.count == 1 && is_returned(p, variable.loads.items[0], depth + 1))
            return true;
    }
    return false;
}

static void check_returns(program *p, const local_uses *uses) {
    EACH_ITEM (load, uses->loads)
        EACH_USE (use, *load)
            if (is_call_of(LLVMGetUser(use), "msv_retain"))
                return;
    EACH_ITEM (load, uses->loads) {
        if (!is_returned(p, *load, 0))
            continue;
        unsigned line = LLVMGetDebugLocLine(*load);
        bridge_diagnose(p->ir.module, false,
                        format_text(p->ir.arena,
                                    "missive: %s returns the object of an MSV_AUTO local%s, and then releases it; "
                                    "return MSV_MOVE(local.object) instead",
                                    name_of(function_of(*load)),
                                    line ? format_text(p->ir.arena, " on line %u", line) : ""));
    }
}

static void mark(program *p, const local_uses *uses) {
    LLVMValueRef release = LLVMGetNamedFunction(p->ir.module, "msv_release"), store = uses->stores.items[0];
    LLVMValueRef object = LLVMGetOperand(store, 0);
    if (!release || LLVMTypeOf(object) != p->ir.ptr)
        return;
    LLVMTypeRef type = LLVMFunctionType(p->ir.ptr, &p->ir.ptr, 1, false);
    LLVMValueRef marker = declare_function(&p->ir, own_marker, type);
    bridge_make_marker(marker);
    build_before(&p->ir, store);
    LLVMValueRef own = LLVMBuildCall2(p->ir.builder, type, marker, &object, 1, "");
    set_note(&p->ir, own, "call-inline-cost", "0");
    EACH_ITEM (cleanup, uses->cleanups) {
        set_callee(*cleanup, release);
        LLVMSetOperand(*cleanup, 0, own);
    }
    p->changed = true;
}

static bool is_set_before_cleanups(program *p, const local_uses *uses) {
    EACH_ITEM (cleanup, uses->cleanups)
        if (!bridge_dominates(p->pipeline, uses->stores.items[0], *cleanup))
            return false;
    return true;
}

/* Marking comes last, since each new instruction makes LLVM number its whole block again to answer for dominance. */
void mark_locals(program *p) {
    value_list cleanups = calls_of(&p->ir, LLVMGetNamedFunction(p->ir.module, "msv_release_local"));
    bridge_map *seen = bridge_new_map(p->ir.arena);
    LIST(local_uses) unchanging = {0};
    EACH_ITEM (cleanup, cleanups) {
        LLVMValueRef local = LLVMIsAAllocaInst(LLVMGetOperand(*cleanup, 0));
        if (!local || bridge_get(seen, local))
            continue;
        bridge_put(seen, local, local);
        local_uses uses = {0};
        find_uses(p, local, &uses);
        check_returns(p, &uses);
        if (!uses.escapes && uses.stores.count == 1 && !has_attribute(function_of(local), "optnone") &&
            is_set_before_cleanups(p, &uses))
            APPEND(p->ir.arena, unchanging, uses);
    }
    EACH_ITEM (uses, unchanging)
        mark(p, uses);
}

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
            for (unsigned n = LLVMIsATerminatorInst(each) ? LLVMGetNumSuccessors(each) : 0; n-- > 0;) {
                LLVMBasicBlockRef next = LLVMGetSuccessor(each, n);
                if (!bridge_get(seen, next))
                    APPEND(p->ir.arena, starts, LLVMGetFirstInstruction(next));
                bridge_put(seen, next, next);
            }
        }
    return false;
}

/* LLVM may have merged one local's releases with another's, and then its end cannot be told. */
static bool has_clear_ends(program *p, LLVMValueRef own) {
    EACH_USE (use, own)
        if (!LLVMIsACallInst(LLVMGetUser(use)) || !is_counting_call(p, LLVMGetUser(use), "msv_release"))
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
        if (is_counting_call(p, each, "msv_retain") && counted_object(p, each) == object)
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
    value_list owns = calls_in_order(&p->ir, function, own_marker);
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
    LLVMValueRef marker = LLVMGetNamedFunction(p->ir.module, own_marker);
    if (!marker)
        return;
    value_list owns = calls_of(&p->ir, marker), functions = optimised_functions(p, &owns);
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

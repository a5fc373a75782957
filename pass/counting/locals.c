/* Automatic locals, before any inlining: give each MSV_AUTO that never changes a marker, for nesting.c.
 * Before:  store ptr %node, ptr %local             After:  %own = call ptr @missive.own(ptr %node)
 *          ...                                             store ptr %node, ptr %local
 *          call void @msv_release_local(ptr %local)        call void @msv_release(ptr %own)
 * It also warns of a function that returns what one of its locals is about to release. */
#include "counting.h"
#include <llvm-c/DebugInfo.h>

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
        else if (is_call_of(user, MSV_NAME_RELEASE_LOCAL))
            APPEND(p->ir.arena, uses->cleanups, user);
        else if (!marks_lifetime(user))
            uses->escapes = true;
    }
}

/* Whether the pointer, or one into its object, is returned: directly, or through a variable that serves only for that. */
static bool is_returned(program *p, LLVMValueRef pointer, int depth) {
    enum { MAX_DEPTH = 6 };
    if (depth == MAX_DEPTH)
        return false;
    EACH_USE (use, pointer) {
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
            if (is_call_of(LLVMGetUser(use), MSV_NAME_RETAIN))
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
    LLVMValueRef release = LLVMGetNamedFunction(p->ir.module, MSV_NAME_RELEASE), store = uses->stores.items[0];
    LLVMValueRef object = LLVMGetOperand(store, 0);
    if (!release || LLVMTypeOf(object) != p->ir.ptr)
        return;
    LLVMTypeRef type = LLVMFunctionType(p->ir.ptr, &p->ir.ptr, 1, false);
    LLVMValueRef marker = declare_function(&p->ir, OWN_MARKER, type);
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
    value_list cleanups = calls_of(&p->ir, LLVMGetNamedFunction(p->ir.module, MSV_NAME_RELEASE_LOCAL));
    bridge_map *seen = bridge_new_map(p->ir.arena);
    LIST(local_uses) unchanging = {0};
    EACH_ITEM (cleanup, cleanups) {
        LLVMValueRef local = LLVMIsAAllocaInst(LLVMGetOperand(*cleanup, 0));
        if (!local || !is_first_visit(seen, local))
            continue;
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

/* Lowering: turn the markers that are left into loads.
 * Before:        %found = call ptr @missive.guard(ptr %self, ptr @msv_declaration_area, i1 false)
 *                br i1 (%found == @msv_method_Circle__area), label %circle, label %fallback
 * After:         %near = load ptr, ptr %class.near_guards[3]
 *                br i1 (%near == @msv_method_Circle__area), label %circle, label %far   ; once for each candidate
 *        far:    %guard = load ptr, ptr %entry.guard
 *                br i1 (%guard == @msv_method_Circle__area), label %circle, label %fallback
 * So a record that has lost its near guard to another selector's costs a few instructions, and still runs inlined.
 * Neither load needs a test of the key: no other selector's guard is one of this selector's records.
 * The loads only feed a phi in the marker's place. LLVM's jump threading then takes each near hit straight to its arm. */
#include "caches/caches.h"
#include "guards.h"

/* A record that the marker is compared with. */
typedef struct {
    const method_info *method;
    LLVMValueRef branch; /* that tests for it, or NULL if LLVM has made something else of the test */
} comparison;
typedef LIST(comparison) comparison_list;

/* Counted from 1, or 0 for none. */
static unsigned near_guard_of(program *p, const method_info *method) {
    return number_at(method->record, offsetof(msv_method_record, near_guard), p->ir.i16);
}

static const method_info *compared_method(program *p, LLVMValueRef test, LLVMValueRef marker) {
    if (!LLVMIsAICmpInst(test) || LLVMGetOperand(test, 0) != marker)
        return NULL;
    const method_info *method = bridge_get(p->by_method_record, LLVMGetOperand(test, 1));
    if (!method)
        return NULL;
    unsigned near_guard = near_guard_of(p, method);
    return near_guard >= 1 && near_guard <= MSV_NEAR_GUARDS ? method : NULL;
}

/* First the chain of branches that follows the marker, in its order, and then any others. */
static comparison_list comparisons_of(program *p, LLVMValueRef marker) {
    comparison_list found = {0};
    bridge_map *listed = bridge_new_map(p->ir.arena);
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(LLVMGetInstructionParent(marker));
    for (;;) {
        LLVMValueRef test = condition_of(branch);
        const method_info *method = compared_method(p, test, marker);
        if (!method || LLVMGetICmpPredicate(test) != LLVMIntEQ || !is_first_visit(listed, method))
            break;
        APPEND(p->ir.arena, found, ((comparison){method, branch}));
        branch = LLVMGetBasicBlockTerminator(LLVMGetSuccessor(branch, 1));
    }
    EACH_USE (use, marker) {
        const method_info *method = compared_method(p, LLVMGetUser(use), marker);
        if (method && is_first_visit(listed, method))
            APPEND(p->ir.arena, found, ((comparison){method, NULL}));
    }
    return found;
}

/* If the near guard is `record`, that is what the phi `found` gets. Building goes on where it is not. Gives the branch. */
static LLVMValueRef build_near_test(ir_context *ir, LLVMValueRef near, LLVMValueRef record, LLVMValueRef found) {
    LLVMBasicBlockRef test = LLVMGetInsertBlock(ir->builder), next = add_block_after(ir, test, "");
    build_branch(ir, build_equal(ir, near, record), LLVMGetInstructionParent(found), next, ALMOST_ALWAYS, 1);
    add_incoming(found, record, test);
    build_at_end(ir, next);
    return LLVMGetBasicBlockTerminator(test);
}

static void build_near_tests(program *p, LLVMValueRef marker, const comparison_list *comparisons, LLVMValueRef cls,
                             LLVMValueRef found) {
    ir_context *ir = &p->ir;
    size_t index = near_guard_of(p, comparisons->items[0].method) - 1; /* one selector's records all have the same */
    size_t offset = offsetof(msv_class, near_guards) + index * sizeof(msv_method *);
    LLVMValueRef near = build_shared_load(ir, ir->ptr, cls, offset, "near");
    finish_acquiring(ir);
    EACH_ITEM (each, *comparisons) {
        LLVMValueRef branch = build_near_test(ir, near, each->method->record, found);
        if (each->branch)
            copy_weights(ir, branch, each->branch);
    }
    /* A guard for a few of many methods mostly fails. No record has ever claimed a NULL near guard, so the entry has none. */
    const selector_info *selector = marked_selector(p, marker);
    if (selector && has_many_methods(selector))
        build_near_test(ir, near, LLVMConstNull(ir->ptr), found);
}

static void build_entry_test(program *p, LLVMValueRef declaration, LLVMValueRef cls, LLVMValueRef found) {
    ir_context *ir = &p->ir;
    LLVMValueRef entry = build_entry(p, cls, build_key(p, declaration));
    LLVMValueRef record = build_shared_load(ir, ir->ptr, entry, offsetof(msv_entry, guard), "guard");
    finish_acquiring(ir);
    add_incoming(found, record, LLVMGetInsertBlock(ir->builder));
    LLVMBuildBr(ir->builder, LLVMGetInstructionParent(found));
}

/* It is right for any operands, constant or not. */
static void lower_marker(program *p, LLVMValueRef marker) {
    ir_context *ir = &p->ir;
    comparison_list comparisons = comparisons_of(p, marker);
    LLVMBasicBlockRef head = LLVMGetInstructionParent(marker);
    open_gap_before(ir, marker);
    build_before(ir, marker);
    LLVMValueRef found = LLVMBuildPhi(ir->builder, ir->ptr, "found");

    build_at_end(ir, head);
    LLVMValueRef receiver = LLVMGetOperand(marker, MARKER_RECEIVER);
    bool is_pointer = LLVMIsNull(LLVMGetOperand(marker, MARKER_MAY_BE_TAGGED));
    LLVMValueRef cls = is_pointer ? build_class_of_object(p, receiver) : build_class_of(p, receiver, NULL);
    if (comparisons.count)
        build_near_tests(p, marker, &comparisons, cls, found);
    build_entry_test(p, LLVMGetOperand(marker, MARKER_DECLARATION), cls, found);
    LLVMReplaceAllUsesWith(marker, found);
}

void lower_guards(program *p) {
    if (!marker_function(p) || !markers_are_sound(p, true))
        return;
    value_list markers = calls_of(&p->ir, marker_function(p));
    value_list functions = optimised_functions(&p->ir, &markers);
    EACH_ITEM (marker, markers) {
        if (LLVMGetFirstUse(*marker))
            lower_marker(p, *marker);
        LLVMInstructionEraseFromParent(*marker);
    }
    EACH_ITEM (function, functions)
        bridge_run_passes(p->pipeline, *function, "jump-threading");
    LLVMDeleteFunction(marker_function(p));
    p->changed = true;
}

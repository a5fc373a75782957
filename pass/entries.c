/* Guard entries: give each guarded selector a place in its classes' guard tables, and turn the markers into loads.
 * Before:  %found = call ptr @missive.guard(ptr %self, i32 3)
 * After:   %isa   = load atomic ptr, ptr %self acquire
 *          %found = load atomic ptr, ptr (%isa + offset of guards[3]) acquire
 * Two selectors that meet in a class get different entries, the busier choosing first. Other modules choose without
 * knowing of this one, and a record that finds its entry taken only fails its guards. The entry and the companions are
 * written into each guarded record, for the runtime. */
#include "guards.h"
#include <stdlib.h>

static LLVMValueRef marker_function(program *p) { return LLVMGetNamedFunction(p->ir.module, GUARD_MARKER); }

static LLVMTypeRef marker_type(program *p) {
    return LLVMFunctionType(p->ir.ptr, (LLVMTypeRef[]){p->ir.ptr, p->ir.ptr, LLVMInt1TypeInContext(p->ir.context)}, 3,
                            false);
}

/* Whether all that has the marker's name is as build_marker would have left it. */
bool markers_are_sound(program *p, bool any_expected) {
    LLVMValueRef marker = marker_function(p);
    bool sound = !LLVMGetNamedGlobal(p->ir.module, GUARD_MARKER) &&
                 !LLVMGetNamedGlobalAlias(p->ir.module, GUARD_MARKER, strlen(GUARD_MARKER)) &&
                 (!marker || (any_expected && LLVMIsDeclaration(marker)));
    if (marker)
        EACH_USE (use, marker) {
            LLVMValueRef call = LLVMIsACallInst(LLVMGetUser(use));
            sound &= call && LLVMGetCalledFunctionType(call) == marker_type(p) && LLVMGetOperandUse(call, 3) == use;
        }
    if (!sound && !any_expected)
        bridge_diagnose(p->ir.module, true, "missive: the name " GUARD_MARKER " is reserved for the pass");
    return sound;
}

/* To LLVM, a call that may write any memory is as strong as an acquire load. */
void set_guards_acquire(program *p, bool acquire) {
    if (acquire)
        LLVMRemoveEnumAttributeAtIndex(marker_function(p), LLVMAttributeFunctionIndex, attribute_kind("memory"));
    else
        bridge_make_marker(marker_function(p));
}

LLVMValueRef build_marker(program *p, LLVMValueRef receiver, const declaration_info *declaration, bool may_be_tagged) {
    LLVMTypeRef type = marker_type(p);
    if (!marker_function(p)) {
        bridge_make_marker(declare_function(&p->ir, GUARD_MARKER, type));
        set_guards_acquire(p, true);
    }
    LLVMValueRef operands[] = {receiver, declaration->record,
                               LLVMConstInt(LLVMInt1TypeInContext(p->ir.context), may_be_tagged, false)};
    return LLVMBuildCall2(p->ir.builder, type, marker_function(p), operands, 3, "found");
}

selector_info *marked_selector(program *p, LLVMValueRef marker) {
    const declaration_info *declaration = bridge_get(p->by_declaration_record, LLVMGetOperand(marker, 1));
    return declaration->selector;
}

static void write_companions(program *p, const method_info *method) {
    size_t count = method->companions.count;
    LLVMValueRef *records = bridge_allocate(p->ir.arena, (count + 1) * sizeof *records);
    for (size_t i = 0; i < count; i++)
        records[i] = method->companions.items[i]->record;
    records[count] = LLVMConstNull(p->ir.ptr);
    LLVMValueRef global = add_global(&p->ir, "missive.companions", LLVMConstArray(p->ir.ptr, records, count + 1), true);
    write_record(p, method->record, offsetof(msv_method_record, companions), global);
}

static int by_falling_weight(const void *a, const void *b) {
    const selector_info *first = *(selector_info *const *)a, *second = *(selector_info *const *)b;
    if (first->guard_weight != second->guard_weight)
        return first->guard_weight < second->guard_weight ? 1 : -1;
    return first->number < second->number ? -1 : 1;
}

/* Starting from a hash of the name spreads the choices of separate modules. */
static int free_place(program *p, const selector_info *selector) {
    uint32_t taken = 0, start = hash_text(selector->name);
    EACH_ITEM (method, selector->methods)
        if ((*method)->guarded)
            EACH_ITEM (cls, *heirs_of(p, *method))
                taken |= (*cls)->near_guards;
    for (uint32_t i = 0; i < MSV_NEAR_GUARDS; i++)
        if (!(taken >> (start + i) % MSV_NEAR_GUARDS & 1))
            return (int)((start + i) % MSV_NEAR_GUARDS);
    return MSV_NO_ENTRY;
}

static void claim_entry(program *p, method_info *method, int place) {
    if (place != MSV_NO_ENTRY)
        EACH_ITEM (cls, *heirs_of(p, method))
            (*cls)->near_guards |= 1U << place;
    write_record(p, method->record, offsetof(msv_method_record, guarded), LLVMConstInt(p->ir.i16, 1, false));
    write_record(p, method->record, offsetof(msv_method_record, near_guard), LLVMConstInt(p->ir.i16, place + 1, false));
    write_record(p, method->record, offsetof(msv_method_record, declaration), method->declaration->record);
    if (method->companions.count)
        write_companions(p, method);
}

void write_guarded_records(program *p) {
    value_list markers = calls_of(&p->ir, marker_function(p));
    LIST(selector_info *) selectors = {0};
    bridge_map *listed = bridge_new_map(p->ir.arena);
    EACH_ITEM (marker, markers)
        if (tally(listed, marked_selector(p, *marker)) == 1)
            APPEND(p->ir.arena, selectors, marked_selector(p, *marker));
    if (selectors.count)
        qsort(selectors.items, selectors.count, sizeof *selectors.items, by_falling_weight);
    EACH_ITEM (selector, selectors) {
        int place = free_place(p, *selector);
        EACH_ITEM (method, (*selector)->methods)
            if ((*method)->guarded)
                claim_entry(p, *method, place);
    }
}

typedef struct {
    method_info *method;
    LLVMValueRef branch;
} comparison;
typedef LIST(comparison) comparison_list;

static method_info *compared_method(program *p, LLVMValueRef test, LLVMValueRef marker) {
    if (!LLVMIsAICmpInst(test) || LLVMGetOperand(test, 0) != marker)
        return NULL;
    method_info *method = bridge_get(p->by_method_record, LLVMGetOperand(test, 1));
    return method && method->near_guard ? method : NULL;
}

static comparison_list comparisons_of(program *p, LLVMValueRef marker) {
    comparison_list found = {0};
    bridge_map *listed = bridge_new_map(p->ir.arena);
    for (LLVMBasicBlockRef block = LLVMGetInstructionParent(marker);;) {
        LLVMValueRef exit = LLVMGetBasicBlockTerminator(block);
        LLVMValueRef test = LLVMIsABranchInst(exit) && LLVMIsConditional(exit) ? LLVMGetCondition(exit) : NULL;
        method_info *method = compared_method(p, test, marker);
        if (!method || LLVMGetICmpPredicate(test) != LLVMIntEQ || tally(listed, method) > 1)
            break;
        APPEND(p->ir.arena, found, ((comparison){method, exit}));
        block = LLVMGetSuccessor(exit, 1);
    }
    EACH_USE (use, marker) {
        method_info *method = compared_method(p, LLVMGetUser(use), marker);
        if (method && tally(listed, method) == 1)
            APPEND(p->ir.arena, found, ((comparison){method, NULL}));
    }
    return found;
}

static void lower_marker(program *p, LLVMValueRef marker) {
    ir_context *ir = &p->ir;
    LLVMValueRef receiver = LLVMGetOperand(marker, 0);
    comparison_list comparisons = comparisons_of(p, marker);
    LLVMBasicBlockRef head = LLVMGetInstructionParent(marker), rest = bridge_split_before(marker);
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(head));
    build_before(ir, marker);
    LLVMValueRef found = LLVMBuildPhi(ir->builder, ir->ptr, "found");
    build_at_end(ir, head);
    LLVMValueRef cls =
        LLVMIsNull(LLVMGetOperand(marker, 2)) ? build_class_of_object(p, receiver) : build_class_of(p, receiver, NULL);
    LLVMValueRef near = NULL;
    unsigned prof = LLVMGetMDKindIDInContext(ir->context, "prof", 4);
    EACH_ITEM (each, comparisons) {
        if (!near) {
            near = build_shared_load(
                ir, ir->ptr, cls,
                offsetof(msv_class, near_guards) + (each->method->near_guard - 1) * sizeof(msv_method *), "near");
            finish_acquiring(ir);
        }
        LLVMBasicBlockRef from = LLVMGetInsertBlock(ir->builder), next = add_block_after(ir, from, "");
        build_branch(ir, build_equal(ir, near, each->method->record), rest, next, ALMOST_ALWAYS, 1);
        if (each->branch)
            LLVMSetMetadata(LLVMGetBasicBlockTerminator(from), prof, LLVMGetMetadata(each->branch, prof));
        LLVMAddIncoming(found, &each->method->record, &from, 1);
        build_at_end(ir, next);
    }
    LLVMValueRef entry = build_entry(p, cls, build_key(p, LLVMGetOperand(marker, 1)));
    LLVMValueRef far = build_shared_load(ir, ir->ptr, entry, offsetof(msv_entry, guard), "guard");
    finish_acquiring(ir);
    LLVMBasicBlockRef from = LLVMGetInsertBlock(ir->builder);
    LLVMBuildBr(ir->builder, rest);
    LLVMAddIncoming(found, &far, &from, 1);
    LLVMReplaceAllUsesWith(marker, found);
}

void lower_guards(program *p) {
    if (!markers_are_sound(p, true))
        return;
    value_list markers = calls_of(&p->ir, marker_function(p)), functions = {0};
    bridge_map *listed = bridge_new_map(p->ir.arena);
    EACH_ITEM (marker, markers) {
        if (tally(listed, function_of(*marker)) == 1)
            APPEND(p->ir.arena, functions, function_of(*marker));
        if (LLVMGetFirstUse(*marker))
            lower_marker(p, *marker);
        LLVMInstructionEraseFromParent(*marker);
    }
    EACH_ITEM (function, functions)
        bridge_run_passes(p->pipeline, *function, "jump-threading");
    if (marker_function(p)) {
        LLVMDeleteFunction(marker_function(p));
        p->changed = true;
    }
}

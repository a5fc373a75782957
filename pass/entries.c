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
    return LLVMFunctionType(p->ir.ptr, (LLVMTypeRef[]){p->ir.ptr, p->ir.i32}, 2, false);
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
            sound &= call && LLVMGetCalledFunctionType(call) == marker_type(p) && LLVMGetOperandUse(call, 2) == use;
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

/* Until assign_entries, the second operand is the selector's number. */
LLVMValueRef build_marker(program *p, LLVMValueRef receiver, const selector_info *selector) {
    LLVMTypeRef type = marker_type(p);
    if (!marker_function(p)) {
        bridge_make_marker(declare_function(&p->ir, GUARD_MARKER, type));
        set_guards_acquire(p, true);
    }
    LLVMValueRef operands[] = {receiver, LLVMConstInt(p->ir.i32, selector->number, false)};
    return LLVMBuildCall2(p->ir.builder, type, marker_function(p), operands, 2, "found");
}

selector_info *marked_selector(program *p, LLVMValueRef marker) {
    return p->selectors.items[LLVMConstIntGetZExtValue(LLVMGetOperand(marker, 1))];
}

static int by_falling_weight(const void *a, const void *b) {
    const selector_info *first = *(selector_info *const *)a, *second = *(selector_info *const *)b;
    if (first->guard_weight != second->guard_weight)
        return first->guard_weight < second->guard_weight ? 1 : -1;
    return first->number < second->number ? -1 : 1;
}

/* Starting from a hash of the name spreads the choices of separate modules. */
static int free_entry(program *p, const selector_info *selector) {
    uint32_t taken = 0, start = hash_text(selector->name);
    EACH_ITEM (method, selector->methods)
        if ((*method)->guarded)
            EACH_ITEM (cls, *heirs_of(p, *method))
                taken |= (*cls)->guard_entries;
    for (uint32_t i = 0; i < MSV_GUARD_ENTRIES; i++)
        if (!(taken >> (start + i) % MSV_GUARD_ENTRIES & 1))
            return (int)((start + i) % MSV_GUARD_ENTRIES);
    return MSV_NO_ENTRY;
}

static void write_companions(program *p, const method_info *method) {
    size_t count = method->companions.count;
    LLVMValueRef *records = bridge_allocate(p->ir.arena, (count + 1) * sizeof *records);
    for (size_t i = 0; i < count; i++)
        records[i] = method->companions.items[i]->record;
    records[count] = LLVMConstNull(p->ir.ptr);
    LLVMValueRef global = add_global(&p->ir, "missive.companions", LLVMConstArray(p->ir.ptr, records, count + 1), true);
    write_record(p, method->record, offsetof(msv_method, companions), global);
}

static void claim_entry(program *p, method_info *method) {
    int entry = method->selector->guard_entry;
    EACH_ITEM (cls, *heirs_of(p, method))
        (*cls)->guard_entries |= 1U << entry;
    write_record(p, method->record, offsetof(msv_method, guard_entry), LLVMConstInt(p->ir.i32, entry, false));
    write_record(p, method->record, offsetof(msv_method, declaration), method->declaration->record);
    if (method->companions.count)
        write_companions(p, method);
}

void assign_entries(program *p) {
    value_list markers = calls_of(&p->ir, marker_function(p));
    LIST(selector_info *) selectors = {0};
    bridge_map *listed = bridge_new_map(p->ir.arena);
    EACH_ITEM (marker, markers) {
        selector_info *selector = marked_selector(p, *marker);
        if (!bridge_get(listed, selector))
            APPEND(p->ir.arena, selectors, selector);
        bridge_put(listed, selector, selector);
    }
    if (selectors.count)
        qsort(selectors.items, selectors.count, sizeof *selectors.items, by_falling_weight);
    EACH_ITEM (selector, selectors) {
        (*selector)->guard_entry = free_entry(p, *selector);
        EACH_ITEM (method, (*selector)->methods)
            if ((*method)->guarded && (*selector)->guard_entry != MSV_NO_ENTRY)
                claim_entry(p, *method);
    }
    EACH_ITEM (marker, markers) {
        int entry = marked_selector(p, *marker)->guard_entry;
        if (entry != MSV_NO_ENTRY) {
            LLVMSetOperand(*marker, 1, LLVMConstInt(p->ir.i32, entry, false));
            continue;
        }
        if (bridge_wants_remarks(*marker))
            bridge_remark(*marker, false, "NoEntry",
                          format_text(p->ir.arena, "send of %s: guard dropped: its classes have no free guard entry",
                                      marked_selector(p, *marker)->name));
        LLVMReplaceAllUsesWith(*marker, LLVMConstNull(p->ir.ptr));
        LLVMInstructionEraseFromParent(*marker);
    }
}

void lower_guards(program *p) {
    if (!markers_are_sound(p, true))
        return;
    value_list markers = calls_of(&p->ir, marker_function(p));
    EACH_ITEM (marker, markers) {
        if (LLVMGetFirstUse(*marker)) {
            build_before(&p->ir, *marker);
            LLVMValueRef isa = build_shared_load(&p->ir, p->ir.ptr, LLVMGetOperand(*marker, 0), 0, "isa");
            LLVMValueRef index = LLVMGetOperand(*marker, 1),
                         table = build_offset(&p->ir, isa, offsetof(msv_class, guards));
            LLVMValueRef entry = LLVMBuildInBoundsGEP2(p->ir.builder, p->ir.ptr, table, &index, 1, "");
            LLVMReplaceAllUsesWith(*marker, build_shared_load(&p->ir, p->ir.ptr, entry, 0, "found"));
        }
        LLVMInstructionEraseFromParent(*marker);
    }
    if (marker_function(p)) {
        LLVMDeleteFunction(marker_function(p));
        p->changed = true;
    }
}

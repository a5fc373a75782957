/* Receivers: recognise a receiver that is loaded again after a guard, so that merge.c sees one object.
 * Before:  %first = load ptr, ptr %self.child
 *          call ptr @missive.guard(ptr %first, ...)
 *          %again = load ptr, ptr %self.child                ; nothing but guards between the two loads could change it
 *          call ptr @missive.guard(ptr %again, ...)
 * After:   call ptr @missive.guard(ptr %first, ...)
 * A guard is an acquire, so LLVM reuses no load across one: the earlier load might be one that LLVM speculated, racing
 * with a write that the guard then makes visible. But the program has sent to %first, so it did read it, and all
 * that it was computed from. Another thread may write those only after this one has made a release, and a guard is
 * none. */
#include "guards.h"

enum { EARLIER_GUARDS = 8, MAX_DEPTH = 6 };

static bool is_same_value(program *p, LLVMValueRef first, LLVMValueRef later, unsigned depth) {
    if (first == later)
        return true;
    if (depth > MAX_DEPTH || !LLVMIsAInstruction(first) || !LLVMIsAInstruction(later) ||
        !bridge_same_operation(first, later))
        return false;
    bool is_load = LLVMIsALoadInst(first) && !bridge_is_atomic_or_volatile(first);
    if (!is_load && !LLVMIsAGetElementPtrInst(first) && !LLVMIsACastInst(first) && !LLVMIsABinaryOperator(first))
        return false;
    for (int i = 0; i < LLVMGetNumOperands(first); i++)
        if (!is_same_value(p, LLVMGetOperand(first, i), LLVMGetOperand(later, i), depth + 1))
            return false;
    return !is_load || (bridge_dominates(p->pipeline, first, later) && bridge_is_unwritten(p->pipeline, first, later));
}

static bool reuse_receiver(program *p, LLVMValueRef earlier_marker, LLVMValueRef marker) {
    LLVMValueRef first = LLVMGetOperand(earlier_marker, MARKER_RECEIVER),
                 later = LLVMGetOperand(marker, MARKER_RECEIVER);
    if (first == later || !LLVMIsAInstruction(later) || !bridge_dominates(p->pipeline, earlier_marker, later) ||
        !is_same_value(p, first, later, 0))
        return false;
    LLVMReplaceAllUsesWith(later, first);
    return true;
}

bool reuse_receivers(program *p, LLVMValueRef function) {
    value_list markers = calls_in_order(&p->ir, function, GUARD_MARKER);
    bool any_reused = false;
    set_guards_acquire(p, false);
    bridge_forget_analyses(p->pipeline, function);
    for (size_t i = 0; i < markers.count; i++)
        for (size_t earlier = i > EARLIER_GUARDS ? i - EARLIER_GUARDS : 0; earlier < i; earlier++)
            any_reused |= reuse_receiver(p, markers.items[earlier], markers.items[i]);
    set_guards_acquire(p, true);
    bridge_forget_analyses(p->pipeline, function);
    return any_reused;
}

/* Building instructions, among them the loads of words that other threads write. */
#include "llvm.h"
#include <llvm-c/DebugInfo.h>
#include <llvm-c/Target.h>

void build_at_end(ir_context *ir, LLVMBasicBlockRef block) { LLVMPositionBuilderAtEnd(ir->builder, block); }

void build_before(ir_context *ir, LLVMValueRef instruction) {
    LLVMPositionBuilderBefore(ir->builder, instruction);
    LLVMSetCurrentDebugLocation2(ir->builder, LLVMInstructionGetDebugLoc(instruction));
}

LLVMValueRef build_offset(ir_context *ir, LLVMValueRef pointer, size_t offset) {
    LLVMValueRef bytes = LLVMConstInt(ir->i64, offset, false);
    return offset ? LLVMBuildInBoundsGEP2(ir->builder, ir->i8, pointer, &bytes, 1, "") : pointer;
}

/* x86 folds a volatile load into the comparison only if it is `b`, and was the last such load. */
LLVMValueRef build_equal(ir_context *ir, LLVMValueRef a, LLVMValueRef b) {
    return LLVMBuildICmp(ir->builder, LLVMIntEQ, a, b, "");
}

LLVMValueRef build_is_pointer(ir_context *ir, LLVMValueRef receiver) {
    return LLVMBuildICmp(ir->builder, LLVMIntSGT, receiver, LLVMConstNull(ir->ptr), "");
}

static unsigned weights_kind(ir_context *ir) { return LLVMGetMDKindIDInContext(ir->context, "prof", strlen("prof")); }

void build_branch(ir_context *ir, LLVMValueRef condition, LLVMBasicBlockRef yes, LLVMBasicBlockRef no,
                  uint32_t yes_weight, uint32_t no_weight) {
    LLVMMetadataRef parts[] = {LLVMMDStringInContext2(ir->context, "branch_weights", strlen("branch_weights")),
                               LLVMValueAsMetadata(LLVMConstInt(ir->i32, yes_weight, false)),
                               LLVMValueAsMetadata(LLVMConstInt(ir->i32, no_weight, false))};
    LLVMMetadataRef weights = LLVMMDNodeInContext2(ir->context, parts, LENGTH(parts));
    LLVMValueRef branch = LLVMBuildCondBr(ir->builder, condition, yes, no);
    LLVMSetMetadata(branch, weights_kind(ir), LLVMMetadataAsValue(ir->context, weights));
}

void copy_weights(ir_context *ir, LLVMValueRef to_branch, LLVMValueRef from_branch) {
    LLVMSetMetadata(to_branch, weights_kind(ir), LLVMGetMetadata(from_branch, weights_kind(ir)));
}

/* On x86 the processor makes every aligned load an acquire, so only LLVM has to be held back. A volatile load can fold
 * into a comparison, as an atomic one would not. ThreadSanitizer must see the atomic. */
static bool is_volatile_enough(ir_context *ir) {
    LLVMValueRef function = LLVMGetBasicBlockParent(LLVMGetInsertBlock(ir->builder));
    bool is_x86 = starts_with(LLVMGetTarget(ir->module), "x86_64");
    return is_x86 && !has_attribute(function, "sanitize_thread");
}

/* An acquire load of a word that the runtime or another sender may be writing. It is ordered before other such loads and
 * before calls, and before plain accesses only if finish_acquiring comes between. */
LLVMValueRef build_shared_load(ir_context *ir, LLVMTypeRef type, LLVMValueRef pointer, size_t offset,
                               const char *name) {
    LLVMValueRef load = LLVMBuildLoad2(ir->builder, type, build_offset(ir, pointer, offset), name);
    LLVMSetAlignment(load, LLVMStoreSizeOfType(LLVMGetModuleDataLayout(ir->module), type));
    if (is_volatile_enough(ir))
        LLVMSetVolatile(load, true);
    else
        LLVMSetOrdering(load, LLVMAtomicOrderingAcquire);
    return load;
}

/* This costs no instruction. */
void finish_acquiring(ir_context *ir) {
    if (is_volatile_enough(ir))
        LLVMBuildFence(ir->builder, LLVMAtomicOrderingAcquire, /* singleThread: */ true, "");
}

/* As build_shared_load, for a word that publishes nothing. */
LLVMValueRef build_relaxed_load(ir_context *ir, LLVMTypeRef type, LLVMValueRef pointer, size_t offset,
                                const char *name) {
    LLVMValueRef load = build_shared_load(ir, type, pointer, offset, name);
    if (!is_volatile_enough(ir))
        LLVMSetOrdering(load, LLVMAtomicOrderingMonotonic);
    return load;
}

/* Accessors: find the methods that only load or store one field of self, and write its offset into their records.
 * A getter:  %at = getelementptr i8, ptr %self, i64 16      A setter:  %at = getelementptr i8, ptr %self, i64 16
 *            %x  = load double, ptr %at, align 8                       store double %x, ptr %at, align 8
 *            ret double %x                                             ret void
 * The runtime copies the offset to the slot, and a site in any file then makes that access itself, with its own type.
 * So the access must be plain, aligned and of exactly the selector's type, and the method must do nothing else. */
#include "pass.h"
#include <llvm-c/Target.h>

static unsigned scalar_size(uint32_t type) {
    unsigned kind = type & ((1U << MSV_TYPE_KIND_BITS) - 1), size = type >> MSV_TYPE_KIND_BITS;
    return kind >= MSV_KIND_BOOL && kind <= MSV_KIND_FLOAT && size <= sizeof(uint64_t) ? size : 0;
}

accessor_shape shape_of(const selector_info *selector) {
    if (scalar_size(selector->types[0]) && !selector->types[1])
        return GETTER;
    return selector->types[0] == MSV_KIND_VOID && scalar_size(selector->types[1]) && !selector->types[2] ? SETTER
                                                                                                         : NOT_ACCESSOR;
}

static bool is_bool(LLVMValueRef value) {
    LLVMTypeRef type = LLVMTypeOf(value);
    return LLVMGetTypeKind(type) == LLVMIntegerTypeKind && LLVMGetIntTypeWidth(type) == 1;
}

/* A bool is one bit in a register and a byte in memory. Only a field that is itself a bool, and so known to be 0 or 1,
 * is narrowed by a plain truncation. */
static bool is_loaded_by(program *p, LLVMValueRef result, LLVMValueRef load) {
    if (!is_bool(result))
        return result == load;
    bool narrows = LLVMIsATruncInst(result) || (LLVMIsAICmpInst(result) && LLVMGetICmpPredicate(result) == LLVMIntNE &&
                                                LLVMIsNull(LLVMGetOperand(result, 1)));
    return narrows && LLVMGetOperand(result, 0) == load && LLVMTypeOf(load) == p->ir.i8 &&
           LLVMGetMetadata(load, LLVMGetMDKindIDInContext(p->ir.context, "range", strlen("range")));
}

static bool is_stored_by(program *p, LLVMValueRef parameter, LLVMValueRef store) {
    LLVMValueRef stored = LLVMGetOperand(store, 0);
    if (!is_bool(parameter))
        return stored == parameter;
    return LLVMIsAZExtInst(stored) && LLVMGetOperand(stored, 0) == parameter && LLVMTypeOf(stored) == p->ir.i8;
}

/* The function's one load or store, if everything else is arithmetic on the way to it or from it. */
static LLVMValueRef only_access(LLVMValueRef code) {
    LLVMValueRef access = NULL;
    if (LLVMCountBasicBlocks(code) != 1)
        return NULL;
    EACH_INSTRUCTION (instruction, LLVMGetFirstBasicBlock(code)) {
        if (!access && (LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction)))
            access = instruction;
        else if (!LLVMIsAGetElementPtrInst(instruction) && !LLVMIsACastInst(instruction) &&
                 !LLVMIsAICmpInst(instruction) && !LLVMIsADbgInfoIntrinsic(instruction) &&
                 !LLVMIsAReturnInst(instruction))
            return NULL;
    }
    return access && !bridge_is_atomic_or_volatile(access) ? access : NULL;
}

static uint32_t accessor_offset(program *p, LLVMValueRef code) {
    LLVMValueRef access = only_access(code);
    if (!access)
        return 0;
    LLVMValueRef exit = LLVMGetBasicBlockTerminator(LLVMGetFirstBasicBlock(code));
    bool loads = LLVMIsALoadInst(access), returns = LLVMGetNumOperands(exit) > 0;
    if (loads ? LLVMCountParams(code) != 2 || !returns || !is_loaded_by(p, LLVMGetOperand(exit, 0), access)
              : LLVMCountParams(code) != 3 || returns || !is_stored_by(p, LLVMGetParam(code, 2), access))
        return 0;

    int64_t offset = 0;
    LLVMValueRef base = bridge_strip_offset(p->ir.module, LLVMGetOperand(access, loads ? 0 : 1), &offset);
    LLVMTypeRef type = LLVMTypeOf(loads ? access : LLVMGetOperand(access, 0));
    bool aligned = LLVMGetAlignment(access) >= LLVMStoreSizeOfType(LLVMGetModuleDataLayout(p->ir.module), type);
    bool in_fields = offset >= (int64_t)sizeof(msv_object) && offset <= INT32_MAX;
    return base == LLVMGetParam(code, 0) && aligned && in_fields ? offset : 0;
}

void find_accessors(program *p) {
    EACH_ITEM (method, p->methods) {
        uint32_t offset = (*method)->guardable ? accessor_offset(p, (*method)->code) : 0;
        if (!offset)
            continue;
        write_record(p, (*method)->record, offsetof(msv_method_record, accessor_offset),
                     LLVMConstInt(p->ir.i32, offset, false));
        if ((*method)->selector)
            (*method)->selector->has_accessor = true;
    }
}

/* A site tests for an offset unless the methods in sight suggest that there will be none. */
bool may_reach_accessor(const selector_info *selector) {
    if (shape_of(selector) == NOT_ACCESSOR)
        return false;
    if (selector->has_accessor)
        return true;
    EACH_ITEM (method, selector->methods)
        if (!(*method)->is_function)
            return false;
    return true;
}

/* Copies: of functions and constants, from one module to another.
 * A copy's structs have no names, so it has the same text whatever its file calls them. But a send must have exactly its
 * relay's type. Where the two differ in the name of the result's struct, the result is taken apart and put together. */
#include "bodies.h"

LLVMValueRef add_function_like(LLVMModuleRef module, const char *name, LLVMValueRef original) {
    LLVMValueRef function = LLVMAddFunction(module, name, bridge_literal_type(LLVMGlobalGetValueType(original)));
    bridge_copy_attributes(function, original);
    return function;
}

LLVMValueRef add_blank_copy(LLVMModuleRef module, LLVMValueRef original) {
    if (LLVMIsAFunction(original))
        return add_function_like(module, "", original);
    LLVMValueRef variable = LLVMAddGlobal(module, bridge_literal_type(LLVMGlobalGetValueType(original)), "");
    LLVMSetAlignment(variable, LLVMGetAlignment(original));
    LLVMSetGlobalConstant(variable, LLVMIsGlobalConstant(original));
    if (LLVMIsGlobalConstant(original))
        LLVMSetUnnamedAddress(variable, LLVMGlobalUnnamedAddr);
    return variable;
}

static LLVMValueRef build_renamed(program *p, LLVMValueRef value, LLVMTypeRef type) {
    if (LLVMTypeOf(value) == type)
        return value;
    bool is_struct = LLVMGetTypeKind(type) == LLVMStructTypeKind;
    unsigned count = is_struct ? LLVMCountStructElementTypes(type) : LLVMGetArrayLength(type);
    LLVMValueRef whole = LLVMGetPoison(type);
    for (unsigned i = 0; i < count; i++) {
        LLVMTypeRef part_type = is_struct ? LLVMStructGetTypeAtIndex(type, i) : LLVMGetElementType(type);
        LLVMValueRef part = build_renamed(p, LLVMBuildExtractValue(p->ir.builder, value, i, ""), part_type);
        whole = LLVMBuildInsertValue(p->ir.builder, whole, part, i, "");
    }
    return whole;
}

void set_direct_callee(program *p, LLVMValueRef call, LLVMValueRef callee) {
    LLVMTypeRef expected = LLVMTypeOf(call), type = LLVMGlobalGetValueType(callee);
    set_callee(call, callee);
    if (LLVMGetReturnType(type) == expected)
        return;
    if (LLVMIsAInvokeInst(call))
        build_before(&p->ir, LLVMGetFirstInstruction(bridge_split_normal_edge(call)));
    else
        build_before(&p->ir, LLVMGetNextInstruction(call));
    LLVMValueRef result = LLVMBuildFreeze(p->ir.builder, LLVMGetPoison(expected), ""); /* holds the uses meanwhile */
    LLVMReplaceAllUsesWith(call, result);
    bridge_set_call_type(call, type);
    LLVMReplaceAllUsesWith(result, build_renamed(p, call, expected));
    LLVMInstructionEraseFromParent(result);
}

/* Its own result, and that of each relay that it calls, may have gained a name. */
static void rename_results(program *p, LLVMValueRef function) {
    LLVMTypeRef result = LLVMGetReturnType(LLVMGlobalGetValueType(function));
    EACH_BLOCK (block, function)
        EACH_INSTRUCTION (instruction, block) {
            LLVMValueRef callee = is_call(instruction) ? LLVMIsAFunction(LLVMGetCalledValue(instruction)) : NULL;
            if (callee && bridge_literal_type(LLVMGlobalGetValueType(callee)) == LLVMGetCalledFunctionType(instruction))
                set_direct_callee(p, instruction, callee);
            if (LLVMIsAReturnInst(instruction) && LLVMGetNumOperands(instruction)) {
                build_before(&p->ir, instruction);
                LLVMSetOperand(instruction, 0, build_renamed(p, LLVMGetOperand(instruction, 0), result));
            }
        }
}

void fill_copies(program *p, const value_list *originals, const bridge_map *globals) {
    EACH_ITEM (original, *originals) {
        LLVMValueRef copy = bridge_get(globals, *original);
        if (LLVMIsAFunction(copy)) {
            bridge_copy_body(copy, *original, globals);
            rename_results(p, copy);
        } else {
            LLVMSetInitializer(copy, bridge_copy_constant(LLVMGetInitializer(*original), globals));
        }
        LLVMSetLinkage(copy, LLVMIsAFunction(copy) ? LLVMInternalLinkage : LLVMPrivateLinkage);
    }
}

/* Control flow: the order of blocks, their loops, and their phis. */
#include "llvm.h"

block_list reverse_postorder(bridge_arena *arena, LLVMValueRef function) {
    LLVMBasicBlockRef *blocks = bridge_allocate(arena, LLVMCountBasicBlocks(function) * sizeof *blocks);
    return (block_list){blocks, bridge_reverse_postorder(function, blocks)};
}

value_list calls_in_order(ir_context *ir, LLVMValueRef function, const char *callee) {
    value_list calls = {0};
    block_list order = reverse_postorder(ir->arena, function);
    EACH_ITEM (block, order)
        EACH_INSTRUCTION (instruction, *block)
            if (is_call_of(instruction, callee))
                APPEND(ir->arena, calls, instruction);
    return calls;
}

/* In reverse postorder, only a back edge leads to a block that has been met already. */
bridge_map *find_loop_headers(bridge_arena *arena, const block_list *order) {
    bridge_map *visited = bridge_new_map(arena), *headers = bridge_new_map(arena);
    EACH_ITEM (block, *order) {
        LLVMValueRef exit = LLVMGetBasicBlockTerminator(*block);
        bridge_put(visited, *block, *block);
        for (unsigned edge = 0; edge < LLVMGetNumSuccessors(exit); edge++) {
            LLVMBasicBlockRef target = LLVMGetSuccessor(exit, edge);
            if (bridge_get(visited, target))
                bridge_put(headers, target, target);
        }
    }
    return headers;
}

LLVMValueRef condition_of(LLVMValueRef terminator) {
    return LLVMIsABranchInst(terminator) && LLVMIsConditional(terminator) ? LLVMGetCondition(terminator) : NULL;
}

void add_incoming(LLVMValueRef phi, LLVMValueRef value, LLVMBasicBlockRef from) {
    LLVMAddIncoming(phi, &value, &from, 1);
}

void copy_incoming(LLVMBasicBlockRef to, LLVMBasicBlockRef new_from, LLVMBasicBlockRef model,
                   LLVMBasicBlockRef model_from) {
    LLVMValueRef phi = LLVMGetFirstInstruction(to), counterpart = LLVMGetFirstInstruction(model);
    for (; LLVMIsAPHINode(phi); phi = LLVMGetNextInstruction(phi), counterpart = LLVMGetNextInstruction(counterpart)) {
        unsigned i = 0;
        while (LLVMGetIncomingBlock(counterpart, i) != model_from)
            i++;
        add_incoming(phi, LLVMGetIncomingValue(counterpart, i), new_from);
    }
}

LLVMBasicBlockRef add_block_after(ir_context *ir, LLVMBasicBlockRef block, const char *name) {
    LLVMBasicBlockRef added = LLVMInsertBasicBlockInContext(ir->context, block, name);
    LLVMMoveBasicBlockAfter(added, block);
    return added;
}

LLVMBasicBlockRef open_gap_before(ir_context *ir, LLVMValueRef instruction) {
    LLVMBasicBlockRef head = LLVMGetInstructionParent(instruction), rest = bridge_split_before(instruction);
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(head));
    build_before(ir, instruction);
    build_at_end(ir, head);
    return rest;
}

/* Forks: opening a send up, so that a stage can add faster paths beside the call. */
#include "model.h"

send_fork fork_send(program *p, const send *s) {
    send_fork fork = {.send = s, .head = LLVMGetInstructionParent(s->call)};
    fork.join = LLVMIsAInvokeInst(s->call) ? bridge_split_normal_edge(s->call)
                                           : bridge_split_before(LLVMGetNextInstruction(s->call));
    if (LLVMGetTypeKind(LLVMTypeOf(s->call)) != LLVMVoidTypeKind) {
        build_before(&p->ir, LLVMGetFirstInstruction(fork.join));
        fork.result = LLVMBuildPhi(p->ir.builder, LLVMTypeOf(s->call), "");
        LLVMReplaceAllUsesWith(s->call, fork.result);
    }
    fork.original = open_gap_before(&p->ir, s->call);
    if (fork.result)
        add_incoming(fork.result, s->call, fork.original);
    p->changed = true;
    return fork;
}

LLVMBasicBlockRef fork_block(program *p, const send_fork *fork, const char *name) {
    return LLVMInsertBasicBlockInContext(p->ir.context, fork->original, name);
}

/* A path that yields zero, for a NULL receiver. The relay is left to zero a result that is returned in memory. */
LLVMBasicBlockRef fork_zero(program *p, const send_fork *fork) {
    if (fork->send->receiver_index > 0)
        return fork->original;
    LLVMBasicBlockRef current = LLVMGetInsertBlock(p->ir.builder), zero = fork_block(p, fork, "send.null");
    build_at_end(&p->ir, zero);
    fork_yield(p, fork, fork->result ? LLVMConstNull(LLVMTypeOf(fork->result)) : NULL);
    build_at_end(&p->ir, current);
    return zero;
}

/* Ends the current path with `value` as the send's result. */
void fork_yield(program *p, const send_fork *fork, LLVMValueRef value) {
    LLVMBasicBlockRef block = LLVMGetInsertBlock(p->ir.builder);
    if (!LLVMGetBasicBlockTerminator(block))
        LLVMBuildBr(p->ir.builder, fork->join);
    if (fork->result)
        add_incoming(fork->result, value, block);
}

/* Ends the current path with a call of a method. A relay has its methods' type, so the call is a copy of the send. */
LLVMValueRef fork_call(program *p, const send_fork *fork, LLVMValueRef code, LLVMValueRef method) {
    static const char *const notes[] = {NOTE_KIND, NOTE_FALLBACK, NOTE_HEAT, NOTE_CLASS, NOTE_PROFILE, NOTE_ACCESSOR};
    LLVMValueRef call = LLVMInstructionClone(fork->send->call);
    redirect_call(p, call, code);
    LLVMSetOperand(call, fork->send->receiver_index + 1, method);
    for (size_t i = 0; i < LENGTH(notes); i++)
        LLVMRemoveCallSiteStringAttribute(call, LLVMAttributeFunctionIndex, notes[i], strlen(notes[i]));
    LLVMInsertIntoBuilder(p->ir.builder, call);
    if (LLVMIsAInvokeInst(call))
        copy_incoming(LLVMGetUnwindDest(call), LLVMGetInstructionParent(call), LLVMGetUnwindDest(call), fork->original);
    fork_yield(p, fork, call);
    return call;
}

void fork_call_method(program *p, const send_fork *fork, LLVMValueRef method) {
    LLVMValueRef address = build_offset(&p->ir, method, offsetof(msv_method, code));
    fork_call(p, fork, LLVMBuildLoad2(p->ir.builder, p->ir.ptr, address, "code"), method);
}

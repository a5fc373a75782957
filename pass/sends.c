/* Sends: recognising one, reporting on it, and opening it up so that a stage can add faster paths beside the call. */
#include "pass.h"
#include <llvm-c/DebugInfo.h>
#include <stdarg.h>
#include <stdio.h>

static bool is_plain_pointer(program *p, LLVMValueRef value) { return LLVMTypeOf(value) == p->ir.ptr; }

unsigned receiver_index_of(LLVMValueRef function) {
    return LLVMGetEnumAttributeAtIndex(function, 1, LLVMGetEnumAttributeKindForName("sret", strlen("sret"))) ? 1 : 0;
}

static send_kind kind_of(program *p, LLVMValueRef site) {
    if (LLVMIsAConstantPointerNull(site))
        return SEND_PLAIN;
    return strstr(producer_of(&p->ir, site), "msv_super") ? SEND_SUPER : SEND_OTHER;
}

bool read_send(program *p, LLVMValueRef call, send *found) {
    declaration_info *declaration = is_call(call) ? bridge_get(p->by_relay, LLVMGetCalledValue(call)) : NULL;
    if (!declaration || get_note(&p->ir, call, NOTE_LOWERED) || bridge_must_tail_call(call) ||
        LLVMGetCalledFunctionType(call) != LLVMGlobalGetValueType(declaration->relay))
        return false;
    unsigned index = receiver_index_of(declaration->relay);
    if (LLVMGetNumArgOperands(call) < index + 2 || !is_plain_pointer(p, LLVMGetOperand(call, index)) ||
        !is_plain_pointer(p, LLVMGetOperand(call, index + 1)))
        return false;

    *found = (send){.call = call,
                    .receiver = LLVMGetOperand(call, index),
                    .receiver_index = index,
                    .declaration = declaration,
                    .selector = declaration->selector,
                    .kind = kind_of(p, LLVMGetOperand(call, index + 1))};
    return true;
}

send_list sends_in(program *p, LLVMValueRef function) {
    send_list sends = {0};
    send found;
    EACH_BLOCK (block, function)
        EACH_INSTRUCTION (instruction, block)
            if (read_send(p, instruction, &found))
                APPEND(p->ir.arena, sends, found);
    return sends;
}

class_info *static_class(program *p, const send *s) {
    const char *symbol = get_note(&p->ir, s->call, NOTE_CLASS);
    LLVMValueRef global = symbol ? LLVMGetNamedGlobal(p->ir.module, symbol) : NULL;
    class_info *cls = global ? class_of_global(p, global) : NULL;
    /* The linker hides whether a private class was static, and so whether it is the one that the note meant. */
    return cls && !(p->options.at_link && cls->is_private) ? cls : NULL;
}

void remark(const send *s, bool passed, const char *name, const char *format, ...) {
    if (!bridge_wants_remarks(s->call))
        return;
    char detail[400], text[512];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(detail, sizeof detail, format, arguments);
    va_end(arguments);
    const char *kind = s->kind == SEND_SUPER ? "super send of" : "send of";
    (void)snprintf(text, sizeof text, "%s %s: %s", kind, s->selector->name, detail);
    bridge_remark(s->call, passed, name, text);
}

send_fork fork_send(program *p, const send *s) {
    send_fork fork = {.send = s, .head = LLVMGetInstructionParent(s->call)};
    fork.join = LLVMIsAInvokeInst(s->call) ? bridge_split_normal_edge(s->call)
                                           : bridge_split_before(LLVMGetNextInstruction(s->call));
    fork.original = bridge_split_before(s->call);
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(fork.head));
    if (LLVMGetTypeKind(LLVMTypeOf(s->call)) != LLVMVoidTypeKind) {
        build_before(&p->ir, LLVMGetFirstInstruction(fork.join));
        fork.result = LLVMBuildPhi(p->ir.builder, LLVMTypeOf(s->call), "");
        LLVMReplaceAllUsesWith(s->call, fork.result);
        LLVMAddIncoming(fork.result, (LLVMValueRef[]){s->call}, &fork.original, 1);
    }
    build_at_end(&p->ir, fork.head);
    LLVMSetCurrentDebugLocation2(p->ir.builder, LLVMInstructionGetDebugLoc(s->call));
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
        LLVMAddIncoming(fork->result, &value, &block, 1);
}

/* Ends the current path with a call of a method. A relay has its methods' type, so the call is a copy of the send. */
LLVMValueRef fork_call(program *p, const send_fork *fork, LLVMValueRef code, LLVMValueRef method) {
    static const char *const notes[] = {NOTE_FALLBACK, NOTE_HEAT, NOTE_CLASS, NOTE_PROFILE};
    LLVMValueRef call = LLVMInstructionClone(fork->send->call);
    redirect_call(p, call, code);
    LLVMSetOperand(call, fork->send->receiver_index + 1, method);
    for (size_t i = 0; i < sizeof notes / sizeof notes[0]; i++)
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

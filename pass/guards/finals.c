/* Static dispatch: call a final method directly when the receiver's static type inherits it.
 * Before:        %r = call double @msv_send_area(ptr %self, ptr null) "missive-class"="msv_cls_Circle"
 * After:         br i1 %self_is_null, label %join, label %final
 *        final:  %r = call double @msv_Circle__area(ptr %self, ptr @msv_method_Circle__area)
 * No guard is needed, because the runtime refuses every change that would put another method in front of a final one.
 * A method in another file is reached through the symbols that its msv_final_record names.
 * Only parents count: a mixin can be removed. */
#include "guards.h"

static method_info *final_method(program *p, const send *s) {
    for (const class_info *cls = s->kind == SEND_PLAIN ? static_class(p, s) : NULL; cls; cls = cls->parent) {
        method_info *method = bridge_get(s->selector->by_class, cls);
        if (method)
            return method->final && can_call(s, method) && !would_lose_exceptions(s, method) ? method : NULL;
    }
    return NULL;
}

static LLVMValueRef call_directly(program *p, const send *s, const method_info *method) {
    remark(s, true, "Final", "direct call of the final method of %s", method->owner->name);
    send_fork fork = fork_send(p, s);
    LLVMBasicBlockRef direct = fork_block(p, &fork, "send.final");
    build_branch(&p->ir, LLVMBuildIsNotNull(p->ir.builder, s->receiver, ""), direct, fork.original, ALMOST_ALWAYS, 1);
    build_at_end(&p->ir, direct);
    LLVMValueRef call = fork_call(p, &fork, method->code, method->record);

    /* The relay is left to zero a result that is returned in memory. */
    if (s->receiver_index > 0 || LLVMIsAInvokeInst(s->call)) {
        set_note(&p->ir, s->call, NOTE_LOWERED, "");
        return call;
    }
    if (fork.result)
        LLVMReplaceAllUsesWith(s->call, LLVMConstNull(LLVMTypeOf(s->call)));
    LLVMInstructionEraseFromParent(s->call);
    return call;
}

/* Returns the direct call, or NULL if the send must stay. */
LLVMValueRef call_if_final(program *p, const send *s, method_info **method) {
    *method = final_method(p, s);
    return *method ? call_directly(p, s, *method) : NULL;
}

/* Static dispatch: call a final method directly when the receiver's static type inherits it.
 * Before:        %r = call double @msv_send_area(ptr %self, ptr null) "missive-class"="msv_cls_Circle"
 * After:         br i1 %self_is_null, label %join, label %final
 *        final:  %r = call double @msv_Circle__area(ptr %self, ptr @msv_method_Circle__area)
 * No guard is needed, because the runtime refuses every change that would put another method in front of a final one.
 * A method in another file is reached through the symbols that its msv_final_record names.
 * Only parents count: a mixin can be removed. What is imported counts only if the link is sure to have it. */
#include "guards.h"

static bool is_final(program *p, const method_info *method) {
    return method->origin ? get_text_attribute(&p->ir, method->code, IMPORT_FINAL) != NULL : method->final;
}

/* The module may also know it by the symbols of an msv_final_record, which is the one that `by_class` then has. */
static method_info *with_body(program *p, method_info *method) {
    if (LLVMIsDeclaration(method->record))
        EACH_ITEM (other, method->selector->methods)
            if ((*other)->owner == method->owner && (*other)->origin && is_final(p, *other))
                return *other;
    return method;
}

static method_info *final_method(program *p, const send *s) {
    const class_info *cls = s->kind == SEND_PLAIN ? static_class(p, s) : NULL;
    while (cls && !bridge_get(s->selector->by_class, cls))
        cls = cls->is_forecast ? NULL : cls->parent;
    if (!cls)
        return NULL;
    method_info *method = with_body(p, bridge_get(s->selector->by_class, cls));
    return is_final(p, method) && can_call(s, method) && !would_lose_exceptions(s, method) ? method : NULL;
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

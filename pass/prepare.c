/* Preparation: keep what the macros knew about a send, before inlining erases it.
 * Before:  %r = call ptr @msv_receiver.msv_cls_Circle(ptr %circle)
 *          call i64 @msv_send_count(ptr %r, ptr null)          ; a fast selector's inline wrapper
 * After:   call i64 @msv_relay_count(ptr %r, ptr null) "missive-class"="msv_cls_Circle"
 * A send of a fast selector becomes a plain call of its relay, so that it can be guarded like any other; caches.c puts
 * the table load back. A send through an msv_cache is noted too. */
#include "profile.h"

static const char receiver_prefix[] = "msv_receiver.";

static void bypass_fast_wrapper(program *p, const declaration_info *declaration) {
    value_list calls = calls_of(&p->ir, declaration->relay);
    EACH_ITEM (call, calls) {
        LLVMValueRef wrapper = function_of(*call);
        if (!has_attribute(wrapper, "alwaysinline") || !strstr(name_of(wrapper), "msv_send_") ||
            LLVMGlobalGetValueType(wrapper) != LLVMGlobalGetValueType(declaration->relay))
            continue;
        value_list sends = calls_of(&p->ir, wrapper);
        EACH_ITEM (each, sends)
            set_callee(*each, declaration->relay);
        set_note(&p->ir, *call, NOTE_LOWERED, "");
        p->changed = true;
    }
}

static const char *producer_of(program *p, LLVMValueRef value) {
    int64_t offset = 0;
    value = bridge_strip_offset(p->ir.module, value, &offset);
    return !offset && is_call(value) ? name_of(LLVMGetCalledValue(value)) : "";
}

static void note_operands(program *p, const send *s) {
    const char *typed = strstr(producer_of(p, s->receiver), receiver_prefix);
    const char *symbol = typed ? typed + strlen(receiver_prefix) : NULL;
    LLVMValueRef cls = symbol ? LLVMGetNamedGlobal(p->ir.module, symbol) : NULL;
    /* In the linker, a static class's symbol may have come to mean another file's class. */
    if (symbol && !(p->options.lto && cls && LLVMGetLinkage(cls) == LLVMInternalLinkage))
        set_note(&p->ir, s->call, NOTE_CLASS, symbol);
    if (strstr(producer_of(p, s->site), "msv_cache_site"))
        set_note(&p->ir, s->call, NOTE_CACHE, "");
    add_call_attribute(&p->ir, s->call, "nomerge"); /* or two sends may come to share a site */
    p->changed = true;
}

void prepare_sends(program *p) {
    EACH_ITEM (declaration, p->declarations) {
        make_relay_opaque(p, (*declaration)->relay);
        if ((*declaration)->fast_entry != MSV_NO_ENTRY)
            bypass_fast_wrapper(p, *declaration);
    }
    EACH_FUNCTION (function, p->ir.module) {
        send_list sends = sends_in(p, function);
        EACH_ITEM (s, sends)
            note_operands(p, s);
    }
    if (p->options.profile_generate)
        count_sends(p);
    else if (p->options.profile_use)
        apply_profile(p);
}

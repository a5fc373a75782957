/* Preparation: keep what the macros knew about a send, before inlining erases it, and keep the send a call.
 * Before:  %r = call ptr @msv_receiver.msv_cls_Circle(ptr %circle)
 *          call i64 @msv_send_count(ptr %r, ptr null)
 * After:   call i64 @msv_send_count(ptr %r, ptr null) "missive-class"="msv_cls_Circle"     ; now a noinline relay
 * Only a plain send gets a cache. Any other gets the relay's own probe in place: at once if its selector is chosen at run time,
 * and otherwise after its guards. */
#include "profile/profile.h"
#include "relays.h"

static void note_static_class(program *p, const send *s) {
    const char *typed = strstr(producer_of(&p->ir, s->receiver), MSV_NAME_RECEIVER_PREFIX);
    if (!typed)
        return;
    const char *symbol = typed + strlen(MSV_NAME_RECEIVER_PREFIX);
    LLVMValueRef cls = LLVMGetNamedGlobal(p->ir.module, symbol);
    /* In the linker, a static class's symbol may have come to mean another file's class. */
    bool may_be_mistaken = p->options.lto && cls && LLVMGetLinkage(cls) == LLVMInternalLinkage;
    if (!may_be_mistaken)
        set_note(&p->ir, s->call, NOTE_CLASS, symbol);
}

/* For a send that is not plain. Says whether it is to get the relay's own probe in place. */
static bool ask_for_inlining(program *p, const send *s) {
    LLVMValueRef sender = function_of(s->call);
    set_note(&p->ir, s->call, NOTE_LOWERED, "");
    bool is_inlined = !has_attribute(sender, "optnone") && !wants_small_code(sender) && can_inline_relay(p, s->call);
    if (is_inlined)
        add_call_attribute(&p->ir, s->call, "alwaysinline");
    if (get_note(&p->ir, s->call, NOTE_FALLBACK))
        return is_inlined;
    if (is_inlined)
        remark(s, true, "Probe", "probes its class's table in place");
    else
        remark(s, false, "Relay",
               "left as a call, since its sender is not optimised for speed or must keep a small frame");
    return is_inlined;
}

void inline_relays(program *p, LLVMValueRef function) {
    bool any_inlined = false;
    send_list sends = sends_in(p, function);
    EACH_ITEM (s, sends)
        if (s->kind != SEND_PLAIN && ask_for_inlining(p, s))
            any_inlined |= bridge_inline(p->pipeline, s->call, NULL, NULL);
    p->changed |= sends.count > 0;
    if (!any_inlined)
        return;
    bridge_forget_analyses(p->pipeline, function);
    bridge_run_passes(p->pipeline, function, "sroa,instsimplify,simplifycfg,gvn,jump-threading,simplifycfg");
}

static void prepare_send(program *p, const send *s) {
    if (s->kind == SEND_OTHER) {
        ask_for_inlining(p, s);
        return;
    }
    if (s->kind != SEND_PLAIN)
        set_note(&p->ir, s->call, NOTE_KIND, producer_of(&p->ir, site_of(s)));
    note_static_class(p, s);
    add_call_attribute(&p->ir, s->call, "nomerge"); /* or two sends may come to share a site */
}

void prepare_sends(program *p) {
    if (p->options.profile_generate)
        count_sends(p);
    else if (p->options.profile_use)
        apply_profile(p);
    EACH_FUNCTION (function, p->ir.module) {
        send_list sends = sends_in(p, function);
        EACH_ITEM (s, sends)
            prepare_send(p, s);
    }
    EACH_ITEM (declaration, p->declarations) {
        make_relay_opaque(p, (*declaration)->relay);
        LLVMRemoveEnumAttributeAtIndex((*declaration)->relay, LLVMAttributeFunctionIndex,
                                       attribute_kind("alwaysinline"));
        add_function_attribute(&p->ir, (*declaration)->relay, "noinline");
        p->changed = true;
    }
}

/* Relays: code from another file sends by this module's relay for the selector if that will do, and otherwise by a copy of
 * its own file's. Either way the send can be lowered here.
 * ThinLTO brings in whole functions too, and leaves them calling their own files' relays. So each relay carries its unit:
 * Before:  declare double @msv_send_area.llvm.1234(ptr, ptr) "missive-selector"="86 /area" "missive-unit"="..."
 *          call double @msv_send_area.llvm.1234(ptr %shape, ptr null)
 * After:   call double @msv_send_area(ptr %shape, ptr null) */
#include "bodies.h"

static const char selector_attribute[] = "missive-selector", unit_attribute[] = "missive-unit";

static relay_list *relays_for(importer *work, const char *selector) {
    const void *key = key_of_text(selector);
    if (!bridge_get(work->relays, key))
        bridge_put(work->relays, key, NEW(work->program->ir.arena, relay_list));
    return bridge_get(work->relays, key);
}

static void add_relay(importer *work, relay_pair pair) {
    relay_list *relays = relays_for(work, pair.selector);
    APPEND(work->program->ir.arena, *relays, pair);
}

importer begin_importing(program *p) {
    importer work = {.program = p, .relays = bridge_new_map(p->ir.arena), .is_sent = bridge_new_map(p->ir.arena)};
    EACH_ITEM (own, p->declarations)
        add_relay(&work, (relay_pair){(*own)->relay, (*own)->record, selector_label(p, (*own)->selector)});
    return work;
}

void note_sent(importer *work, relay_pair pair) {
    if (is_first_visit(work->is_sent, key_of_text(pair.selector)))
        APPEND(work->program->ir.arena, work->sent, pair);
}

/* `model` is a relay whose types the copy is to have. */
static relay_pair paste_relay_from(importer *work, LLVMModuleRef unit, const char *selector, LLVMValueRef model) {
    program *p = work->program;
    LLVMValueRef record = LLVMGetNamedGlobal(unit, UNIT_ROOT);
    LLVMValueRef relay = LLVMIsAFunction(bridge_read_initializer(record, offsetof(msv_declaration, relay), p->ir.ptr));
    if (!relay || !is_local(relay) || !pass_alike(p, relay, model))
        return (relay_pair){0};
    reach found = reach_of_relay(p, record);
    bridge_map *globals = bridge_new_map(p->ir.arena);
    if (found.why_not || !paste_copies(work, &found, globals, relay, model))
        return (relay_pair){0};

    relay_pair pasted = {bridge_get(globals, relay), bridge_get(globals, record), selector};
    const char *name = name_in_label(selector);
    set_name(pasted.relay, format_text(p->ir.arena, MSV_NAME_PREFIX "send_%s", name));
    set_name(pasted.record, format_text(p->ir.arena, MSV_NAME_PREFIX "declaration_%s", name));
    LLVMSetLinkage(pasted.record, LLVMInternalLinkage);
    add_relay(work, pasted);
    return pasted;
}

relay_pair find_relay(importer *work, const char *selector, LLVMValueRef wanted, const char *unit_text) {
    program *p = work->program;
    LLVMValueRef model = wanted;
    EACH_ITEM (each, *relays_for(work, selector)) {
        if (can_replace_relay(p, each->relay, wanted))
            return *each;
        if (pass_alike(p, each->relay, wanted))
            model = each->relay;
    }
    LLVMModuleRef unit = unit_text ? bridge_parse(p->ir.context, unit_text) : NULL;
    if (!unit)
        return (relay_pair){0};
    relay_pair pasted = paste_relay_from(work, unit, format_text(p->ir.arena, "%s", selector), model);
    LLVMDisposeModule(unit);
    return pasted;
}

/* Only its record refers to a method, so ThinLTO never moves one. */
static bool may_be_called_elsewhere(program *p, const declaration_info *declaration) {
    EACH_USE (use, declaration->relay) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAInstruction(user) ? !bridge_get(p->by_code, function_of(user))
                                     : user != LLVMGetInitializer(declaration->record))
            return true;
    }
    return false;
}

void send_relays_along(program *p) {
    EACH_ITEM (each, p->declarations) {
        const declaration_info *declaration = *each;
        const char *unit = may_be_called_elsewhere(p, declaration) ? cut_relay(p, declaration) : NULL;
        if (!unit)
            continue;
        LLVMAddTargetDependentFunctionAttr(declaration->relay, selector_attribute,
                                           selector_label(p, declaration->selector));
        LLVMAddTargetDependentFunctionAttr(declaration->relay, unit_attribute, unit);
        p->changed = true;
    }
}

void adopt_relays(program *p) {
    value_list relays = {0};
    EACH_FUNCTION (function, p->ir.module)
        if (get_text_attribute(&p->ir, function, selector_attribute))
            APPEND(p->ir.arena, relays, function);
    if (!relays.count || !p->by_relay)
        return;
    importer work = begin_importing(p);
    EACH_ITEM (relay, relays) {
        const char *selector = get_text_attribute(&p->ir, *relay, selector_attribute);
        const char *unit = get_text_attribute(&p->ir, *relay, unit_attribute);
        remove_text_attribute(*relay, selector_attribute);
        remove_text_attribute(*relay, unit_attribute);
        p->changed = true;
        value_list calls = calls_of(&p->ir, *relay);
        if (bridge_get(p->by_relay, *relay) || !calls.count)
            continue;
        LLVMValueRef own = find_relay(&work, selector, *relay, unit).relay;
        EACH_ITEM (call, calls)
            if (own && LLVMGetCalledFunctionType(*call) == LLVMGlobalGetValueType(*relay)) {
                set_direct_callee(p, *call, own);
                bridge_forget_analyses(p->pipeline, function_of(*call));
            }
    }
}

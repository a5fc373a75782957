/* Relays: code from another file sends by this module's relay for the selector if that will do. Otherwise it gets a copy of
 * its own file's declaration, and a stand-in for the relay. Either way the send can be lowered here.
 * ThinLTO brings in whole functions too, and leaves them calling their own files' relays. So those carry their declarations:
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
        add_relay(&work, (relay_pair){(*own)->relay, (*own)->record, selector_label(p, (*own)->selector), false});
    return work;
}

void note_sent(importer *work, relay_pair pair) {
    if (is_first_visit(work->is_sent, key_of_text(pair.selector)))
        APPEND(work->program->ir.arena, work->sent, pair);
}

static bool has_relays_shape(program *p, LLVMValueRef function) {
    unsigned receiver = receiver_index_of(function);
    return LLVMCountParams(function) >= receiver + 2 && LLVMTypeOf(LLVMGetParam(function, receiver)) == p->ir.ptr &&
           LLVMTypeOf(LLVMGetParam(function, receiver + 1)) == p->ir.ptr;
}

/* NULL if it is damaged. */
static LLVMValueRef paste_declaration(importer *work, const char *unit_text) {
    program *p = work->program;
    LLVMModuleRef unit = parse_unit(p, unit_text);
    if (!unit)
        return NULL;
    LLVMValueRef record = LLVMGetNamedGlobal(unit, UNIT_ROOT), copy = NULL;
    if (record && is_field(p, record, offsetof(msv_declaration, relay), p->ir.ptr) &&
        is_field(p, record, offsetof(msv_declaration, fast_entry), p->ir.i32)) {
        reach found = reach_of_declaration(p, record);
        bridge_map *globals = bridge_new_map(p->ir.arena);
        if (!found.why_not && paste_copies(work, &found, globals))
            copy = bridge_get(globals, record);
    }
    LLVMDisposeModule(unit);
    return copy;
}

/* The entry may be another selector's in the library's next version. */
static void give_up_fast_entry(program *p, LLVMValueRef record) {
    size_t offset = offsetof(msv_declaration, fast_entry);
    if (number_at(record, offset, p->ir.i32) >= MSV_RESERVED_FAST_ENTRIES)
        write_record(p, record, offset, LLVMConstInt(p->ir.i32, MSV_NO_ENTRY, true));
}

/* It has the attributes of `wanted` and the types of `model`. */
static relay_pair add_stand_in(importer *work, const char *selector, LLVMValueRef wanted, LLVMValueRef model,
                               const char *unit) {
    program *p = work->program;
    LLVMValueRef record = has_relays_shape(p, wanted) ? paste_declaration(work, unit) : NULL;
    if (!record)
        return (relay_pair){0};
    LLVMValueRef relay = bring_function(work, wanted, model);
    build_stand_in(p, relay, record);
    write_record(p, record, offsetof(msv_declaration, relay), relay);
    give_up_fast_entry(p, record);
    set_name(relay, format_text(p->ir.arena, MSV_NAME_PREFIX "send_%s", name_in_label(selector)));
    set_name(record, format_text(p->ir.arena, MSV_NAME_PREFIX "declaration_%s", name_in_label(selector)));
    LLVMSetLinkage(relay, LLVMInternalLinkage);
    LLVMSetLinkage(record, LLVMInternalLinkage);

    relay_pair made = {relay, record, format_text(p->ir.arena, "%s", selector), true};
    add_relay(work, made);
    return made;
}

relay_pair find_relay(importer *work, const char *selector, LLVMValueRef wanted, const char *unit) {
    program *p = work->program;
    LLVMValueRef model = wanted;
    const relay_list *relays = relays_for(work, selector);
    EACH_ITEM (each, *relays) {
        if (can_replace_relay(p, each->relay, wanted) && (unit || !each->is_stand_in))
            return *each;
        if (pass_alike(p, each->relay, wanted))
            model = each->relay;
    }
    return unit ? add_stand_in(work, selector, wanted, model, unit) : (relay_pair){0};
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
        const char *unit = may_be_called_elsewhere(p, declaration) ? cut_declaration(p, declaration) : NULL;
        if (!unit)
            continue;
        LLVMAddTargetDependentFunctionAttr(declaration->relay, selector_attribute,
                                           selector_label(p, declaration->selector));
        LLVMAddTargetDependentFunctionAttr(declaration->relay, unit_attribute, unit);
        p->changed = true;
    }
}

/* Any other kind of send is better off with the relay that it has than with a stand-in. */
static void adopt_calls(importer *work, LLVMValueRef relay, const char *selector, const char *unit) {
    program *p = work->program;
    value_list calls = calls_of(&p->ir, relay);
    EACH_ITEM (call, calls) {
        if (LLVMGetCalledFunctionType(*call) != LLVMGlobalGetValueType(relay))
            continue;
        LLVMValueRef own = find_relay(work, selector, relay, passes_no_site(*call, relay) ? unit : NULL).relay;
        if (own)
            set_direct_callee(p, *call, own);
        bridge_forget_analyses(p->pipeline, function_of(*call));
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
        if (!bridge_get(p->by_relay, *relay))
            adopt_calls(&work, *relay, selector, unit);
    }
    p->changed = true;
}

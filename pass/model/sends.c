/* Sends: recognising one, and reporting on it. */
#include "model.h"
#include <stdarg.h>
#include <stdio.h>

static bool is_plain_pointer(program *p, LLVMValueRef value) { return LLVMTypeOf(value) == p->ir.ptr; }

unsigned receiver_index_of(LLVMValueRef function) {
    return LLVMGetEnumAttributeAtIndex(function, 1, attribute_kind("sret")) ? 1 : 0;
}

static send_kind kind_of(program *p, LLVMValueRef call, LLVMValueRef site) {
    if (LLVMIsAConstantPointerNull(site))
        return SEND_PLAIN;
    const char *noted = get_note(&p->ir, call, NOTE_KIND), *maker = noted ? noted : producer_of(&p->ir, site);
    if (strstr(maker, MSV_NAME_SUPER))
        return SEND_SUPER;
    if (strstr(maker, MSV_NAME_NEXT))
        return SEND_NEXT;
    return strstr(maker, MSV_NAME_OPTIONAL) ? SEND_OPTIONAL : SEND_OTHER;
}

bool is_super_send(const send *s) { return s->kind == SEND_SUPER || s->kind == SEND_NEXT; }

LLVMValueRef site_of(const send *s) { return LLVMGetOperand(s->call, s->receiver_index + 1); }

bool passes_no_site(LLVMValueRef call, LLVMValueRef relay) {
    unsigned site = receiver_index_of(relay) + 1;
    return site < LLVMGetNumArgOperands(call) && LLVMIsNull(LLVMGetOperand(call, site));
}

bool is_never_given_a_site(program *p, LLVMValueRef relay) {
    value_list calls = calls_of(&p->ir, relay);
    EACH_ITEM (call, calls)
        if (!passes_no_site(*call, relay))
            return false;
    return true;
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
                    .kind = kind_of(p, call, LLVMGetOperand(call, index + 1))};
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
    const char *kind = is_super_send(s) ? "super send of" : "send of";
    (void)snprintf(text, sizeof text, "%s %s: %s", kind, s->selector->name, detail);
    bridge_remark(s->call, passed, name, text);
}

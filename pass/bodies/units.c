/* Units: a body or a selector's declaration, cut out of its file as the text of a module of its own.
 *     define internal double @missive.root(ptr %0, ptr %1) #0 {
 *       %3 = call double @"missive.relay.86 /side"(ptr %0, ptr null)
 *       %4 = call double @scale(double %3)
 * The text, in shorthand, is what is stored and what is hashed. Nothing in it depends on the method's class or on the rest
 * of its file. Unlike bitcode it has no tables to repeat in every unit, so one can be read without the others. */
#include "bodies.h"

const char *selector_label(program *p, const selector_info *selector) {
    const char *types = "";
    for (size_t i = 0; i < LENGTH(selector->types) && selector->types[i]; i++)
        types = format_text(p->ir.arena, "%s%x ", types, selector->types[i]);
    return format_text(p->ir.arena, "%s/%s", types, selector->name);
}

const char *name_in_label(const char *label) {
    const char *slash = strchr(label, '/');
    return slash ? slash + 1 : label;
}

declaration_info *declaration_named_by(program *p, LLVMValueRef relay_or_record) {
    declaration_info *declaration = bridge_get(p->by_relay, relay_or_record);
    return declaration ? declaration : bridge_get(p->by_declaration_record, relay_or_record);
}

static LLVMValueRef declare_variable(program *p, LLVMModuleRef unit, const char *name) {
    return LLVMAddGlobal(unit, p->ir.i8, name);
}

/* An importer finds a selector by its relay, so a unit declares both that and the record. */
static void declare_selector(program *p, LLVMModuleRef unit, const declaration_info *declaration, bridge_map *globals) {
    const char *label = selector_label(p, declaration->selector);
    const char *relay_name = format_text(p->ir.arena, UNIT_RELAY_PREFIX "%s", label);
    const char *record_name = format_text(p->ir.arena, UNIT_DECLARATION_PREFIX "%s", label);
    bridge_put(globals, declaration->relay, add_function_like(unit, relay_name, declaration->relay));
    bridge_put(globals, declaration->record, declare_variable(p, unit, record_name));
}

/* A declaration says nothing of its function, since each call has what the source said. */
static LLVMValueRef declare_outside(program *p, LLVMModuleRef unit, LLVMValueRef global) {
    if (!LLVMIsAFunction(global))
        return declare_variable(p, unit, name_of(global));
    LLVMValueRef function = LLVMAddFunction(unit, name_of(global), bridge_literal_type(LLVMGlobalGetValueType(global)));
    LLVMSetFunctionCallConv(function, LLVMGetFunctionCallConv(global));
    return function;
}

/* Fields at equal offsets become equal, whatever else their structs hold. */
static void flatten_offset(program *p, LLVMValueRef address) {
    int64_t offset = 0;
    if (!LLVMIsInBounds(address) || !bridge_constant_offset(p->ir.module, address, &offset))
        return;
    build_before(&p->ir, address);
    LLVMReplaceAllUsesWith(address, build_offset(&p->ir, LLVMGetOperand(address, 0), offset));
    LLVMInstructionEraseFromParent(address);
}

static void remove_incidentals(program *p, LLVMValueRef function) {
    value_list addresses = {0};
    EACH_BLOCK (block, function)
        EACH_INSTRUCTION (instruction, block) {
            if (is_call(instruction))
                LLVMRemoveCallSiteStringAttribute(instruction, LLVMAttributeFunctionIndex, NOTE_PROFILE,
                                                  strlen(NOTE_PROFILE));
            if (LLVMIsAGetElementPtrInst(instruction) && LLVMGetGEPSourceElementType(instruction) != p->ir.i8)
                APPEND(p->ir.arena, addresses, instruction);
        }
    EACH_ITEM (address, addresses)
        flatten_offset(p, *address);
}

static const char *cut(program *p, const reach *found, bridge_map *globals) {
    LLVMModuleRef unit = LLVMModuleCreateWithNameInContext("", p->ir.context);
    EACH_ITEM (global, found->copied) {
        if (LLVMIsAFunction(*global))
            make_plain(p, *global);
        bridge_put(globals, *global, add_blank_copy(unit, *global));
    }
    set_name(bridge_get(globals, found->copied.items[0]), UNIT_ROOT);
    EACH_ITEM (global, found->outside) {
        const declaration_info *declaration = declaration_named_by(p, *global);
        if (!declaration)
            bridge_put(globals, *global, declare_outside(p, unit, *global));
        else if (!bridge_get(globals, *global))
            declare_selector(p, unit, declaration, globals);
    }
    fill_copies(p, &found->copied, globals);
    EACH_FUNCTION (function, unit)
        remove_incidentals(p, function);

    char *printed = LLVMPrintModuleToString(unit);
    const char *text = to_shorthand(p, printed);
    LLVMDisposeMessage(printed);
    LLVMDisposeModule(unit);
    return text;
}

const char *cut_body(program *p, const reach *found) { return cut(p, found, bridge_new_map(p->ir.arena)); }

const char *cut_declaration(program *p, const declaration_info *declaration) {
    reach found = reach_of_declaration(p, declaration->record);
    bridge_map *globals = bridge_new_map(p->ir.arena);
    bridge_put(globals, declaration->relay, LLVMConstNull(p->ir.ptr));
    return found.why_not ? NULL : cut(p, &found, globals);
}

uint64_t content_of(program *p, const char *selector, const char *unit) {
    const char *all = format_text(p->ir.arena, "%s\n%zu %s\n%s", maker_of(p), strlen(selector), selector, unit);
    return bridge_hash((byte_span){all, strlen(all)}) | MSV_CONTENT_HASHED;
}

/* The list is writable, or code that is not position-independent would get copy relocations for what it names. */
LLVMValueRef add_names(program *p, const value_list *addresses) {
    if (!addresses->count)
        return NULL;
    LLVMValueRef fields[] = {LLVMConstInt(p->ir.i64, addresses->count, false),
                             LLVMConstArray(p->ir.ptr, addresses->items, addresses->count)};
    LLVMValueRef contents = LLVMConstStructInContext(p->ir.context, fields, LENGTH(fields), false);
    return add_global(&p->ir, "missive.names", contents, false);
}

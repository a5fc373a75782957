/* Lists, texts, and questions about values and functions. */
#include "llvm.h"
#include <llvm-c/Target.h>
#include <stdarg.h>
#include <stdio.h>

/* A list's capacity is the power of two at or above its count. */
void *with_room(bridge_arena *arena, void *items, size_t count, size_t item_size) {
    if (count & (count - 1))
        return items;
    void *larger = bridge_allocate(arena, (count ? 2 * count : 1) * item_size);
    return count ? memcpy(larger, items, count * item_size) : larger;
}

size_t tally_of(const bridge_map *counts, const void *key) { return (uintptr_t)bridge_get(counts, key); }

size_t tally(bridge_map *counts, const void *key) {
    uintptr_t count = tally_of(counts, key) + 1;
    bridge_put(counts, key, (void *)count);
    return count;
}

bool is_first_visit(bridge_map *visits, const void *key) { return tally(visits, key) == 1; }

value_list optimised_functions(ir_context *ir, const value_list *instructions) {
    value_list functions = {0};
    bridge_map *seen = bridge_new_map(ir->arena);
    EACH_ITEM (instruction, *instructions) {
        LLVMValueRef function = function_of(*instruction);
        if (is_first_visit(seen, function) && !has_attribute(function, "optnone"))
            APPEND(ir->arena, functions, function);
    }
    return functions;
}

value_list calls_of(ir_context *ir, LLVMValueRef function) {
    value_list calls = {0};
    if (function)
        EACH_USE (use, function) {
            LLVMValueRef user = LLVMGetUser(use);
            if (is_call(user) && LLVMGetOperandUse(user, LLVMGetNumOperands(user) - 1) == use)
                APPEND(ir->arena, calls, user);
        }
    return calls;
}

const char *name_of(LLVMValueRef value) {
    size_t length;
    const char *name = LLVMGetValueName2(value, &length);
    return length ? name : "";
}

bool starts_with(const char *text, const char *prefix) { return strncmp(text, prefix, strlen(prefix)) == 0; }

const char *format_text(bridge_arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t size = vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = bridge_allocate(arena, size);
    va_start(arguments, format);
    (void)vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

const void *intern_text(ir_context *ir, const char *text, size_t length) {
    return LLVMMDStringInContext2(ir->context, text, length);
}

uint32_t hash_text(const char *text) {
    uint32_t hash = 0;
    for (; *text; text++)
        hash = hash * 33 + (unsigned char)*text;
    return hash;
}

LLVMValueRef function_of(LLVMValueRef instruction) {
    return LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction));
}

bool is_call(LLVMValueRef value) { return LLVMIsACallInst(value) || LLVMIsAInvokeInst(value); }

bool is_call_of(LLVMValueRef value, const char *name) {
    return is_call(value) && LLVMIsAFunction(LLVMGetCalledValue(value)) &&
           strcmp(name_of(LLVMGetCalledValue(value)), name) == 0;
}

bool declares_alias_scope(LLVMValueRef value) { return is_call_of(value, "llvm.experimental.noalias.scope.decl"); }

unsigned operand_number(LLVMUseRef use) {
    unsigned operand = 0;
    while (LLVMGetOperandUse(LLVMGetUser(use), operand) != use)
        operand++;
    return operand;
}

bool marks_lifetime(LLVMValueRef value) {
    return is_call_of(value, "llvm.lifetime.start.p0") || is_call_of(value, "llvm.lifetime.end.p0");
}

const char *producer_of(ir_context *ir, LLVMValueRef pointer) {
    int64_t offset = 0;
    LLVMValueRef base = bridge_strip_offset(ir->module, pointer, &offset);
    return !offset && is_call(base) ? name_of(LLVMGetCalledValue(base)) : "";
}

unsigned attribute_kind(const char *name) { return LLVMGetEnumAttributeKindForName(name, strlen(name)); }

bool has_attribute(LLVMValueRef function, const char *name) {
    return LLVMGetEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, attribute_kind(name)) != NULL;
}

LLVMTypeRef copied_type(LLVMValueRef function, unsigned parameter) {
    LLVMAttributeRef by_value = LLVMGetEnumAttributeAtIndex(function, parameter + 1, attribute_kind("byval"));
    return by_value ? LLVMGetTypeAttributeValue(by_value) : NULL;
}

bool is_sanitized_function(LLVMValueRef function) {
    return has_attribute(function, "sanitize_address") || has_attribute(function, "sanitize_thread") ||
           has_attribute(function, "sanitize_memory");
}

bool wants_small_code(LLVMValueRef function) {
    return has_attribute(function, "optsize") || has_attribute(function, "minsize") || has_attribute(function, "cold");
}

void add_function_attribute(ir_context *ir, LLVMValueRef function, const char *name) {
    LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                            LLVMCreateEnumAttribute(ir->context, attribute_kind(name), 0));
}

void add_call_attribute(ir_context *ir, LLVMValueRef call, const char *name) {
    LLVMAddCallSiteAttribute(call, LLVMAttributeFunctionIndex,
                             LLVMCreateEnumAttribute(ir->context, attribute_kind(name), 0));
}

static const char *text_of(ir_context *ir, LLVMAttributeRef attribute) {
    if (!attribute)
        return NULL;
    unsigned length = 0;
    const char *value = LLVMGetStringAttributeValue(attribute, &length);
    return length ? format_text(ir->arena, "%.*s", (int)length, value) : "";
}

const char *get_text_attribute(ir_context *ir, LLVMValueRef function, const char *key) {
    return text_of(ir, LLVMGetStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, key, strlen(key)));
}

void remove_text_attribute(LLVMValueRef function, const char *key) {
    LLVMRemoveStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, key, strlen(key));
}

void remove_function_attribute(LLVMValueRef function, const char *name) {
    LLVMRemoveEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, attribute_kind(name));
}

void set_callee(LLVMValueRef call, LLVMValueRef callee) { LLVMSetOperand(call, LLVMGetNumOperands(call) - 1, callee); }

LLVMValueRef declare_function(ir_context *ir, const char *name, LLVMTypeRef type) {
    LLVMValueRef function = LLVMGetNamedFunction(ir->module, name);
    return function ? function : LLVMAddFunction(ir->module, name, type);
}

LLVMValueRef add_global(ir_context *ir, const char *name, LLVMValueRef contents, bool constant) {
    LLVMValueRef global = LLVMAddGlobal(ir->module, LLVMTypeOf(contents), name);
    LLVMSetInitializer(global, contents);
    LLVMSetLinkage(global, LLVMPrivateLinkage);
    LLVMSetGlobalConstant(global, constant);
    LLVMSetAlignment(global, LLVMABIAlignmentOfType(LLVMGetModuleDataLayout(ir->module), LLVMTypeOf(contents)));
    return global;
}

LLVMValueRef add_string(ir_context *ir, const char *text) {
    LLVMValueRef global =
        add_global(ir, "missive.text", LLVMConstStringInContext(ir->context, text, strlen(text), false), true);
    LLVMSetUnnamedAddress(global, LLVMGlobalUnnamedAddr);
    return global;
}

void set_name(LLVMValueRef value, const char *name) { LLVMSetValueName2(value, name, strlen(name)); }

bool is_local(LLVMValueRef global) {
    return LLVMGetLinkage(global) == LLVMInternalLinkage || LLVMGetLinkage(global) == LLVMPrivateLinkage;
}

value_list operands_of_named_metadata(ir_context *ir, const char *name) {
    value_list nodes = {.count = LLVMGetNamedMetadataNumOperands(ir->module, name)};
    nodes.items = bridge_allocate(ir->arena, (nodes.count + 1) * sizeof *nodes.items);
    LLVMGetNamedMetadataOperands(ir->module, name, nodes.items);
    return nodes;
}

void add_named_text(ir_context *ir, const char *name, byte_span text) {
    LLVMMetadataRef string = LLVMMDStringInContext2(ir->context, text.start, text.size);
    LLVMMetadataRef node = LLVMMDNodeInContext2(ir->context, &string, 1);
    LLVMAddNamedMetadataOperand(ir->module, name, LLVMMetadataAsValue(ir->context, node));
}

const char *text_in_node(ir_context *ir, LLVMValueRef node, unsigned operand) {
    LLVMValueRef string = operand < LLVMGetMDNodeNumOperands(node) ? LLVMGetOperand(node, operand) : NULL;
    unsigned length = 0;
    const char *text = string ? LLVMGetMDString(string, &length) : NULL;
    return text ? format_text(ir->arena, "%.*s", (int)length, text) : NULL;
}

const char *get_note(ir_context *ir, LLVMValueRef call, const char *key) {
    return text_of(ir, LLVMGetCallSiteStringAttribute(call, LLVMAttributeFunctionIndex, key, strlen(key)));
}

void set_note(ir_context *ir, LLVMValueRef call, const char *key, const char *value) {
    LLVMAddCallSiteAttribute(call, LLVMAttributeFunctionIndex,
                             LLVMCreateStringAttribute(ir->context, key, strlen(key), value, strlen(value)));
}

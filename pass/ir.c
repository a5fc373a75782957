#include "ir.h"
#include <llvm-c/DebugInfo.h>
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

size_t tally(bridge_map *counts, const void *key) {
    uintptr_t count = (uintptr_t)bridge_get(counts, key) + 1;
    bridge_put(counts, key, (void *)count);
    return count;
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

block_list reverse_postorder(bridge_arena *arena, LLVMValueRef function) {
    LLVMBasicBlockRef *blocks = bridge_allocate(arena, LLVMCountBasicBlocks(function) * sizeof *blocks);
    return (block_list){blocks, bridge_reverse_postorder(function, blocks)};
}

value_list calls_in_order(ir_context *ir, LLVMValueRef function, const char *callee) {
    value_list calls = {0};
    block_list order = reverse_postorder(ir->arena, function);
    EACH_ITEM (block, order)
        EACH_INSTRUCTION (instruction, *block)
            if (is_call_of(instruction, callee))
                APPEND(ir->arena, calls, instruction);
    return calls;
}

const char *name_of(LLVMValueRef value) {
    size_t length;
    const char *name = LLVMGetValueName2(value, &length);
    return length ? name : "";
}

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

const char *get_note(ir_context *ir, LLVMValueRef call, const char *key) {
    LLVMAttributeRef note = LLVMGetCallSiteStringAttribute(call, LLVMAttributeFunctionIndex, key, strlen(key));
    unsigned length = 0;
    const char *value = note ? LLVMGetStringAttributeValue(note, &length) : NULL;
    return !note ? NULL : length ? format_text(ir->arena, "%.*s", (int)length, value) : "";
}

void set_note(ir_context *ir, LLVMValueRef call, const char *key, const char *value) {
    LLVMAddCallSiteAttribute(call, LLVMAttributeFunctionIndex,
                             LLVMCreateStringAttribute(ir->context, key, strlen(key), value, strlen(value)));
}

void copy_incoming(LLVMBasicBlockRef to, LLVMBasicBlockRef new_from, LLVMBasicBlockRef model,
                   LLVMBasicBlockRef model_from) {
    LLVMValueRef phi = LLVMGetFirstInstruction(to), counterpart = LLVMGetFirstInstruction(model);
    for (; LLVMIsAPHINode(phi); phi = LLVMGetNextInstruction(phi), counterpart = LLVMGetNextInstruction(counterpart)) {
        unsigned i = 0;
        while (LLVMGetIncomingBlock(counterpart, i) != model_from)
            i++;
        LLVMValueRef value = LLVMGetIncomingValue(counterpart, i);
        LLVMAddIncoming(phi, &value, &new_from, 1);
    }
}

LLVMBasicBlockRef add_block_after(ir_context *ir, LLVMBasicBlockRef block, const char *name) {
    LLVMBasicBlockRef added = LLVMInsertBasicBlockInContext(ir->context, block, name);
    LLVMMoveBasicBlockAfter(added, block);
    return added;
}

LLVMBasicBlockRef open_gap_before(ir_context *ir, LLVMValueRef instruction) {
    LLVMBasicBlockRef head = LLVMGetInstructionParent(instruction), rest = bridge_split_before(instruction);
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(head));
    build_before(ir, instruction);
    build_at_end(ir, head);
    return rest;
}

void build_at_end(ir_context *ir, LLVMBasicBlockRef block) { LLVMPositionBuilderAtEnd(ir->builder, block); }

void build_before(ir_context *ir, LLVMValueRef instruction) {
    LLVMPositionBuilderBefore(ir->builder, instruction);
    LLVMSetCurrentDebugLocation2(ir->builder, LLVMInstructionGetDebugLoc(instruction));
}

LLVMValueRef build_offset(ir_context *ir, LLVMValueRef pointer, size_t offset) {
    LLVMValueRef bytes = LLVMConstInt(ir->i64, offset, false);
    return offset ? LLVMBuildInBoundsGEP2(ir->builder, ir->i8, pointer, &bytes, 1, "") : pointer;
}

/* On x86 the processor makes every aligned load an acquire, so only LLVM has to be held back. A volatile load can fold
 * into a comparison, as an atomic one would not. ThreadSanitizer must see the atomic. */
static bool is_volatile_enough(ir_context *ir) {
    LLVMValueRef function = LLVMGetBasicBlockParent(LLVMGetInsertBlock(ir->builder));
    bool is_x86 = strncmp(LLVMGetTarget(ir->module), "x86_64", strlen("x86_64")) == 0;
    return is_x86 && !has_attribute(function, "sanitize_thread");
}

/* An acquire load of a word that the runtime or another sender may be writing. It is ordered before other such loads and
 * before calls, and before plain accesses only if finish_acquiring comes between. */
LLVMValueRef build_shared_load(ir_context *ir, LLVMTypeRef type, LLVMValueRef pointer, size_t offset,
                               const char *name) {
    LLVMValueRef load = LLVMBuildLoad2(ir->builder, type, build_offset(ir, pointer, offset), name);
    LLVMSetAlignment(load, LLVMStoreSizeOfType(LLVMGetModuleDataLayout(ir->module), type));
    if (is_volatile_enough(ir))
        LLVMSetVolatile(load, true);
    else
        LLVMSetOrdering(load, LLVMAtomicOrderingAcquire);
    return load;
}

/* This costs no instruction. */
void finish_acquiring(ir_context *ir) {
    if (is_volatile_enough(ir))
        LLVMBuildFence(ir->builder, LLVMAtomicOrderingAcquire, /* singleThread: */ true, "");
}

/* The same, for a word that publishes nothing. */
LLVMValueRef build_relaxed_load(ir_context *ir, LLVMTypeRef type, LLVMValueRef pointer, size_t offset,
                                const char *name) {
    LLVMValueRef load = build_shared_load(ir, type, pointer, offset, name);
    if (!is_volatile_enough(ir))
        LLVMSetOrdering(load, LLVMAtomicOrderingMonotonic);
    return load;
}

LLVMValueRef build_equal(ir_context *ir, LLVMValueRef a, LLVMValueRef b) {
    return LLVMBuildICmp(ir->builder, LLVMIntEQ, a, b, "");
}

LLVMValueRef build_is_pointer(ir_context *ir, LLVMValueRef receiver) {
    return LLVMBuildICmp(ir->builder, LLVMIntSGT, receiver, LLVMConstNull(ir->ptr), "");
}

void build_branch(ir_context *ir, LLVMValueRef condition, LLVMBasicBlockRef yes, LLVMBasicBlockRef no,
                  uint32_t yes_weight, uint32_t no_weight) {
    LLVMMetadataRef weights[] = {LLVMMDStringInContext2(ir->context, "branch_weights", strlen("branch_weights")),
                                 LLVMValueAsMetadata(LLVMConstInt(ir->i32, yes_weight, false)),
                                 LLVMValueAsMetadata(LLVMConstInt(ir->i32, no_weight, false))};
    LLVMSetMetadata(LLVMBuildCondBr(ir->builder, condition, yes, no),
                    LLVMGetMDKindIDInContext(ir->context, "prof", strlen("prof")),
                    LLVMMetadataAsValue(ir->context, LLVMMDNodeInContext2(ir->context, weights, 3)));
}

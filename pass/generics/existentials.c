/* Existentials: keep a local one's two tables in sight, so that calls on a known content become direct.
 * A witness is given the address of the buffer. LLVM must then assume that it overwrites the tables next to it, so only
 * the first call would be direct. But the address comes from msv_buffer, whose users touch the buffer alone.
 * Before:  store ptr @msv_witnesses_Box__Drawable, ptr %any.witnesses
 *          ...                                               ; calls that are given msv_buffer(%any)
 *          %table = load ptr, ptr %any.witnesses
 * After:   store ptr @msv_witnesses_Box__Drawable, ptr %any.witnesses
 *          store ptr @msv_witnesses_Box__Drawable, ptr %shadow.witnesses
 *          ...
 *          %table = load ptr, ptr %shadow.witnesses          ; %shadow never escapes, so it becomes a register
 * It declines if the existential's address is used in any other way. */
#define MSV_NO_REGISTRATION
#include "generics.h"
#include <llvm-c/Target.h>
#include <missive/any.h>

enum { TABLES_BEGIN = offsetof(msv_held, type), TABLES_END = sizeof(msv_held) + sizeof(void *) };

typedef struct {
    LLVMValueRef instruction;
    unsigned operand;
    int64_t begin, end; /* within the existential */
} access;
typedef LIST(access) access_list;

static bool is_existential(LLVMValueRef instruction) {
    LLVMTypeRef type = LLVMIsAAllocaInst(instruction) ? LLVMGetAllocatedType(instruction) : NULL;
    const char *name = type && LLVMGetTypeKind(type) == LLVMStructTypeKind ? LLVMGetStructName(type) : NULL;
    return name && starts_with(name, MSV_NAME_EXISTENTIAL_PREFIX);
}

static value_list existentials_in(program *p, LLVMValueRef function) {
    value_list found = {0};
    EACH_INSTRUCTION (instruction, LLVMGetEntryBasicBlock(function))
        if (is_existential(instruction))
            APPEND(p->ir.arena, found, instruction);
    return found;
}

typedef struct {
    program *program;
    value_list calls;
} helper_list;

static void add_if_helper(void *data, LLVMValueRef call) {
    helper_list *helpers = data;
    LLVMValueRef callee = is_call(call) ? LLVMIsAFunction(LLVMGetCalledValue(call)) : NULL;
    if (callee && !LLVMIsDeclaration(callee) && starts_with(name_of(callee), MSV_NAME_PREFIX) &&
        has_attribute(callee, "alwaysinline") && !is_call_of(call, MSV_NAME_BUFFER))
        APPEND(helpers->program->ir.arena, helpers->calls, call);
}

static void inline_helpers(program *p, LLVMValueRef function) {
    helper_list helpers = {p, {0}};
    EACH_BLOCK (block, function)
        EACH_INSTRUCTION (instruction, block)
            add_if_helper(&helpers, instruction);
    /* Last first, so that splitting a long block moves each instruction once. */
    while (helpers.calls.count)
        bridge_inline(p->pipeline, helpers.calls.items[--helpers.calls.count], add_if_helper, &helpers);
    bridge_run_passes(p->pipeline, function, "sroa,sccp");
    p->changed = true;
}

/* How many bytes the instruction reads or writes through that operand, or -1 if it may do anything else. */
static int64_t extent(program *p, LLVMValueRef user, unsigned operand) {
    LLVMTargetDataRef target = LLVMGetModuleDataLayout(p->ir.module);
    if (bridge_is_atomic_or_volatile(user))
        return -1;
    if (LLVMIsALoadInst(user))
        return (int64_t)LLVMStoreSizeOfType(target, LLVMTypeOf(user));
    if (LLVMIsAStoreInst(user) && operand == 1)
        return (int64_t)LLVMStoreSizeOfType(target, LLVMTypeOf(LLVMGetOperand(user, 0)));
    if ((LLVMIsAMemCpyInst(user) || LLVMIsAMemSetInst(user)) && LLVMIsAConstantInt(LLVMGetOperand(user, 2)))
        return LLVMConstIntGetSExtValue(LLVMGetOperand(user, 2));
    if (LLVMIsACallInst(user) && is_call_of(user, MSV_NAME_HOLD_COPY) && operand == 0)
        return sizeof(msv_held); /* its result */
    return is_call_of(user, MSV_NAME_BUFFER) || marks_lifetime(user) ? 0 : -1;
}

static bool find_accesses(program *p, LLVMValueRef existential, LLVMValueRef pointer, access_list *accesses) {
    int64_t begin = 0;
    if (bridge_strip_offset(p->ir.module, pointer, &begin) != existential || begin < 0)
        return false;
    EACH_USE (use, pointer) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAGetElementPtrInst(user)) {
            if (!find_accesses(p, existential, user, accesses))
                return false;
            continue;
        }
        unsigned operand = operand_number(use);
        int64_t size = extent(p, user, operand);
        if (size < 0 || size > TABLES_END - begin || (is_call_of(user, MSV_NAME_BUFFER) && begin != 0))
            return false;
        if (size > 0 && begin + size > TABLES_BEGIN)
            APPEND(p->ir.arena, *accesses, ((access){user, operand, begin, begin + size}));
    }
    return true;
}

/* The existential itself is kept up to date, for debuggers and for reads that take in the buffer too. */
static void mirror(program *p, const access *each, LLVMValueRef existential, LLVMValueRef shadow) {
    LLVMValueRef user = each->instruction;
    int64_t begin = each->begin > TABLES_BEGIN ? each->begin : TABLES_BEGIN;
    if (LLVMIsALoadInst(user)) {
        build_before(&p->ir, user);
        if (begin == each->begin)
            LLVMSetOperand(user, 0, build_offset(&p->ir, shadow, begin));
        return;
    }
    build_before(&p->ir, LLVMGetNextInstruction(user));
    LLVMValueRef to = build_offset(&p->ir, shadow, begin), from = to;
    if (!LLVMIsAMemCpyInst(user))
        from = build_offset(&p->ir, existential, begin);
    else if (each->operand == 0)
        from = build_offset(&p->ir, LLVMGetOperand(user, 1), begin - each->begin);
    else
        to = build_offset(&p->ir, LLVMGetOperand(user, 0), begin - each->begin);
    LLVMBuildMemCpy(p->ir.builder, to, 1, from, 1, LLVMConstInt(p->ir.i64, each->end - begin, false));
}

static bool is_copied_onto_itself(program *p, const access_list *accesses) {
    bridge_map *seen = bridge_new_map(p->ir.arena);
    EACH_ITEM (each, *accesses)
        if (!is_first_visit(seen, each->instruction))
            return true;
    return false;
}

static void add_shadow(program *p, LLVMValueRef existential) {
    access_list accesses = {0};
    if (!find_accesses(p, existential, existential, &accesses) || is_copied_onto_itself(p, &accesses))
        return;
    build_before(&p->ir, existential);
    LLVMValueRef shadow = LLVMBuildAlloca(p->ir.builder, LLVMGetAllocatedType(existential), "shadow");
    LLVMSetAlignment(shadow, LLVMGetAlignment(existential));
    EACH_ITEM (each, accesses)
        mirror(p, each, existential, shadow);
}

void expose_existentials(program *p) {
    value_list calls = calls_of(&p->ir, LLVMGetNamedFunction(p->ir.module, MSV_NAME_REQUIRE_CONTENT));
    value_list functions = optimised_functions(&p->ir, &calls);
    EACH_ITEM (function, functions) {
        if (!existentials_in(p, *function).count)
            continue;
        inline_helpers(p, *function);
        value_list existentials = existentials_in(p, *function);
        EACH_ITEM (existential, existentials)
            add_shadow(p, *existential);
        bridge_forget_analyses(p->pipeline, *function);
    }
}

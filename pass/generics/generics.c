/* Specialisation: give a generic function one copy for each type that it is applied to.
 * Before:  call void @sort(ptr @msv_type_Box, ptr @msv_witnesses_Box__Ordered, ptr %items, i64 %n)
 * After:   call void @sort.Box(ptr @msv_type_Box, ptr @msv_witnesses_Box__Ordered, ptr %items, i64 %n)
 * The copy has the two tables as constants, so LLVM folds sizes, makes its witness calls direct and inlines them. The
 * generic calls in a copy, recursive ones included, are treated in turn. A class's witnesses are relays, so in its copy
 * they become ordinary sends. A function of two types is copied for each pair, and a call that knows only one gets a copy
 * that may be copied again for the other. It declines, with a remark, when the body is out of sight or cannot be copied, when the
 * caller is to be small, or when the function's copies have used their budget. A table that is passed by
 * value is the callee's own to change, and is never bound. */
#define MSV_NO_REGISTRATION
#include "generics.h"
#include <llvm-c/Comdat.h>
#include <missive/value.h>
#include <stdlib.h>

enum { BUDGET = 40000, SMALL_WITNESS = 60 }; /* in instructions: for all copies of one function, and to be inlined */
static const char spent_attribute[] = "missive-copied";
static const char declined_note[] = "missive-generic";
static const char clean_up[] = "sroa,sccp,early-cse<memssa>,simplifycfg";

typedef struct copy {
    struct copy *next;
    LLVMValueRef function, *tables; /* one for each parameter, NULL where it is not bound */
} copy;

typedef struct {
    program *program;
    generic_timing timing;
    value_list pending;
    bridge_map *copies;
} specialiser;

/* Only the copies for types of one name need be compared. */
static const void *key_of_copies(program *p, LLVMValueRef generic, const char *type) {
    const void *parts[] = {generic, intern_text(&p->ir, type, strlen(type))};
    return intern_text(&p->ir, (const char *)parts, sizeof parts);
}

static copy *find_copy(specialiser *work, LLVMValueRef generic, LLVMValueRef *tables, const char *type) {
    for (copy *each = bridge_get(work->copies, key_of_copies(work->program, generic, type)); each; each = each->next) {
        unsigned i = 0;
        while (i < LLVMCountParams(generic) && are_equal_tables(work->program, each->tables[i], tables[i]))
            i++;
        if (i == LLVMCountParams(generic))
            return each;
    }
    return NULL;
}

static long size_of(LLVMValueRef function) {
    long size = 0;
    EACH_BLOCK (block, function)
        EACH_INSTRUCTION (instruction, block)
            size += !LLVMIsADbgInfoIntrinsic(instruction);
    return size;
}

static bool can_be_copied(LLVMValueRef function) {
    EACH_BLOCK (block, function) {
        EACH_USE (use, LLVMBasicBlockAsValue(block))
            if (LLVMIsABlockAddress(LLVMGetUser(use)))
                return false;
        EACH_INSTRUCTION (instruction, block)
            if (is_call(instruction) && bridge_has_attribute(instruction, "noduplicate"))
                return false;
    }
    return true;
}

/* What has been spent stays on the function, so that later runs share the budget. */
static bool spend(program *p, LLVMValueRef generic) {
    LLVMAttributeRef so_far =
        LLVMGetStringAttributeAtIndex(generic, LLVMAttributeFunctionIndex, spent_attribute, strlen(spent_attribute));
    unsigned length = 0;
    long spent = size_of(generic) + (so_far ? strtol(LLVMGetStringAttributeValue(so_far, &length), NULL, 10) : 0);
    if (spent <= BUDGET)
        LLVMAddTargetDependentFunctionAttr(generic, spent_attribute, format_text(p->ir.arena, "%ld", spent));
    return spent <= BUDGET;
}

static value_list calls_in(program *p, LLVMValueRef function) {
    value_list calls = {0};
    EACH_BLOCK (block, function)
        EACH_INSTRUCTION (instruction, block)
            if (is_call(instruction))
                APPEND(p->ir.arena, calls, instruction);
    return calls;
}

static bool is_witness(LLVMValueRef function) {
    return function && !LLVMIsDeclaration(function) && starts_with(name_of(function), MSV_NAME_WITNESS_PREFIX);
}

/* LLVM's inliner has been and gone, so the small witnesses are inlined here. */
static void inline_witnesses(program *p, LLVMValueRef function) {
    value_list calls = calls_in(p, function);
    EACH_ITEM (call, calls) {
        LLVMValueRef callee = LLVMIsAFunction(LLVMGetCalledValue(*call));
        if (is_witness(callee) && callee != function && size_of(callee) <= SMALL_WITNESS &&
            attributes_allow_inlining(p, *call))
            bridge_inline(p->pipeline, *call, NULL, NULL);
    }
    bridge_run_passes(p->pipeline, function, clean_up);
}

static void forbid_inlining(program *p, LLVMValueRef function) {
    if (has_attribute(function, "alwaysinline") || has_attribute(function, "noinline"))
        return;
    add_function_attribute(&p->ir, function, "noinline");
    p->changed = true;
}

/* Copies and existentials both turn calls of witnesses into direct ones. A witness's callees in other files are measured
 * when this runs again in the linker. */
static void limit_witness_frames(program *p) {
    frame_survey frames = begin_survey(p, 0);
    EACH_FUNCTION (function, p->ir.module)
        if ((is_witness(function) || starts_with(name_of(function), MSV_NAME_DEFAULT_WITNESS_PREFIX)) &&
            full_frame(&frames, function) > ROUGH_FRAME)
            forbid_inlining(p, function);
}

static uint64_t largest_bound_type(program *p, const copy *made) {
    uint64_t largest = 0;
    for (unsigned i = 0; i < LLVMCountParams(made->function); i++) {
        if (!made->tables[i] || !starts_with(name_of(made->tables[i]), MSV_NAME_TYPE_PREFIX))
            continue;
        LLVMValueRef size = bridge_read_initializer(made->tables[i], offsetof(msv_type, size), p->ir.i64);
        if (LLVMIsAConstantInt(size) && LLVMConstIntGetZExtValue(size) > largest)
            largest = LLVMConstIntGetZExtValue(size);
    }
    return largest;
}

/* A copy has few callers and its MSV_T_LOCALs have a fixed size, so LLVM would inline it where it would not inline the
 * generic. The attribute keeps out the large frames that only ThinLTO brings into sight. */
static void limit_copy_frame(program *p, const copy *made) {
    static const char most_inlined[] = "inline-max-stacksize";
    uint64_t type_size = largest_bound_type(p, made);
    if (own_frame(p, made->function, type_size) > ROUGH_FRAME)
        forbid_inlining(p, made->function);
    if (!LLVMGetStringAttributeAtIndex(made->function, LLVMAttributeFunctionIndex, most_inlined, strlen(most_inlined)))
        LLVMAddTargetDependentFunctionAttr(made->function, most_inlined, format_text(p->ir.arena, "%d", ROUGH_FRAME));
}

static copy *make_copy(specialiser *work, LLVMValueRef generic, LLVMValueRef *tables, const char *type) {
    program *p = work->program;
    copy *made = NEW(p->ir.arena, copy);
    const void *key = key_of_copies(p, generic, type);
    *made = (copy){bridge_get(work->copies, key), bridge_clone_function(generic), tables};
    bridge_put(work->copies, key, made);

    const char *name = format_text(p->ir.arena, "%s.%s", name_of(generic), type);
    LLVMSetValueName2(made->function, name, strlen(name));
    LLVMSetVisibility(made->function, LLVMDefaultVisibility);
    LLVMSetLinkage(made->function, LLVMInternalLinkage);
    LLVMSetComdat(made->function, NULL);
    for (unsigned i = 0; i < LLVMCountParams(generic); i++)
        if (tables[i])
            LLVMReplaceAllUsesWith(LLVMGetParam(made->function, i), tables[i]);
    bridge_run_passes(p->pipeline, made->function, clean_up);
    if (work->timing == AFTER_INLINER)
        inline_witnesses(p, made->function);
    limit_copy_frame(p, made);

    value_list calls = calls_in(p, made->function);
    EACH_ITEM (call, calls)
        APPEND(p->ir.arena, work->pending, *call);
    return made;
}

static const char *why_not(program *p, LLVMValueRef call, LLVMValueRef generic) {
    if (LLVMIsDeclaration(generic) || bridge_is_interposable(generic))
        return "its body is not in sight";
    if (wants_small_code(function_of(call)) || has_attribute(generic, "optnone"))
        return "the code is not being optimised for speed";
    if (!can_be_copied(generic))
        return "it takes the address of a label, or makes a call that must not be duplicated";
    return spend(p, generic) ? NULL : "its copies have used their code budget";
}

bool may_be_generic(LLVMValueRef callee) {
    bool is_ours =
        starts_with(name_of(callee), MSV_NAME_PREFIX) && !starts_with(name_of(callee), MSV_NAME_DEFAULT_PREFIX);
    return !is_ours && !LLVMGetIntrinsicID(callee);
}

static bool is_due(const specialiser *work, LLVMValueRef call, LLVMValueRef callee) {
    if (!callee || LLVMGetCalledFunctionType(call) != LLVMGlobalGetValueType(callee) || !may_be_generic(callee) ||
        has_attribute(function_of(call), "optnone"))
        return false;
    return work->timing != BEFORE_LINK || LLVMGetLinkage(callee) == LLVMInternalLinkage;
}

static bool can_bind(program *p, LLVMValueRef call, LLVMValueRef generic, unsigned parameter) {
    bool may_be_used = LLVMIsDeclaration(generic) || LLVMGetFirstUse(LLVMGetParam(generic, parameter));
    return may_be_used && is_in_table(p, LLVMGetOperand(call, parameter)) &&
           !is_passed_in_memory(p, generic, parameter);
}

/* Box, or Box.Dot; or NULL if no table is bound. A type's two tables give one name. */
static const char *name_of_types(program *p, const LLVMValueRef *tables, unsigned count) {
    const char *names = NULL, *last = "";
    for (unsigned i = 0; i < count; i++) {
        const char *name = tables[i] ? type_name(p, tables[i]) : last;
        if (strcmp(name, last) != 0)
            names = names ? format_text(p->ir.arena, "%s.%s", names, name) : name;
        last = name;
    }
    return names;
}

static void specialise_call(specialiser *work, LLVMValueRef call) {
    program *p = work->program;
    LLVMValueRef generic = is_call(call) ? LLVMIsAFunction(LLVMGetCalledValue(call)) : NULL;
    if (!is_due(work, call, generic))
        return;
    LLVMValueRef *tables = bridge_allocate(p->ir.arena, (LLVMCountParams(generic) + 1) * sizeof *tables);
    for (unsigned i = 0; i < LLVMCountParams(generic); i++)
        if (can_bind(p, call, generic, i))
            tables[i] = LLVMGetOperand(call, i);
    const char *type = name_of_types(p, tables, LLVMCountParams(generic));
    if (!type)
        return;

    copy *found = find_copy(work, generic, tables, type);
    const char *reason = found ? NULL : why_not(p, call, generic);
    if (reason && get_note(&p->ir, call, declined_note))
        return;
    p->changed = true;
    if (reason) {
        set_note(&p->ir, call, declined_note, "");
        bridge_remark(call, false, "NotSpecialised",
                      format_text(p->ir.arena, "did not specialise %s for %s: %s", name_of(generic), type, reason));
        return;
    }
    if (!found) {
        bridge_remark(call, true, "Specialised",
                      format_text(p->ir.arena, "specialised %s for %s", name_of(generic), type));
        found = make_copy(work, generic, tables, type);
    }
    set_callee(call, found->function);
}

void specialise_generics(program *p, generic_timing timing) {
    limit_witness_frames(p);
    /* As the front end leaves it, a table reaches its call through a temporary. */
    value_list users = users_of_tables(p), functions = optimised_functions(&p->ir, &users);
    if (timing != AFTER_INLINER && functions.count) {
        EACH_ITEM (function, functions)
            bridge_run_passes(p->pipeline, *function, "sroa");
        p->changed = true;
        users = users_of_tables(p);
    }
    specialiser work = {p, timing, users, bridge_new_map(p->ir.arena)};
    for (size_t i = 0; i < work.pending.count; i++)
        specialise_call(&work, work.pending.items[i]);
}

/* Reach: all that a body refers to, and whether it can travel. A copy of it in another file must behave as it does, so:
 * - Of what is private to its file, it may only call small functions, which travel with it, and read constants whose
 *   addresses it keeps to itself.
 * - It may name any other function or variable. The runtime checks that the name means the same on both sides.
 * - It may send any selector whose declaration can travel.
 * An importer asks the same of each unit that it reads, so it pastes nothing that an exporter would have refused. */
#include "bodies.h"
#include <llvm-c/Target.h>

enum { MOST_INSTRUCTIONS = 240, MOST_CONSTANT_BYTES = 512, WIDEST_INLINE_ATOMIC = 8 };

static const char *const runtime_symbols[] = {MSV_NAME_LOOKUP, MSV_NAME_CLASSES_BY_TAG, MSV_NAME_RETAIN,
                                              MSV_NAME_RELEASE, NULL};

/* Each gives code that needs a runtime of its own, or that the importer would leave unchecked. */
static const char *const instrumentation[] = {
    "sanitize_address", "sanitize_hwaddress", "sanitize_memory", "sanitize_memtag",
    "sanitize_thread",  "safestack",          "shadowcallstack", NULL};

/* Intrinsics, by what follows "llvm.". These mean the same in any function, and need nothing beyond libc. */
static const char *const portable_intrinsics[] = {
    "abs.",      "assume",   "bitreverse.", "bswap.",    "copysign.", "ctlz.",  "ctpop.",         "cttz.",
    "debugtrap", "expect.",  "fabs.",       "fmuladd.",  "fshl.",     "fshr.",  "is.fpclass.",    "lifetime.",
    "memcpy.",   "memmove.", "memset.",     "prefetch.", "sadd.",     "scmp.",  "smax.",          "smin.",
    "smul.",     "sqrt.f32", "sqrt.f64",    "sqrt.v",    "ssub.",     "trap",   "uadd.",          "ucmp.",
    "umax.",     "umin.",    "umul.",       "usub.",     "va_copy",   "va_end", "vector.reduce.", "aarch64.neon.",
    "x86.sse",   "x86.avx",  NULL};
/* These may become calls of libm. */
static const char *const mathematical_intrinsics[] = {
    "ceil.", "cos.",   "exp.",   "exp2.",  "floor.",  "fma.",    "ldexp.",  "llrint.",    "llround.",
    "log.",  "log10.", "log2.",  "lrint.", "lround.", "maxnum.", "minnum.", "nearbyint.", "pow.",
    "powi.", "rint.",  "round.", "sin.",   "sqrt.",   "tan.",    "trunc.",  NULL};

typedef struct {
    program *program;
    reach found;
    bridge_map *seen;
    bool is_declaration; /* so nothing depends on the addresses of its private things */
    bool is_in_unit;     /* so its exporter has checked what the body does with them */
    size_t constant_bytes;
} survey;

static void refuse(survey *work, const char *reason) {
    if (!work->found.why_not)
        work->found.why_not = reason;
}

static void refuse_for(survey *work, const char *format, LLVMValueRef global) {
    refuse(work, format_text(work->program->ir.arena, format, name_of(global)));
}

static bool is_listed(const char *text, const char *const *list, bool (*matches)(const char *, const char *)) {
    while (*list && !matches(text, *list))
        list++;
    return *list != NULL;
}

static bool are_equal(const char *a, const char *b) { return strcmp(a, b) == 0; }

static bool is_callee(LLVMValueRef user, unsigned operand) {
    return is_call(user) && (int)operand == LLVMGetNumOperands(user) - 1;
}

static bool only_reads(LLVMValueRef user, unsigned operand, unsigned depth);

static bool is_only_read(LLVMValueRef pointer, unsigned depth) {
    enum { MAX_DEPTH = 4 };
    if (depth == MAX_DEPTH)
        return false;
    EACH_USE (use, pointer)
        if (!only_reads(LLVMGetUser(use), operand_number(use), depth + 1))
            return false;
    return true;
}

/* Whether the instruction keeps that address to itself. A function that never returns may as well have a copy. */
static bool only_reads(LLVMValueRef user, unsigned operand, unsigned depth) {
    if (LLVMIsAGetElementPtrInst(user) || LLVMIsASelectInst(user) || LLVMIsAPHINode(user))
        return is_only_read(user, depth);
    if (is_call(user) && operand < LLVMGetNumArgOperands(user))
        return !bridge_may_capture(user, operand) || bridge_has_attribute(user, "noreturn");
    return LLVMIsALoadInst(user) != NULL;
}

static void add_copied(survey *work, LLVMValueRef global) {
    if (is_first_visit(work->seen, global))
        APPEND(work->program->ir.arena, work->found.copied, global);
}

static void add_outside(survey *work, LLVMValueRef global, bool is_named) {
    if (!is_first_visit(work->seen, global))
        return;
    APPEND(work->program->ir.arena, work->found.outside, global);
    if (is_named)
        APPEND(work->program->ir.arena, work->found.named, global);
}

static void visit_intrinsic(survey *work, LLVMValueRef intrinsic) {
    const char *name = name_of(intrinsic) + strlen("llvm.");
    add_outside(work, intrinsic, false);
    if (is_listed(name, portable_intrinsics, starts_with))
        return;
    work->found.needs_library = true;
    if (!is_listed(name, mathematical_intrinsics, starts_with))
        refuse_for(work, "it uses %s", intrinsic);
}

/* How an instruction uses a constant. */
typedef enum { CALLED, READ, ESCAPING } constant_use;

static void visit_private(survey *work, LLVMValueRef global, constant_use use) {
    bool may_escape = work->is_declaration || (work->is_in_unit && LLVMIsAGlobalVariable(global));
    if (!LLVMIsAFunction(global) && !(LLVMIsAGlobalVariable(global) && LLVMIsGlobalConstant(global)))
        refuse_for(work, "it uses %s, which is private to its file", global);
    else if (may_escape || use == (LLVMIsAFunction(global) ? CALLED : READ))
        add_copied(work, global);
    else if (LLVMGetLinkage(global) == LLVMPrivateLinkage)
        refuse(work, "it hands out the address of a literal");
    else
        refuse_for(work, "it hands out the address of %s, which is private to its file", global);
}

static void visit_global(survey *work, LLVMValueRef global, constant_use use) {
    const char *name = name_of(global);
    const declaration_info *declaration = declaration_named_by(work->program, global);
    if (declaration && work->is_declaration)
        return; /* its relay, which stays behind */
    if (LLVMIsAGlobalVariable(global) && LLVMIsThreadLocal(global))
        refuse_for(work, "it uses the thread-local variable %s", global);
    else if (LLVMTypeOf(global) != work->program->ir.ptr || LLVMIsAGlobalAlias(global) || LLVMIsAGlobalIFunc(global))
        refuse_for(work, "it uses %s, which is no ordinary function or variable", global);
    else if (declaration && global == declaration->relay && use != CALLED)
        refuse_for(work, "it takes the address of %s", global);
    else if (declaration)
        add_outside(work, global, false);
    else if (is_local(global))
        visit_private(work, global, use);
    else if (starts_with(name, "llvm."))
        visit_intrinsic(work, global);
    else if (starts_with(name, UNIT_PREFIX) && !work->is_in_unit)
        refuse_for(work, "it uses %s", global);
    else
        add_outside(work, global, !starts_with(name, UNIT_PREFIX) && !is_listed(name, runtime_symbols, are_equal));
}

static void visit_constant(survey *work, LLVMValueRef constant, constant_use use) {
    if (LLVMIsAGlobalValue(constant)) {
        visit_global(work, constant, use);
        return;
    }
    bool is_expression = LLVMIsAConstantExpr(constant);
    bool is_aggregate =
        LLVMIsAConstantStruct(constant) || LLVMIsAConstantArray(constant) || LLVMIsAConstantVector(constant);
    if (LLVMIsABlockAddress(constant) || (LLVMGetNumOperands(constant) && !is_expression && !is_aggregate)) {
        refuse(work, "it takes the address of a label");
        return;
    }
    bool is_offset = is_expression && LLVMGetConstOpcode(constant) == LLVMGetElementPtr;
    for (int i = 0; i < LLVMGetNumOperands(constant); i++)
        visit_constant(work, LLVMGetOperand(constant, i), is_offset && use == READ ? READ : ESCAPING);
}

/* The note decides which final methods the send may call, so the class is as good as named. */
static void visit_static_class(survey *work, LLVMValueRef call) {
    const char *symbol = get_note(&work->program->ir, call, NOTE_CLASS);
    if (!symbol)
        return;
    LLVMModuleRef module = LLVMGetGlobalParent(function_of(call));
    LLVMValueRef cls = bridge_find_symbol(module, symbol);
    if (!cls) {
        cls = LLVMAddGlobal(module, class_layout(work->program), symbol);
        LLVMSetLinkage(cls, LLVMExternalWeakLinkage);
    }
    visit_global(work, cls, ESCAPING);
}

static bool is_wide_atomic(survey *work, LLVMValueRef instruction) {
    if (!bridge_is_atomic_or_volatile(instruction) || is_call(instruction) || LLVMIsAFenceInst(instruction))
        return false;
    LLVMValueRef value = instruction;
    if (!LLVMIsALoadInst(instruction))
        value = LLVMGetOperand(instruction, LLVMIsAStoreInst(instruction) ? 0 : 1);
    LLVMTargetDataRef target = LLVMGetModuleDataLayout(work->program->ir.module);
    return LLVMStoreSizeOfType(target, LLVMTypeOf(value)) > WIDEST_INLINE_ATOMIC;
}

static void visit_instruction(survey *work, LLVMValueRef instruction) {
    if (LLVMIsADbgInfoIntrinsic(instruction) || declares_alias_scope(instruction))
        return;
    work->found.instructions += !LLVMIsAGetElementPtrInst(instruction) && !marks_lifetime(instruction);
    work->found.needs_library |= LLVMGetInstructionOpcode(instruction) == LLVMFRem || is_wide_atomic(work, instruction);
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
        LLVMValueRef operand = LLVMGetOperand(instruction, i);
        if (LLVMIsAInlineAsm(operand))
            refuse(work, "it has inline assembly");
        if (!LLVMIsAConstant(operand) || LLVMIsAConstantInt(operand))
            continue;
        constant_use use = only_reads(instruction, i, 0) ? READ : ESCAPING;
        visit_constant(work, operand, is_callee(instruction, i) ? CALLED : use);
    }
    if (is_call(instruction))
        visit_static_class(work, instruction);
}

static void visit_function(survey *work, LLVMValueRef function) {
    for (const char *const *name = instrumentation; *name; name++)
        if (has_attribute(function, *name))
            refuse(work, "it is checked by a sanitizer");
    if (has_attribute(function, "optnone"))
        refuse(work, "it was not optimised");
    if (LLVMHasPersonalityFn(function))
        refuse(work, "it has code that runs when an exception passes");
    if (has_attribute(function, "naked") || LLVMGetSection(function) || LLVMIsDeclaration(function))
        refuse_for(work, "%s must stay where it is", function);
    EACH_BLOCK (block, function)
        EACH_INSTRUCTION (instruction, block) {
            visit_instruction(work, instruction);
            if (work->found.instructions > MOST_INSTRUCTIONS && !work->is_declaration)
                refuse(work, "it is too large");
            if (work->found.why_not)
                return;
        }
}

static void visit_variable(survey *work, LLVMValueRef variable) {
    LLVMTargetDataRef target = LLVMGetModuleDataLayout(work->program->ir.module);
    work->constant_bytes += LLVMABISizeOfType(target, LLVMGlobalGetValueType(variable));
    if (work->constant_bytes > MOST_CONSTANT_BYTES && !work->is_declaration)
        refuse(work, "its constants are too large");
    else if (LLVMIsDeclaration(variable) || LLVMIsExternallyInitialized(variable))
        refuse_for(work, "%s must stay where it is", variable);
    else
        visit_constant(work, LLVMGetInitializer(variable), ESCAPING);
}

static reach survey_from(survey *work, LLVMValueRef root) {
    work->seen = bridge_new_map(work->program->ir.arena);
    work->is_in_unit = LLVMGetGlobalParent(root) != work->program->ir.module;
    add_copied(work, root);
    for (size_t i = 0; i < work->found.copied.count && !work->found.why_not; i++) {
        LLVMValueRef global = work->found.copied.items[i];
        if (LLVMIsAFunction(global))
            visit_function(work, global);
        else
            visit_variable(work, global);
    }
    return work->found;
}

reach reach_of_body(program *p, LLVMValueRef code) {
    unsigned hidden = receiver_index_of(code) + 1;
    if (LLVMCountParams(code) <= hidden || LLVMGetFirstUse(LLVMGetParam(code, hidden)))
        return (reach){.why_not = "it makes a super send, or reads its context or selector"};
    if (has_attribute(code, "noinline") && !has_attribute(code, "optnone"))
        return (reach){.why_not = "it asks not to be inlined"};
    return survey_from(&(survey){.program = p}, code);
}

reach reach_of_declaration(program *p, LLVMValueRef record) {
    reach found = survey_from(&(survey){.program = p, .is_declaration = true}, record);
    if (found.named.count)
        found.why_not = "it names a function or variable";
    return found;
}

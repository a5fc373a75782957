/* Attributes: which of them may cross a rewrite. There is one rule:
 *
 *     Code runs under the attributes of the file that wrote it, and what LLVM infers from a body describes that body
 *     alone.
 *
 * - A call that is pointed at another function keeps how its values are passed, and what its own source said of it.
 * - A relay stands for every method, so its callers must learn nothing from its body.
 * - Two files share a function only if they would have given it the same attributes.
 * - A body is inlined only where its target, sanitizers and floating-point mode are valid, even if it asks to be.
 * - A send that may throw does not take a C method's word that nothing in it does. */
#include "model.h"

static const char *const passing[] = {"signext",  "zeroext",      "sret", "byval",      "byref", "inreg",
                                      "inalloca", "preallocated", "nest", "alignstack", NULL};
static const char *const said_of_call[] = {"nounwind",  "nomerge",    "strictfp",   "cold", "noinline",
                                           "nobuiltin", "convergent", "nocf_check", NULL};
static const char *const said_of_memory[] = {"readonly", "readnone", "writeonly",   "nocapture",
                                             "captures", "returned", "initializes", NULL};

static bool is_named(LLVMAttributeRef attribute, const char *name) {
    return !LLVMIsStringAttribute(attribute) && LLVMGetEnumAttributeKind(attribute) == attribute_kind(name);
}

static bool is_among(LLVMAttributeRef attribute, const char *const *names) {
    for (; *names; names++)
        if (is_named(attribute, *names))
            return true;
    return false;
}

static bool includes(const attribute_list *attributes, const char *name) {
    EACH_ITEM (attribute, *attributes)
        if (is_named(*attribute, name))
            return true;
    return false;
}

/* Of a function or a call. Index 0 is the result, and the parameters follow. */
static attribute_list attributes_at(program *p, LLVMValueRef holder, unsigned index) {
    bool of_call = is_call(holder);
    attribute_list all = {.count = of_call ? LLVMGetCallSiteAttributeCount(holder, index)
                                           : LLVMGetAttributeCountAtIndex(holder, index)};
    if (!all.count)
        return all;
    all.items = bridge_allocate(p->ir.arena, all.count * sizeof *all.items);
    if (of_call)
        LLVMGetCallSiteAttributes(holder, index, all.items);
    else
        LLVMGetAttributesAtIndex(holder, index, all.items);
    return all;
}

/* Alignment is part of the convention only for a value that is passed in memory. */
static bool affects_passing(LLVMAttributeRef attribute, const attribute_list *all) {
    if (is_named(attribute, "align"))
        return includes(all, "byval") || includes(all, "sret");
    return is_among(attribute, passing);
}

/* MemorySanitizer makes noundef part of the convention. */
static bool belongs_to_value(LLVMAttributeRef attribute, const attribute_list *all) {
    return is_named(attribute, "noundef") || affects_passing(attribute, all);
}

static void remove_from_call(LLVMValueRef call, unsigned index, LLVMAttributeRef attribute) {
    if (!LLVMIsStringAttribute(attribute)) /* LLVM infers none of those */
        LLVMRemoveCallSiteEnumAttribute(call, index, LLVMGetEnumAttributeKind(attribute));
}

void redirect_call(program *p, LLVMValueRef call, LLVMValueRef callee) {
    set_callee(call, callee);
    for (unsigned index = LLVMAttributeReturnIndex; index <= LLVMGetNumArgOperands(call); index++) {
        attribute_list of_value = attributes_at(p, call, index);
        EACH_ITEM (attribute, of_value)
            if (!belongs_to_value(*attribute, &of_value))
                remove_from_call(call, index, *attribute);
    }
    attribute_list of_call = attributes_at(p, call, LLVMAttributeFunctionIndex);
    EACH_ITEM (attribute, of_call)
        if (!is_among(*attribute, said_of_call))
            remove_from_call(call, LLVMAttributeFunctionIndex, *attribute);
}

void adopt_convention(program *p, LLVMValueRef call, LLVMValueRef function) {
    LLVMSetInstructionCallConv(call, LLVMGetFunctionCallConv(function));
    for (unsigned index = LLVMAttributeReturnIndex; index <= LLVMCountParams(function); index++) {
        attribute_list of_value = attributes_at(p, function, index);
        EACH_ITEM (attribute, of_value)
            if (belongs_to_value(*attribute, &of_value))
                LLVMAddCallSiteAttribute(call, index, *attribute);
    }
    if (has_attribute(function, "strictfp"))
        add_call_attribute(&p->ir, call, "strictfp");
}

/* LLVM makes each type and attribute once, so their addresses identify them. */
static const void *describe_passing(program *p, LLVMValueRef function, LLVMTypeRef (*view)(LLVMTypeRef)) {
    LIST(uintptr_t) words = {0};
    APPEND(p->ir.arena, words, (uintptr_t)view(LLVMGlobalGetValueType(function)));
    APPEND(p->ir.arena, words, LLVMGetFunctionCallConv(function));
    for (unsigned index = LLVMAttributeReturnIndex; index <= LLVMCountParams(function); index++) {
        attribute_list of_value = attributes_at(p, function, index);
        APPEND(p->ir.arena, words, index);
        EACH_ITEM (attribute, of_value) {
            if (!affects_passing(*attribute, &of_value))
                continue;
            bool has_type = LLVMIsTypeAttribute(*attribute);
            APPEND(p->ir.arena, words, LLVMGetEnumAttributeKind(*attribute));
            APPEND(p->ir.arena, words,
                   has_type ? (uintptr_t)view(LLVMGetTypeAttributeValue(*attribute)) : (uintptr_t)*attribute);
        }
    }
    return intern_text(&p->ir, (const char *)words.items, words.count * sizeof *words.items);
}

static LLVMTypeRef as_it_is(LLVMTypeRef type) { return type; }

const void *convention_of(program *p, LLVMValueRef function) { return describe_passing(p, function, as_it_is); }

bool pass_alike(program *p, LLVMValueRef function, LLVMValueRef other) {
    return describe_passing(p, function, bridge_literal_type) == describe_passing(p, other, bridge_literal_type);
}

void adopt_struct_names(program *p, LLVMValueRef function, LLVMValueRef model) {
    for (unsigned index = 1; index <= LLVMCountParams(model); index++) {
        attribute_list of_value = attributes_at(p, model, index);
        EACH_ITEM (attribute, of_value)
            if (LLVMIsTypeAttribute(*attribute))
                LLVMAddAttributeAtIndex(function, index, *attribute);
    }
}

bool is_passed_in_memory(program *p, LLVMValueRef function, unsigned parameter) {
    attribute_list all = attributes_at(p, function, parameter + 1);
    return includes(&all, "byval") || includes(&all, "sret") || includes(&all, "inalloca") ||
           includes(&all, "preallocated");
}

/* A byval parameter is the relay's own copy, so nothing about it concerns a caller. */
static bool is_shared_with_caller(LLVMValueRef relay, unsigned parameter) {
    return LLVMGetTypeKind(LLVMTypeOf(LLVMGetParam(relay, parameter))) == LLVMPointerTypeKind &&
           !copied_type(relay, parameter);
}

static bool needs_escape(LLVMValueRef parameter) {
    bool is_copied = false;
    EACH_USE (use, parameter) {
        LLVMValueRef user = LLVMGetUser(use);
        if (is_call(user) && LLVMIsAInlineAsm(LLVMGetCalledValue(user)))
            return false;
        is_copied |= LLVMIsAMemIntrinsic(user) != NULL;
    }
    return is_copied;
}

/* Where a large struct is passed as the address of a copy, as on AArch64, the relay copies it again for the method. LLVM
 * would conclude that the first copy is only read, and callers would reuse it or not make it. An empty asm that is given
 * the address prevents that, and needs no later stage to remove it. */
void make_relay_opaque(program *p, LLVMValueRef relay) {
    if (has_attribute(relay, "optnone"))
        return;
    for (unsigned i = receiver_index_of(relay); i < LLVMCountParams(relay); i++) {
        LLVMValueRef parameter = LLVMGetParam(relay, i);
        if (!is_shared_with_caller(relay, i) || !needs_escape(parameter))
            continue;
        LLVMTypeRef operand = LLVMTypeOf(parameter);
        LLVMTypeRef type = LLVMFunctionType(LLVMVoidTypeInContext(p->ir.context), &operand, 1, false);
        char text[] = "", constraints[] = "r,~{memory}";
        LLVMValueRef escape = LLVMGetInlineAsm(type, text, 0, constraints, strlen(constraints), true, false,
                                               LLVMInlineAsmDialectATT, false);
        build_before(&p->ir, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(relay)));
        LLVMBuildCall2(p->ir.builder, type, escape, &parameter, 1, "");
        p->changed = true;
    }
}

/* False if it was optimised without the plugin, and its callers may already rely on what LLVM found. */
bool is_relay_opaque(program *p, LLVMValueRef relay) {
    for (unsigned i = 0; i < LLVMCountParams(relay); i++) {
        attribute_list all = attributes_at(p, relay, i + 1);
        EACH_ITEM (attribute, all)
            if (is_among(*attribute, said_of_memory) && is_shared_with_caller(relay, i))
                return false;
    }
    return true;
}

static bool agree_on(const char *name, LLVMValueRef caller, LLVMValueRef callee) {
    return LLVMGetStringAttributeAtIndex(caller, LLVMAttributeFunctionIndex, name, strlen(name)) ==
           LLVMGetStringAttributeAtIndex(callee, LLVMAttributeFunctionIndex, name, strlen(name));
}

/* A relay only passes values on, so nothing else about its file matters. */
bool can_replace_relay(program *p, LLVMValueRef relay, LLVMValueRef wanted) {
    return pass_alike(p, relay, wanted) && agree_on("target-features", relay, wanted) &&
           has_attribute(relay, "nounwind") == has_attribute(wanted, "nounwind");
}

static bool protects_stack(LLVMValueRef function) {
    return has_attribute(function, "ssp") || has_attribute(function, "sspstrong") || has_attribute(function, "sspreq");
}

static bool has_instruction(LLVMValueRef function, bool (*wanted)(LLVMValueRef)) {
    EACH_BLOCK (block, function)
        EACH_INSTRUCTION (instruction, block)
            if (wanted(instruction))
                return true;
    return false;
}

/* It rounds once or twice, as the target allows. */
static bool may_fuse(LLVMValueRef instruction) {
    return LLVMIsAIntrinsicInst(instruction) && strstr(name_of(LLVMGetCalledValue(instruction)), "fmuladd");
}

/* LLVM's own test comes last. It lets the others through, in some version or in all. */
bool attributes_allow_inlining(program *p, LLVMValueRef call) {
    LLVMValueRef caller = function_of(call), callee = LLVMGetCalledValue(call);
    if (!agree_on("denormal-fp-math", caller, callee))
        return false;
    if (!agree_on("target-features", caller, callee) && has_instruction(callee, may_fuse))
        return false;
    if (protects_stack(callee) && !protects_stack(caller))
        return false;
    /* An exception passes through C, but not once that has gained a table of handlers which leaves its own calls out. */
    bool knows_exceptions = !has_attribute(callee, "nounwind") || LLVMHasPersonalityFn(callee);
    if (knows_exceptions && has_attribute(caller, "nounwind") && !LLVMHasPersonalityFn(caller))
        return false;
    return bridge_are_compatible(p->pipeline, caller, callee);
}

static bool calls_a_function(LLVMValueRef instruction) {
    return is_call(instruction) && !LLVMIsAIntrinsicInst(instruction);
}

/* A file without exceptions marks all its functions nounwind, its relays too, whatever they call. */
bool knows_no_exceptions(const method_info *method) {
    if (!method->origin)
        return has_attribute(method->declaration->relay, "nounwind");
    const char *key = IMPORT_NO_EXCEPTIONS; /* its declaration is the importer's */
    return LLVMGetStringAttributeAtIndex(method->code, LLVMAttributeFunctionIndex, key, strlen(key)) != NULL;
}

bool would_lose_exceptions(const send *s, const method_info *method) {
    return !bridge_has_attribute(s->call, "nounwind") && knows_no_exceptions(method) &&
           has_instruction(method->code, calls_a_function);
}

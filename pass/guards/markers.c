/* Markers: a guard, as it stands until lowering.c turns it into loads.
 * Before:          %r = call double @msv_send_area(ptr %self, ptr null)
 * After:           br i1 %self_is_a_pointer, label %test, label %fallback   ; `true`, if a candidate may serve a tag
 *        test:     %found = call ptr @missive.guard(ptr %self, ptr @msv_declaration_area, ptr null, i1 false, ptr @missive.ticket.1)
 *                  br i1 (%found == @missive.ticket.1), label %circle, label %fallback   ; or to the next test
 *        circle:   %r = call double @msv_Circle__area(ptr %self, ptr @msv_method_Circle__area)
 *        fallback: %r = call double @msv_send_area(ptr %self, ptr null)     ; lowered like any send */
#include "guards.h"

LLVMValueRef marker_function(program *p) { return LLVMGetNamedFunction(p->ir.module, GUARD_MARKER); }

static LLVMTypeRef marker_type(program *p) {
    LLVMTypeRef operands[] = {[MARKER_RECEIVER] = p->ir.ptr,
                              [MARKER_DECLARATION] = p->ir.ptr,
                              [MARKER_SITE] = p->ir.ptr,
                              [MARKER_MAY_BE_TAGGED] = p->ir.i1};
    return LLVMFunctionType(p->ir.ptr, operands, LENGTH(operands), true);
}

static bool is_only_called(program *p, LLVMValueRef marker) {
    EACH_USE (use, marker) {
        LLVMValueRef call = LLVMIsACallInst(LLVMGetUser(use));
        if (!call || LLVMGetCalledFunctionType(call) != marker_type(p) ||
            LLVMGetOperandUse(call, LLVMGetNumArgOperands(call)) != use)
            return false;
    }
    return true;
}

/* Whether all that has the marker's name is as build_marker would have left it. */
bool markers_are_sound(program *p, bool any_expected) {
    LLVMValueRef marker = marker_function(p);
    bool sound = !LLVMGetNamedGlobal(p->ir.module, GUARD_MARKER) &&
                 !LLVMGetNamedGlobalAlias(p->ir.module, GUARD_MARKER, strlen(GUARD_MARKER));
    if (marker)
        sound = any_expected && LLVMIsDeclaration(marker) && is_only_called(p, marker);
    if (!sound && !any_expected)
        bridge_diagnose(p->ir.module, true, "missive: the name " GUARD_MARKER " is reserved for the pass");
    return sound;
}

/* To LLVM, a call that may write any memory is as strong as an acquire load. */
void set_guards_acquire(program *p, bool acquire) {
    if (acquire)
        LLVMRemoveEnumAttributeAtIndex(marker_function(p), LLVMAttributeFunctionIndex, attribute_kind("memory"));
    else
        bridge_make_marker(marker_function(p));
}

static LLVMValueRef build_marker(guard_stage *stage, const send *s, const candidates *chosen, bool may_be_tagged) {
    program *p = stage->program;
    LLVMTypeRef type = marker_type(p);
    if (!marker_function(p)) {
        bridge_make_marker(declare_function(&p->ir, GUARD_MARKER, type));
        set_guards_acquire(p, true);
    }
    LLVMValueRef operands[MARKER_TICKETS + MAX_CANDIDATES] = {
        [MARKER_RECEIVER] = s->receiver,
        [MARKER_DECLARATION] = s->declaration->record,
        [MARKER_SITE] = is_super_send(s) ? site_of(s) : LLVMConstNull(p->ir.ptr),
        [MARKER_MAY_BE_TAGGED] = LLVMConstInt(p->ir.i1, may_be_tagged, false)};
    for (size_t i = 0; i < chosen->count; i++)
        operands[MARKER_TICKETS + i] = mark_guarded(stage, chosen->methods[i])->ticket;
    return LLVMBuildCall2(p->ir.builder, type, marker_function(p), operands, MARKER_TICKETS + chosen->count, "found");
}

/* NULL only for a marker that guard_sends did not make: its own are `nomerge`, so their declarations stay constants. */
selector_info *marked_selector(program *p, LLVMValueRef marker) {
    const declaration_info *declaration =
        bridge_get(p->by_declaration_record, LLVMGetOperand(marker, MARKER_DECLARATION));
    return declaration ? declaration->selector : NULL;
}

/* A hashed body ignores its record, which may be another file's, or any one of a group's. */
static LLVMValueRef hidden_argument(program *p, const method_info *method) {
    return method->hash ? LLVMConstNull(p->ir.ptr) : method->record;
}

static void build_arms(program *p, const send_fork *fork, LLVMValueRef found, const candidates *chosen,
                       LLVMValueRef *calls) {
    uint32_t weight_left = chosen->others + 1;
    for (size_t i = 0; i < chosen->count; i++)
        weight_left += chosen->weights[i];
    for (size_t i = 0; i < chosen->count; i++) {
        const method_info *method = chosen->methods[i];
        LLVMValueRef ticket = LLVMGetOperand(found, MARKER_TICKETS + i);
        LLVMBasicBlockRef arm = fork_block(p, fork, "send.known");
        LLVMBasicBlockRef next = i + 1 < chosen->count ? fork_block(p, fork, "send.test") : fork->original;
        weight_left -= chosen->weights[i];
        build_branch(&p->ir, build_equal(&p->ir, found, ticket), arm, next, chosen->weights[i], weight_left);
        build_at_end(&p->ir, arm);
        calls[i] = fork_call(p, fork, method->code, hidden_argument(p, method));
        build_at_end(&p->ir, next);
    }
}

/* A guard that may meet a tag takes any receiver: NULL has a class with no methods. It keeps its first branch all the same, so that
 * side_exits.c sees one shape. */
guard build_guard(guard_stage *stage, const send *s, const candidates *chosen, LLVMValueRef *calls) {
    program *p = stage->program;
    bool may_be_tagged = false, may_change = false;
    for (size_t i = 0; i < chosen->count; i++) {
        may_be_tagged |= chosen->methods[i]->may_serve_tags;
        may_change |= chosen->methods[i]->may_change;
    }
    send_fork fork = fork_send(p, s);
    LLVMBasicBlockRef test = fork_block(p, &fork, "send.guard");
    LLVMValueRef is_taken = may_be_tagged ? LLVMConstAllOnes(p->ir.i1) : build_is_pointer(&p->ir, s->receiver);
    build_branch(&p->ir, is_taken, test, fork.original, ALMOST_ALWAYS, 1);

    build_at_end(&p->ir, test);
    build_arms(p, &fork, build_marker(stage, s, chosen, may_be_tagged), chosen, calls);
    bool fails_often = chosen->others > 0;
    if (fails_often || may_change)
        set_note(&p->ir, s->call, NOTE_FALLBACK, has_many_methods(s->selector) ? FALLBACK_CROWDED : "");
    else
        set_note(&p->ir, s->call, NOTE_FALLBACK, FALLBACK_RARE);
    return (guard){test, fork.original, fork.join, fails_often};
}

/* Lowering: turn the markers that are left into loads. runtime/dispatch/guards.c says what they find.
 * Before:        %found = call ptr @missive.guard(ptr %self, ptr @msv_declaration_area, ptr null, i1 false, ptr @missive.ticket)
 *                br i1 (%found == @missive.ticket), label %circle, label %fallback
 * After:         br i1 (%class.near_guards[3] == %number), label %circle, label %far   ; once for each candidate
 *        far:    br i1 (%class.near_guards[3] != 0), label %probe, label %fallback
 *        probe:  br i1 (%entry.key == %key), label %method, label %fallback
 *        method: br i1 (%entry.method.content == content), label %circle, label %fallback
 * So a guard that has lost its near one to another costs a few instructions, and its method still runs inlined.
 * A super send has only the probe, with its own key.
 * The tests only feed a phi in the marker's place. LLVM's jump threading then takes each straight to its arm. */
#include "caches/caches.h"
#include "guards.h"

enum { SHORT_CHAIN = 2 };

/* One of a marker's tickets. */
typedef struct {
    LLVMValueRef ticket;
    ticket_terms terms;
    LLVMValueRef branch; /* that tests for it, or NULL if LLVM has made something else of the test */
} comparison;
typedef LIST(comparison) comparison_list;

typedef struct {
    program *program;
    comparison_list comparisons;
    LLVMValueRef cls;
    LLVMValueRef found; /* the phi */
} lowering;

static bool tests_for(LLVMValueRef branch, LLVMValueRef ticket) {
    LLVMValueRef test = LLVMIsAICmpInst(condition_of(branch));
    return test && LLVMGetICmpPredicate(test) == LLVMIntEQ && LLVMGetOperand(test, 1) == ticket;
}

/* The marker is usually still followed by its chain of branches, whose weights are worth keeping. */
static void list_comparisons(lowering *work, LLVMValueRef marker) {
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(LLVMGetInstructionParent(marker));
    for (unsigned i = MARKER_TICKETS; i < LLVMGetNumArgOperands(marker); i++) {
        comparison added = {.ticket = LLVMGetOperand(marker, i)};
        if (tests_for(branch, added.ticket)) {
            added.branch = branch;
            branch = LLVMGetBasicBlockTerminator(LLVMGetSuccessor(branch, 1));
        }
        if (read_ticket(work->program, added.ticket, &added.terms))
            APPEND(work->program->ir.arena, work->comparisons, added);
    }
}

/* The runtime writes it before the image's code runs. Until then it matches nothing. */
static LLVMValueRef build_settled_load(ir_context *ir, LLVMTypeRef type, LLVMValueRef record, size_t offset) {
    static const char invariant[] = "invariant.load";
    LLVMValueRef load = LLVMBuildLoad2(ir->builder, type, build_offset(ir, record, offset), "wanted");
    LLVMSetMetadata(load, LLVMGetMDKindIDInContext(ir->context, invariant, strlen(invariant)),
                    LLVMMDNodeInContext(ir->context, NULL, 0));
    return load;
}

static LLVMValueRef build_content(ir_context *ir, const ticket_terms *terms) {
    return terms->content ? terms->content : build_settled_load(ir, ir->i64, terms->record, terms->content_offset);
}

/* If the words are equal, the phi gets the ticket. Building goes on where they are not. */
static void build_test(const lowering *work, const comparison *candidate, LLVMValueRef word, LLVMValueRef expected) {
    ir_context *ir = &work->program->ir;
    LLVMBasicBlockRef test = LLVMGetInsertBlock(ir->builder), next = add_block_after(ir, test, "");
    build_branch(ir, build_equal(ir, word, expected), LLVMGetInstructionParent(work->found), next, ALMOST_ALWAYS, 1);
    if (candidate->branch)
        copy_weights(ir, LLVMGetBasicBlockTerminator(test), candidate->branch);
    add_incoming(work->found, candidate->ticket, test);
    build_at_end(ir, next);
}

/* Building goes on where the condition fails. */
static void give_up_if(const lowering *work, LLVMValueRef condition, uint32_t odds_against) {
    ir_context *ir = &work->program->ir;
    LLVMBasicBlockRef test = LLVMGetInsertBlock(ir->builder), next = add_block_after(ir, test, "");
    build_branch(ir, condition, LLVMGetInstructionParent(work->found), next, 1, odds_against);
    add_incoming(work->found, LLVMConstNull(ir->ptr), test);
    build_at_end(ir, next);
}

/* `words` gets each near guard that the candidates have, by its number. Gives what is 0 if none of them holds, even as a far
 * guard, or NULL if some have no near guard to tell by. */
static LLVMValueRef build_near_loads(const lowering *work, LLVMValueRef *words) {
    ir_context *ir = &work->program->ir;
    LLVMValueRef any = NULL;
    bool all_are_near = true;
    EACH_ITEM (each, work->comparisons) {
        unsigned number = each->terms.near_guard;
        all_are_near &= number > 0;
        if (!number || words[number])
            continue;
        size_t offset = offsetof(msv_class, near_guards) + (number - 1) * sizeof(msv_guard_number);
        words[number] = build_shared_load(ir, ir->i16, work->cls, offset, "near");
        any = any ? LLVMBuildOr(ir->builder, any, words[number], "") : words[number];
    }
    finish_acquiring(ir);
    return all_are_near ? any : NULL;
}

/* Once a library has been upgraded, a long chain of its methods may fail in every send. So that is asked first. */
static void build_near_tests(const lowering *work) {
    ir_context *ir = &work->program->ir;
    LLVMValueRef words[MSV_NEAR_GUARDS + 1] = {0}, any = build_near_loads(work, words);
    bool asks_first = work->comparisons.count > SHORT_CHAIN && work->comparisons.items[0].terms.may_change;
    if (any && asks_first)
        give_up_if(work, LLVMBuildIsNull(ir->builder, any, ""), ALMOST_ALWAYS);
    EACH_ITEM (each, work->comparisons) {
        const ticket_terms *terms = &each->terms;
        if (!terms->near_guard)
            continue;
        LLVMValueRef number = build_settled_load(ir, ir->i16, terms->record, terms->number_offset);
        build_test(work, each, words[terms->near_guard], number);
    }
    if (any && !asks_first)
        give_up_if(work, LLVMBuildIsNull(ir->builder, any, ""), 1);
}

/* Tests for those comparisons that share `leader`'s key, or for all if that is NULL. Building goes on where none holds. */
static void build_probe(const lowering *work, LLVMValueRef key, const comparison *leader) {
    program *p = work->program;
    ir_context *ir = &p->ir;
    LLVMBasicBlockRef hit = add_block_after(ir, LLVMGetInsertBlock(ir->builder), "guard.method");
    LLVMBasicBlockRef next = add_block_after(ir, hit, "");
    LLVMValueRef entry = build_entry(p, work->cls, key);
    LLVMValueRef held = build_shared_load(ir, ir->i64, entry, offsetof(msv_entry, key), "entry.key");
    build_branch(ir, build_equal(ir, key, held), hit, next, ALMOST_ALWAYS, 1);

    build_at_end(ir, hit);
    LLVMValueRef method = build_shared_load(ir, ir->ptr, entry, offsetof(msv_entry, method), "method");
    LLVMValueRef content = build_shared_load(ir, ir->i64, method, offsetof(msv_method, content), "content");
    finish_acquiring(ir);
    EACH_ITEM (each, work->comparisons)
        if (!leader || each == leader || (!leader->terms.is_merged && !each->terms.is_merged))
            build_test(work, each, content, build_content(ir, &each->terms));
    LLVMBuildBr(ir->builder, next);
    build_at_end(ir, next);
}

static void build_far_tests(const lowering *work) {
    ir_context *ir = &work->program->ir;
    bool has_probed_for_plain = false;
    EACH_ITEM (each, work->comparisons) {
        if (!each->terms.is_merged && has_probed_for_plain)
            continue;
        has_probed_for_plain |= !each->terms.is_merged;
        size_t offset = offsetof(msv_guard_record, key);
        build_probe(work, build_relaxed_load(ir, ir->i64, each->terms.record, offset, "key"), each);
    }
}

static void lower_marker(program *p, LLVMValueRef marker) {
    ir_context *ir = &p->ir;
    lowering work = {.program = p};
    list_comparisons(&work, marker);
    LLVMBasicBlockRef head = LLVMGetInstructionParent(marker), rest = open_gap_before(ir, marker);
    build_before(ir, marker);
    work.found = LLVMBuildPhi(ir->builder, ir->ptr, "found");

    build_at_end(ir, head);
    LLVMValueRef receiver = LLVMGetOperand(marker, MARKER_RECEIVER), site = LLVMGetOperand(marker, MARKER_SITE);
    bool is_pointer = LLVMIsNull(LLVMGetOperand(marker, MARKER_MAY_BE_TAGGED));
    work.cls = is_pointer ? build_class_of_object(p, receiver) : build_class_of(p, receiver, NULL);
    if (LLVMIsNull(site)) {
        build_near_tests(&work);
        build_far_tests(&work);
    } else {
        LLVMValueRef key = build_offset(ir, site, offsetof(msv_site, key));
        build_probe(&work, LLVMBuildLoad2(ir->builder, ir->i64, key, "key"), NULL);
    }
    add_incoming(work.found, LLVMConstNull(ir->ptr), LLVMGetInsertBlock(ir->builder));
    LLVMBuildBr(ir->builder, rest);
    LLVMReplaceAllUsesWith(marker, work.found);
}

void lower_guards(program *p) {
    if (!marker_function(p) || !markers_are_sound(p, true))
        return;
    value_list markers = calls_of(&p->ir, marker_function(p));
    value_list functions = optimised_functions(&p->ir, &markers);
    EACH_ITEM (marker, markers) {
        if (LLVMGetFirstUse(*marker))
            lower_marker(p, *marker);
        LLVMInstructionEraseFromParent(*marker);
    }
    EACH_ITEM (function, functions)
        bridge_run_passes(p->pipeline, *function, "jump-threading");
    remove_tickets(p);
    LLVMDeleteFunction(marker_function(p));
    p->changed = true;
}

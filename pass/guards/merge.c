/* Merging: remove the guards that an earlier guard on the same receiver can answer.
 * Before:  %first = call ptr @missive.guard(ptr %p, ptr @msv_declaration_x, ...)   ; found to be Particle's x
 *          %later = call ptr @missive.guard(ptr %p, ptr @msv_declaration_y, ...)   ; asks for y
 * After:   %later is the ticket of Particle's y, which is now a companion of Particle's x.
 * The runtime lets a guard hold only while all its companions do, so the first test vouches for both.
 *
 * This is sound only if no change of methods can happen before the later send without also happening before the
 * earlier one. So knowledge ends at a barrier (a call that could change methods or synchronise, an atomic, a fence, a
 * volatile access), and at every back edge, so that a loop sees a change eventually. It also ends where a guard finds
 * a function that was set at run time, which must see the changes that were made before it was set. */
#include "guards.h"

enum { MAX_FACTS = 8, MAX_OUTCOMES = 8 };

typedef struct {
    LLVMValueRef marker;
    size_t count; /* of the methods that it may have found, or 0 if it may have found anything */
    guarded_method *outcomes[MAX_OUTCOMES];
} fact;

typedef struct {
    size_t count;
    fact facts[MAX_FACTS];
} knowledge;

bool is_barrier(LLVMValueRef instruction) {
    if (bridge_is_atomic_or_volatile(instruction) || LLVMIsACallBrInst(instruction))
        return true;
    if (!is_call(instruction) || is_call_of(instruction, GUARD_MARKER))
        return false;
    if (LLVMIsAInlineAsm(LLVMGetCalledValue(instruction)))
        return true;
    return !LLVMIsAMemIntrinsic(instruction) && bridge_reads_and_writes(instruction) &&
           !bridge_has_attribute(instruction, "nosync");
}

static LLVMValueRef receiver_of(const fact *known) { return LLVMGetOperand(known->marker, MARKER_RECEIVER); }

static void forget(knowledge *state, size_t i) {
    state->count--;
    memmove(&state->facts[i], &state->facts[i + 1], (state->count - i) * sizeof(fact));
}

/* Only the runtime may write a header, but a memcpy over a whole object is an easy slip to allow for. */
static void forget_overwritten(knowledge *state, LLVMValueRef instruction) {
    if (!LLVMIsAStoreInst(instruction) && !LLVMIsAMemIntrinsic(instruction))
        return;
    LLVMValueRef address = LLVMGetOperand(instruction, LLVMIsAStoreInst(instruction) ? 1 : 0);
    for (size_t i = state->count; i-- > 0;)
        if (receiver_of(&state->facts[i]) == address)
            forget(state, i);
}

static void add_companion(program *p, guarded_method *guarded, method_info *companion) {
    if (guarded->method->selector == companion->selector)
        return;
    EACH_ITEM (each, guarded->companions)
        if ((*each)->group == companion->group)
            return;
    APPEND(p->ir.arena, guarded->companions, companion);
}

/* The group of the method that goes with every outcome, or NULL. */
static const method_info *implied_by_all(program *p, const fact *known, selector_info *selector) {
    const method_info *group = NULL;
    for (size_t i = 0; i < known->count; i++) {
        const method_info *implied = implied_by(p, known->outcomes[i]->method, selector);
        if (!implied || (group && implied->group != group))
            return NULL;
        group = implied->group;
    }
    return group;
}

/* The one of the marker's own candidates that is in the group, or NULL. */
static guarded_method *candidate_in(const guard_stage *stage, LLVMValueRef marker, const method_info *group) {
    for (unsigned i = MARKER_TICKETS; i < LLVMGetNumArgOperands(marker); i++) {
        guarded_method *candidate = holder_of(stage, LLVMGetOperand(marker, i));
        if (candidate->method->group == group)
            return candidate;
    }
    return NULL;
}

static bool has_all_tickets_of(const guard_stage *stage, LLVMValueRef earlier, LLVMValueRef marker) {
    for (unsigned i = MARKER_TICKETS; i < LLVMGetNumArgOperands(marker); i++) {
        const guarded_method *candidate = holder_of(stage, LLVMGetOperand(marker, i));
        if (candidate_in(stage, earlier, candidate->method->group) != candidate)
            return false;
    }
    return true;
}

/* What the marker is known to give: a ticket, an earlier marker, or NULL if it must stay. */
static LLVMValueRef answer(guard_stage *stage, const knowledge *state, LLVMValueRef marker) {
    program *p = stage->program;
    selector_info *selector = marked_selector(p, marker);
    LLVMValueRef same_question = NULL;
    for (const fact *known = state->facts; known < state->facts + state->count; known++) {
        if (receiver_of(known) != LLVMGetOperand(marker, MARKER_RECEIVER))
            continue;
        const guarded_method *implied = candidate_in(stage, marker, implied_by_all(p, known, selector));
        if (implied) {
            for (size_t i = 0; i < known->count; i++)
                add_companion(p, known->outcomes[i], implied->method);
            return implied->ticket;
        }
        if (marked_selector(p, known->marker) == selector && has_all_tickets_of(stage, known->marker, marker))
            same_question = known->marker;
    }
    return same_question;
}

static void visit_marker(guard_stage *stage, knowledge *state, LLVMValueRef marker) {
    program *p = stage->program;
    if (!LLVMIsNull(LLVMGetOperand(marker, MARKER_SITE))) /* a super send asks another question */
        return;
    LLVMValueRef known = answer(stage, state, marker);
    if (known) {
        if (bridge_wants_remarks(marker))
            bridge_remark(marker, true, "Merged",
                          format_text(p->ir.arena, "send of %s: its guard is merged with an earlier one",
                                      marked_selector(p, marker)->name));
        LLVMReplaceAllUsesWith(marker, known);
        LLVMInstructionEraseFromParent(marker);
        return;
    }
    if (state->count == MAX_FACTS)
        forget(state, 0);
    state->facts[state->count++] = (fact){.marker = marker};
}

static void add_outcome(fact *known, guarded_method *method) {
    for (size_t i = 0; i < known->count; i++)
        if (known->outcomes[i] == method)
            return;
    if (known->count == MAX_OUTCOMES)
        known->count = 0;
    else if (known->count)
        known->outcomes[known->count++] = method;
}

/* Keeps what holds on both paths. */
static void intersect(knowledge *state, const knowledge *other) {
    for (size_t i = state->count; i-- > 0;) {
        fact *known = &state->facts[i];
        const fact *match = other->facts;
        while (match < other->facts + other->count && match->marker != known->marker)
            match++;
        if (match == other->facts + other->count) {
            forget(state, i);
            continue;
        }
        if (!match->count)
            known->count = 0;
        for (size_t j = 0; j < match->count; j++)
            add_outcome(known, match->outcomes[j]);
    }
}

static void forget_other_guards(knowledge *state, LLVMValueRef marker) {
    for (size_t i = state->count; i-- > 0;)
        if (state->facts[i].marker != marker)
            forget(state, i);
}

/* Narrows the state to one edge out of a block, or returns false if an answered guard never takes that edge. */
static bool follow_edge(const guard_stage *stage, knowledge *state, LLVMValueRef exit, unsigned edge) {
    LLVMValueRef test = condition_of(exit);
    bool is_true_edge = edge == 0;
    if (LLVMIsAConstantInt(test))
        return is_true_edge == !LLVMIsNull(test);
    if (!LLVMIsAICmpInst(test) || LLVMGetICmpPredicate(test) != LLVMIntEQ)
        return true;
    LLVMValueRef found = LLVMGetOperand(test, 0);
    guarded_method *candidate = holder_of(stage, LLVMGetOperand(test, 1));
    if (candidate && holder_of(stage, found))
        return is_true_edge == (found == candidate->ticket);
    if (!candidate || !is_true_edge)
        return true;
    if (candidate->method->is_function)
        forget_other_guards(state, found);
    for (fact *known = state->facts; known < state->facts + state->count; known++)
        if (known->marker == found)
            *known = (fact){found, 1, {candidate}};
    return true;
}

static void visit_block(guard_stage *stage, knowledge *state, LLVMBasicBlockRef block) {
    for (LLVMValueRef instruction = LLVMGetFirstInstruction(block), next; instruction; instruction = next) {
        next = LLVMGetNextInstruction(instruction);
        if (is_call_of(instruction, GUARD_MARKER))
            visit_marker(stage, state, instruction);
        else if (state->count && is_barrier(instruction))
            state->count = 0;
        else
            forget_overwritten(state, instruction);
    }
}

/* `on_entry` maps each block to what holds on all the edges into it that have been followed so far. */
static void pass_on(const guard_stage *stage, bridge_arena *arena, bridge_map *on_entry, const knowledge *state,
                    LLVMValueRef exit) {
    for (unsigned edge = 0; edge < LLVMGetNumSuccessors(exit); edge++) {
        knowledge along = *state;
        if (!follow_edge(stage, &along, exit, edge))
            continue;
        LLVMBasicBlockRef target = LLVMGetSuccessor(exit, edge);
        knowledge *there = bridge_get(on_entry, target);
        if (there) {
            intersect(there, &along);
        } else {
            there = NEW(arena, knowledge);
            *there = along;
            bridge_put(on_entry, target, there);
        }
    }
}

void merge_guards(guard_stage *stage, LLVMValueRef function) {
    bridge_arena *arena = bridge_new_arena();
    block_list order = reverse_postorder(arena, function);
    bridge_map *on_entry = bridge_new_map(arena), *headers = find_loop_headers(arena, &order);
    EACH_ITEM (block, order) {
        bool starts_afresh = block == order.items || bridge_get(headers, *block);
        knowledge *state = starts_afresh ? NEW(arena, knowledge) : bridge_get(on_entry, *block);
        if (!state) /* every edge to it is dead */
            continue;
        visit_block(stage, state, *block);
        pass_on(stage, arena, on_entry, state, LLVMGetBasicBlockTerminator(*block));
    }
    bridge_free_arena(arena);
}

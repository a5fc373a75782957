/* Facts: what the guard stage keeps for each method and selector, starting with what inlining a method would cost. */
#include "guards.h"
#include <llvm-c/Target.h>

/* Costs are roughly in instructions. */
enum { TINY_SEND_COST = 2, SEND_COST = 10, CANDIDATE_COST = 3, STACK_BYTES_PER_COST = 4, GREATEST_COST = UINT16_MAX };

static bool is_tiny(LLVMValueRef code) {
    unsigned size = 0;
    if (LLVMIsDeclaration(code))
        return false;
    EACH_BLOCK (block, code)
        EACH_INSTRUCTION (instruction, block) {
            if (LLVMIsADbgInfoIntrinsic(instruction))
                continue;
            size++;
            if (is_call(instruction) || size > TINY)
                return false;
        }
    return true;
}

/* A send of a selector with a few tiny methods will come to little more than a load. */
static unsigned send_cost(const selector_info *selector) {
    size_t count = selector->bodies.count;
    if (count == 0 || count > MAX_CANDIDATES)
        return SEND_COST;
    EACH_ITEM (method, selector->bodies)
        if (!is_tiny((*method)->code))
            return SEND_COST + CANDIDATE_COST * count;
    return TINY_SEND_COST;
}

static uint64_t instruction_cost(program *p, LLVMValueRef instruction) {
    if (!LLVMIsAAllocaInst(instruction))
        return !LLVMIsADbgInfoIntrinsic(instruction) && !LLVMIsAGetElementPtrInst(instruction) &&
               !LLVMIsAReturnInst(instruction);
    uint64_t bytes = LLVMABISizeOfType(LLVMGetModuleDataLayout(p->ir.module), LLVMGetAllocatedType(instruction));
    return LLVMIsConstant(LLVMGetOperand(instruction, 0)) ? bytes / STACK_BYTES_PER_COST : GREATEST_COST;
}

/* Counting references and giving up aside. */
static bool calls_out(LLVMValueRef instruction) {
    return is_call(instruction) && !LLVMIsAIntrinsicInst(instruction) && !is_call_of(instruction, MSV_NAME_RETAIN) &&
           !is_call_of(instruction, MSV_NAME_RELEASE) &&
           !LLVMIsAUnreachableInst(LLVMGetBasicBlockTerminator(LLVMGetInstructionParent(instruction)));
}

static method_facts *weigh_method(program *p, const method_info *method) {
    uint64_t cost = 1;
    bool is_leaf = !LLVMIsDeclaration(method->code), sends_own_selector = false;
    EACH_BLOCK (block, method->code)
        EACH_INSTRUCTION (instruction, block) {
            send inner;
            if (read_send(p, instruction, &inner)) {
                unsigned added = send_cost(inner.selector);
                cost += added;
                sends_own_selector |= inner.selector == method->selector && !is_super_send(&inner);
                is_leaf &= added == TINY_SEND_COST;
            } else {
                cost += instruction_cost(p, instruction);
                is_leaf &= !calls_out(instruction);
            }
        }
    method_facts *facts = NEW(p->ir.arena, method_facts);
    facts->inline_cost = cost < GREATEST_COST ? cost : GREATEST_COST;
    facts->frame_size = own_frame(p, method->code, UNKNOWN_FRAME);
    facts->is_leaf = is_leaf;
    facts->sends_own_selector = sends_own_selector;
    return facts;
}

guard_stage begin_guard_stage(program *p) {
    guard_stage stage = {.program = p,
                         .frames = begin_survey(p, p->options.at_link ? 0 : UNKNOWN_FRAME),
                         .codes = bridge_new_map(p->ir.arena),
                         .guarded = bridge_new_map(p->ir.arena),
                         .selectors = bridge_new_map(p->ir.arena)};
    EACH_ITEM (method, p->methods)
        bridge_put(stage.codes, (*method)->code, weigh_method(p, *method));
    EACH_ITEM (selector, p->selectors)
        bridge_put(stage.selectors, *selector, NEW(p->ir.arena, selector_facts));
    return stage;
}

method_facts *facts_of_method(const guard_stage *stage, const method_info *method) {
    return bridge_get(stage->codes, method->code);
}

selector_facts *facts_of_selector(const guard_stage *stage, const selector_info *selector) {
    return bridge_get(stage->selectors, selector);
}

guarded_method *mark_guarded(guard_stage *stage, method_info *method) {
    program *p = stage->program;
    guarded_method *guarded = bridge_get(stage->guarded, method);
    if (guarded)
        return guarded;
    guarded = NEW(p->ir.arena, guarded_method);
    *guarded = (guarded_method){.method = method, .ticket = add_ticket(p)};
    bridge_put(stage->guarded, method, guarded);
    bridge_put(stage->guarded, guarded->ticket, guarded);
    selector_facts *facts = facts_of_selector(stage, method->selector);
    APPEND(p->ir.arena, facts->guarded, guarded);
    return guarded;
}

guarded_method *holder_of(const guard_stage *stage, LLVMValueRef ticket) { return bridge_get(stage->guarded, ticket); }

/* The policy of guarded inlining: which methods a send tests for, and which of them are inlined. */
#include "frames.h"
#include "guards.h"
#include "profile.h"
#include <llvm-c/Target.h>

/* By heat: the most methods that a send tests for, and the most that a lone method may cost to be inlined. */
static const size_t most_candidates[] = {[COLD] = 0, [TEPID] = 2, [WARM] = MAX_CANDIDATES, [HOT] = MAX_CANDIDATES};
static const unsigned most_inlined[] = {[COLD] = 0, [TEPID] = 12, [WARM] = 60, [HOT] = 240};

enum { TINY = 6, TINY_SEND_COST = 2, SEND_COST = 10, CANDIDATE_COST = 3, STACK_BYTES_PER_COST = 4 };
enum { LONG_CHAIN = 4, LEAVES_TESTED = 2, LEAF_COST = 16, RARE_PERCENT = 2, WEIGHT = 1000 };

bool can_call(const send *s, const method_info *method) {
    return LLVMGlobalGetValueType(method->code) == LLVMGetCalledFunctionType(s->call) &&
           LLVMGetFunctionCallConv(method->code) == LLVMGetInstructionCallConv(s->call);
}

static bool can_guard(const send *s, const method_info *method) {
    return method->guardable && can_call(s, method) && !would_lose_exceptions(s, method);
}

static bool is_tiny(LLVMValueRef code) {
    unsigned size = 0;
    EACH_BLOCK (block, code)
        EACH_INSTRUCTION (instruction, block)
            if (!LLVMIsADbgInfoIntrinsic(instruction) && (is_call(instruction) || ++size > TINY))
                return false;
    return true;
}

/* A send of a selector with a few tiny methods will come to little more than a load. */
static unsigned send_cost(const selector_info *selector) {
    size_t count = selector->methods.count;
    bool all_tiny = count > 0 && count <= MAX_CANDIDATES;
    for (size_t i = 0; all_tiny && i < count; i++)
        all_tiny = is_tiny(selector->methods.items[i]->code);
    return all_tiny ? TINY_SEND_COST : SEND_COST + CANDIDATE_COST * (count <= MAX_CANDIDATES ? count : 0);
}

static uint64_t instruction_cost(program *p, LLVMValueRef instruction) {
    if (!LLVMIsAAllocaInst(instruction))
        return !LLVMIsADbgInfoIntrinsic(instruction) && !LLVMIsAGetElementPtrInst(instruction) &&
               !LLVMIsAReturnInst(instruction);
    uint64_t bytes = LLVMABISizeOfType(LLVMGetModuleDataLayout(p->ir.module), LLVMGetAllocatedType(instruction));
    return LLVMIsConstant(LLVMGetOperand(instruction, 0)) ? bytes / STACK_BYTES_PER_COST : UINT16_MAX;
}

/* Counting references and giving up aside. */
static bool calls_out(LLVMValueRef instruction) {
    return is_call(instruction) && !LLVMIsAIntrinsicInst(instruction) && !is_call_of(instruction, "msv_retain") &&
           !is_call_of(instruction, "msv_release") &&
           !LLVMIsAUnreachableInst(LLVMGetBasicBlockTerminator(LLVMGetInstructionParent(instruction)));
}

/* Must come while every method is still as it was written. */
void weigh_method(program *p, method_info *method) {
    uint64_t cost = 1;
    send inner;
    method->is_leaf = true;
    EACH_BLOCK (block, method->code)
        EACH_INSTRUCTION (instruction, block) {
            bool is_send = read_send(p, instruction, &inner);
            uint64_t added = is_send ? send_cost(inner.selector) : instruction_cost(p, instruction);
            method->is_leaf &= is_send ? added == TINY_SEND_COST : !calls_out(instruction);
            cost += added;
        }
    method->frame_size = own_frame(p, method->code, UNKNOWN_FRAME);
    method->inline_cost = cost < UINT16_MAX ? cost : UINT16_MAX;
}

/* In a long chain, a method that makes a call of its own gains too little to be worth its copy. */
bool worth_inlining(const method_info *method, size_t candidate_count, heat warmth) {
    if (candidate_count > LONG_CHAIN && !method->is_leaf)
        return false;
    size_t shares = candidate_count < LONG_CHAIN ? candidate_count : LONG_CHAIN;
    return method->inline_cost <= TINY || method->inline_cost * shares <= most_inlined[warmth];
}

/* Keeps the list sorted by weight, and among equals in the order of arrival. */
static void add_candidate(candidates *chosen, method_info *method, uint32_t weight, size_t limit) {
    size_t place = 0;
    while (place < chosen->count && chosen->methods[place] != method)
        place++;
    if (place < chosen->count) {
        weight += chosen->weights[place];
    } else if (chosen->count < limit) {
        chosen->count++;
    } else {
        chosen->others += weight;
        return;
    }
    for (; place > 0 && chosen->weights[place - 1] < weight; place--) {
        chosen->methods[place] = chosen->methods[place - 1];
        chosen->weights[place] = chosen->weights[place - 1];
    }
    chosen->methods[place] = method;
    chosen->weights[place] = weight;
}

static candidates choose_by_profile(const send *s, const site_profile *profile, size_t limit) {
    candidates chosen = {.others = profile->unlisted_share};
    EACH_ITEM (seen, profile->classes) {
        method_info *method = seen->cls ? resolve(seen->cls, s->selector) : NULL;
        if (method && can_guard(s, method) && (seen->share || chosen.count < 2))
            add_candidate(&chosen, method, seen->share + 1, limit);
        else
            chosen.others += seen->share;
    }
    if (chosen.others < PROFILE_SHARES * RARE_PERCENT / 100)
        chosen.others = 0;
    return chosen;
}

/* With no profile of Missive's: by LLVM's count of calls, or else by the classes that the module may instantiate. A
 * method that only a class with subclasses has, in a module that never names that class, is taken to be abstract. */
static uint32_t likelihood(program *p, method_info *method) {
    int64_t calls = bridge_entry_count(method->code);
    if (calls >= 0)
        return calls ? WEIGHT / 10 * (64 - __builtin_clzll(calls)) : 0;
    if (method->is_function)
        return WEIGHT / 2;
    uint32_t concrete = 0;
    EACH_ITEM (cls, *heirs_of(p, method)) {
        concrete += (*cls)->instantiated || !(*cls)->dependents.count;
        if (concrete == MAX_CANDIDATES)
            break;
    }
    return WEIGHT * concrete;
}

/* Of too many methods, the smallest leaves are still worth a test each: for them a call costs more than the body. If
 * many are as small, none is likelier than the rest. */
static candidates choose_leaves(program *p, const send *s, const method_list *methods) {
    candidates chosen = {.why_none = "it has too many methods"};
    for (unsigned cost = 1; cost <= LEAF_COST && chosen.count < LEAVES_TESTED; cost++)
        EACH_ITEM (method, *methods)
            if ((*method)->inline_cost == cost && (*method)->is_leaf && can_guard(s, *method) && likelihood(p, *method))
                add_candidate(&chosen, *method, WEIGHT, LEAVES_TESTED);
    if (chosen.others > WEIGHT * LEAVES_TESTED)
        chosen.count = 0;
    chosen.others = WEIGHT * LEAVES_TESTED;
    return chosen;
}

static candidates choose_by_sight(program *p, const send *s, const method_list *methods, heat warmth) {
    size_t likely = 0, limit = most_candidates[warmth];
    for (size_t i = 0; i < methods->count && i <= MOST_WEIGHED; i++)
        likely += methods->count > MOST_WEIGHED || likelihood(p, methods->items[i]);
    if (likely > limit)
        return choose_leaves(p, s, warmth == TEPID || likely > MOST_WEIGHED ? &(method_list){0} : methods);
    candidates chosen = {.why_none = "none of its methods is in sight"};
    EACH_ITEM (method, *methods) {
        uint32_t weight = likely ? likelihood(p, *method) : WEIGHT;
        if (weight && can_guard(s, *method))
            add_candidate(&chosen, *method, weight, limit);
    }
    return chosen;
}

/* Where a class's parent is in another file, so are its siblings, and a send to some other object is as likely to reach
 * their methods. Only a leaf gains enough from inlining to pay for the tests that fail. */
static bool are_few_of_many(const method_list *methods) {
    if (methods->count > MOST_WEIGHED)
        return false;
    EACH_ITEM (method, *methods)
        if ((*method)->is_leaf || ancestry_is_known((*method)->owner))
            return false;
    return methods->count > 0;
}

candidates choose_candidates(program *p, const send *s, const class_list *likely_classes, heat warmth) {
    if (warmth <= COLD)
        return (candidates){.why_none = "the send is not expected to run often"};
    const method_list *methods = likely_classes ? narrow(p, likely_classes, s->selector) : &s->selector->methods;
    site_profile profile;
    candidates chosen = {0};
    if (read_site_profile(p, s, &profile))
        chosen = choose_by_profile(s, &profile, most_candidates[warmth]);
    /* A profile counts all the inlined copies of a send together, so what is known of this copy comes first. */
    if (chosen.count && (!likely_classes || methods->count > chosen.count))
        return chosen;
    if (!likely_classes && are_few_of_many(methods))
        return (candidates){.why_none = "its other methods are likely to be in other files"};
    return choose_by_sight(p, s, methods, warmth);
}

/* The policy of guarded inlining: which methods a send tests for, and which of them are inlined. */
#include "guards.h"
#include "profile/profile.h"

/* By heat: the most methods that a send tests for, and the most that a lone method may cost to be inlined. */
static const size_t most_candidates[] = {[COLD] = 0, [NEUTRAL] = 2, [WARM] = MAX_CANDIDATES, [HOT] = MAX_CANDIDATES};
static const unsigned most_inlined[] = {[COLD] = 0, [NEUTRAL] = 12, [WARM] = 60, [HOT] = 240};

enum {
    LONG_CHAIN = 4,    /* of candidates */
    LEAVES_TESTED = 2, /* of a selector with too many methods, */
    LEAF_COST = 16,    /* and the most that each may cost */
    RARE_PERCENT = 2,  /* of a site's sends: a guard that fails for fewer is not expected to */
    WEIGHT = 1000      /* of a method that one class runs */
};

bool can_call(const send *s, const method_info *method) {
    return LLVMGlobalGetValueType(method->code) == LLVMGetCalledFunctionType(s->call) &&
           LLVMGetFunctionCallConv(method->code) == LLVMGetInstructionCallConv(s->call);
}

static bool can_guard(const send *s, const method_info *method) {
    return method->guardable && can_call(s, method) && !would_lose_exceptions(s, method);
}

/* In a long chain, a method that makes a call of its own gains too little to be worth its copy. */
bool worth_inlining(const method_facts *method, size_t candidate_count, heat warmth) {
    if (candidate_count > LONG_CHAIN && !method->is_leaf)
        return false;
    size_t shares = candidate_count < LONG_CHAIN ? candidate_count : LONG_CHAIN;
    return method->inline_cost <= TINY || method->inline_cost * shares <= most_inlined[warmth];
}

/* Keeps the list sorted by weight, and among equals in the order of arrival. */
static void add_candidate(candidates *chosen, method_info *method, uint32_t weight, size_t limit) {
    size_t place = 0;
    while (place < chosen->count && chosen->methods[place]->group != method->group)
        place++;
    if (place < chosen->count) {
        if (chosen->methods[place] != method)
            method = method->group;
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
    if (calls == 0)
        return 0;
    if (calls > 0) {
        uint32_t binary_digits = 64 - __builtin_clzll(calls);
        return WEIGHT / 10 * binary_digits;
    }
    if (method->is_function)
        return WEIGHT / 2;
    uint32_t concrete = 0;
    const class_list *classes = classes_running(p, method);
    EACH_ITEM (cls, *classes) {
        concrete += (*cls)->instantiated || !(*cls)->dependents.count;
        if (concrete == MAX_CANDIDATES)
            break;
    }
    return WEIGHT * concrete;
}

static const char too_many[] = "it has too many methods";

/* Of too many methods, the smallest leaves are still worth a test each: for them a call costs more than the body. If
 * many are as small, none is likelier than the rest. */
static candidates choose_leaves(const guard_stage *stage, const send *s, const method_list *methods) {
    candidates chosen = {.why_none = too_many};
    for (unsigned cost = 1; cost <= LEAF_COST && chosen.count < LEAVES_TESTED; cost++)
        EACH_ITEM (method, *methods) {
            const method_facts *facts = facts_of_method(stage, *method);
            if (facts->inline_cost == cost && facts->is_leaf && can_guard(s, *method) &&
                likelihood(stage->program, *method))
                add_candidate(&chosen, *method, WEIGHT, LEAVES_TESTED);
        }
    if (chosen.others > WEIGHT * LEAVES_TESTED)
        chosen.count = 0;
    chosen.others = WEIGHT * LEAVES_TESTED;
    return chosen;
}

static candidates choose_by_sight(const guard_stage *stage, const send *s, const method_list *methods, heat warmth) {
    program *p = stage->program;
    if (!methods->count)
        return (candidates){.why_none = "none of its methods is in sight"};
    if (methods->count > MOST_WEIGHED)
        return (candidates){.why_none = too_many};
    size_t likely = 0, limit = most_candidates[warmth];
    EACH_ITEM (method, *methods)
        likely += likelihood(p, *method) > 0;
    if (likely > limit)
        return warmth == NEUTRAL ? (candidates){.why_none = too_many} : choose_leaves(stage, s, methods);

    candidates chosen = {.why_none = "the methods in sight cannot be called directly from here"};
    EACH_ITEM (method, *methods) {
        uint32_t weight = likely ? likelihood(p, *method) : WEIGHT;
        if (weight && can_guard(s, *method))
            add_candidate(&chosen, *method, weight, limit);
        else
            chosen.others += weight;
    }
    return chosen;
}

/* Where a class's parent is in another file, so are its siblings, and a method's send to another object is as likely to reach
 * their methods. Only a leaf gains enough from inlining to pay for the tests that fail. */
static bool are_few_of_many(const guard_stage *stage, const method_list *methods) {
    if (methods->count > MOST_WEIGHED)
        return false;
    EACH_ITEM (method, *methods)
        if (facts_of_method(stage, *method)->is_leaf || ancestry_is_known((*method)->owner))
            return false;
    return methods->count > 0;
}

/* Whatever the receiver's class, the next method is usually the one above the sender's own. */
static candidates choose_for_super(const send *s, const method_info *running) {
    method_info *next = running ? resolve_after(running, s->selector) : NULL;
    candidates chosen = {.why_none = "the next method is not in sight"};
    if (next && can_guard(s, next))
        add_candidate(&chosen, next, WEIGHT, 1);
    return chosen;
}

candidates choose_candidates(const guard_stage *stage, const send *s, const send_context *context) {
    program *p = stage->program;
    const class_list *likely_classes = context->likely_classes;
    heat warmth = context->warmth;
    if (warmth <= COLD)
        return (candidates){.why_none = "the send is not expected to run often"};
    if (is_super_send(s))
        return choose_for_super(s, context->in_method);
    const method_list *methods = likely_classes ? narrow(p, likely_classes, s->selector) : &s->selector->bodies;
    site_profile profile;
    candidates chosen = {0};
    if (read_site_profile(p, s, &profile))
        chosen = choose_by_profile(s, &profile, most_candidates[warmth]);
    /* A profile counts all the inlined copies of a send together, so what is known of this copy comes first. */
    if (chosen.count && (!likely_classes || methods->count > chosen.count))
        return chosen;
    bool is_to_another_object = context->in_method && context->in_method->selector && !likely_classes;
    if (is_to_another_object && !p->options.at_link && are_few_of_many(stage, methods))
        return (candidates){.why_none = "its other methods are likely to be in other files"};
    return choose_by_sight(stage, s, methods, warmth);
}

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
    RARE_PERCENT = 2   /* of a site's sends: a guard that fails for fewer is not expected to */
};

/* Roughly in instructions: what each test in a chain costs, what a send that fails them all has spent on reaching the first
 * and leaving the last, and what a hit saves over the cache. */
enum { TEST_COST = 2, FAILURE_COST = 7 };
enum { SAVED_BY_CALLING = 9, SAVED_BY_INLINING = 16, SAVED_BY_INLINING_LEAF = 22 };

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

/* An imported method can be called directly only through a copy, which saves too little to be worth its size. */
static bool would_be_copied(const guard_stage *stage, const method_info *method, size_t candidate_count, heat warmth) {
    return method->origin && !worth_inlining(facts_of_method(stage, method), candidate_count, warmth);
}

/* Keeps the heaviest, sorted by weight, and among equals in the order of arrival. */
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
    } else if (weight > chosen->weights[limit - 1]) {
        place = limit - 1;
        chosen->others += chosen->weights[place];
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

static candidates choose_by_profile(const guard_stage *stage, const send *s, const site_profile *profile, heat warmth) {
    candidates chosen = {.others = profile->unlisted_share};
    EACH_ITEM (seen, profile->classes) {
        method_info *method = seen->cls ? resolve(seen->cls, s->selector) : NULL;
        bool is_usable = method && can_guard(s, method) && !would_be_copied(stage, method, chosen.count + 1, warmth);
        if (is_usable && (seen->share || chosen.count < 2))
            add_candidate(&chosen, method, seen->share + 1, most_candidates[warmth]);
        else
            chosen.others += seen->share;
    }
    if (chosen.others < PROFILE_SHARES * RARE_PERCENT / 100)
        chosen.others = 0;
    return chosen;
}

static int64_t saved_by_hit(const method_facts *method, size_t candidate_count, heat warmth) {
    if (!worth_inlining(method, candidate_count, warmth))
        return SAVED_BY_CALLING;
    return method->is_leaf ? SAVED_BY_INLINING_LEAF : SAVED_BY_INLINING;
}

/* What the first `count` tests save, over all the sends. */
static int64_t saving_of(const guard_stage *stage, const candidates *chosen, size_t count, heat warmth) {
    int64_t saving = 0, reaching = chosen->others;
    for (size_t i = 0; i < chosen->count; i++)
        reaching += chosen->weights[i];
    for (size_t i = 0; i < count; i++) {
        saving += chosen->weights[i] * saved_by_hit(facts_of_method(stage, chosen->methods[i]), count, warmth);
        saving -= reaching * TEST_COST;
        reaching -= chosen->weights[i];
    }
    return saving;
}

static void keep_first(candidates *chosen, size_t count) {
    while (chosen->count > count)
        chosen->others += chosen->weights[--chosen->count];
}

/* Every send that gets past a test has paid for it, so a chain stops where that outweighs what the rest would save. */
static void shorten_chain(const guard_stage *stage, candidates *chosen, heat warmth) {
    size_t best = 0;
    for (size_t count = 1; count <= chosen->count; count++)
        if (saving_of(stage, chosen, count, warmth) > saving_of(stage, chosen, best, warmth))
            best = count;
    if (chosen->count)
        chosen->why_none = "testing for its methods would cost more than the cache";
    keep_first(chosen, best);
    if (saving_of(stage, chosen, best, warmth) <= (int64_t)chosen->others * FAILURE_COST)
        keep_first(chosen, 0);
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

static const char *why_not_guarded(program *p, const method_info *method) {
    if (!method->why_absent)
        return method->origin ? "its imported methods are too large to inline here, or are not valid here"
                              : "the methods in sight cannot be called directly from here";
    return format_text(p->ir.arena, "the method of %s cannot leave %s: %s", method->owner->name, method->origin,
                       method->why_absent);
}

/* A few tests with tiny arms take less room than a cache, so any send that is guarded at all can afford them. */
static size_t most_tested(const guard_stage *stage, const method_list *methods, heat warmth) {
    if (warmth != NEUTRAL)
        return most_candidates[warmth];
    EACH_ITEM (method, *methods)
        if ((*method)->why_absent || facts_of_method(stage, *method)->inline_cost > TINY)
            return most_candidates[warmth];
    return LONG_CHAIN;
}

static candidates choose_by_sight(const guard_stage *stage, const send *s, const method_list *methods, heat warmth) {
    program *p = stage->program;
    if (!methods->count)
        return (candidates){.why_none = "none of its methods is in sight"};
    if (methods->count > MOST_WEIGHED)
        return (candidates){.why_none = too_many};
    uint32_t weights[MOST_WEIGHED];
    bool is_counted = weigh_by_counts(methods, weights);
    if (!is_counted)
        weigh_by_guesses(stage, methods, weights);
    size_t likely = 0, limit = most_tested(stage, methods, warmth);
    for (size_t i = 0; i < methods->count; i++)
        likely += weights[i] > 0;
    if (likely > limit && !is_counted)
        return warmth == NEUTRAL ? (candidates){.why_none = too_many} : choose_leaves(stage, s, methods);

    candidates chosen = {.why_none = "the methods in sight cannot be called directly from here"};
    for (size_t i = 0; i < methods->count; i++) {
        method_info *method = methods->items[i];
        uint32_t weight = likely ? weights[i] : WEIGHT;
        if (weight && can_guard(s, method) && !would_be_copied(stage, method, likely, warmth)) {
            add_candidate(&chosen, method, weight, limit);
        } else if (weight) {
            chosen.others += weight;
            chosen.why_none = why_not_guarded(p, method);
        }
    }
    shorten_chain(stage, &chosen, warmth);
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
static candidates choose_for_super(const guard_stage *stage, const send *s, const send_context *context) {
    method_info *next = context->in_method ? resolve_after(context->in_method, s->selector) : NULL;
    if (!next)
        return (candidates){.why_none = "the next method is not in sight"};
    candidates chosen = {.why_none = why_not_guarded(stage->program, next)};
    if (can_guard(s, next) && !would_be_copied(stage, next, 1, context->warmth))
        add_candidate(&chosen, next, WEIGHT, 1);
    return chosen;
}

/* Even a cold send of such a selector is guarded: its guard is often merged away, and the body is smaller than a call. */
static bool has_one_tiny_body(const guard_stage *stage, const selector_info *selector) {
    if (selector->bodies.count != 1)
        return false;
    const method_info *only = selector->bodies.items[0];
    return only->guardable && facts_of_method(stage, only)->inline_cost <= TINY;
}

candidates choose_candidates(const guard_stage *stage, const send *s, const send_context *context) {
    program *p = stage->program;
    const class_list *likely_classes = context->likely_classes;
    heat warmth = context->warmth;
    if (warmth == COLD && s->kind == SEND_PLAIN && has_one_tiny_body(stage, s->selector))
        return choose_by_sight(stage, s, &s->selector->bodies, NEUTRAL);
    if (warmth <= COLD)
        return (candidates){.why_none = "the send is not expected to run often"};
    if (is_super_send(s))
        return choose_for_super(stage, s, context);
    const method_list *methods = likely_classes ? narrow(p, likely_classes, s->selector) : &s->selector->bodies;
    site_profile profile;
    candidates chosen = {0};
    if (read_site_profile(p, s, &profile))
        chosen = choose_by_profile(stage, s, &profile, warmth);
    /* A profile counts all the inlined copies of a send together, so what is known of this copy comes first. */
    if (chosen.count && (!likely_classes || methods->count > chosen.count))
        return chosen;
    bool is_to_another_object = context->in_method && context->in_method->selector && !likely_classes;
    if (is_to_another_object && !p->options.at_link && are_few_of_many(stage, methods))
        return (candidates){.why_none = "its other methods are likely to be in other files"};
    return choose_by_sight(stage, s, methods, warmth);
}

/* Weights: how likely a send is to reach each of its methods, where Missive has no profile of that send. */
#include "guards.h"

static uint32_t binary_digits(uint64_t number) { return number ? 64 - __builtin_clzll(number) : 0; }

/* With no profile: by the classes that run the method, and the places that name them. A class that has subclasses, in a
 * module that never names it, is taken to be abstract. */
uint32_t likelihood(program *p, method_info *method) {
    if (bridge_entry_count(method->code) == 0)
        return 0;
    if (method->is_function)
        return WEIGHT / 2;
    uint32_t weight = 0;
    const class_list *classes = classes_running(p, method);
    for (size_t i = 0; i < classes->count && weight < WEIGHT * MAX_CANDIDATES; i++) {
        const class_info *cls = classes->items[i];
        if (cls->instantiated || !cls->dependents.count)
            weight += WEIGHT + WEIGHT / 4 * binary_digits(cls->mentions);
    }
    return weight;
}

/* Where methods pass their own selector on, the objects form a tree, and about half of a tree is leaves. */
static void favour_ends_of_recursion(const guard_stage *stage, const method_list *methods, uint32_t *weights) {
    uint64_t of_ends = 0, of_others = 0;
    for (size_t i = 0; i < methods->count; i++) {
        if (facts_of_method(stage, methods->items[i])->sends_own_selector)
            of_others += weights[i];
        else
            of_ends += weights[i];
    }
    if (!of_ends || of_ends >= of_others)
        return;
    for (size_t i = 0; i < methods->count; i++)
        if (!facts_of_method(stage, methods->items[i])->sends_own_selector)
            weights[i] = weights[i] * of_others / of_ends;
}

/* By LLVM's counts of calls, if it has them for every method. They are the whole program's, not this send's. */
bool weigh_by_counts(const method_list *methods, uint32_t *weights) {
    double total = 0;
    EACH_ITEM (method, *methods) {
        if (bridge_entry_count((*method)->code) < 0)
            return false;
        total += (double)bridge_entry_count((*method)->code);
    }
    for (size_t i = 0; i < methods->count; i++) {
        double calls = (double)bridge_entry_count(methods->items[i]->code);
        weights[i] = calls > 0 ? 1 + (uint32_t)(calls / total * WEIGHT * MAX_CANDIDATES) : 0;
    }
    return true;
}

void weigh_by_guesses(const guard_stage *stage, const method_list *methods, uint32_t *weights) {
    for (size_t i = 0; i < methods->count; i++)
        weights[i] = likelihood(stage->program, methods->items[i]);
    favour_ends_of_recursion(stage, methods, weights);
}

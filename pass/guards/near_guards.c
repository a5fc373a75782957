/* Near guards: choose which of its classes' near guards each selector's sends try first.
 * Two guards that meet in a class get different ones, the busier choosing first, until there are none left. Other
 * modules choose without knowing of this one. A guard that has none, or finds its own taken, holds all the same. */
#include "guards.h"
#include <stdlib.h>

typedef struct {
    selector_info *selector;
    double weight;
} claim;
typedef LIST(claim) claim_list;

static int by_falling_weight(const void *a, const void *b) {
    const claim *first = a, *second = b;
    if (first->weight != second->weight)
        return first->weight < second->weight ? 1 : -1;
    return first->selector->number < second->selector->number ? -1 : 1;
}

/* The selectors that still have a marker, busiest first. */
static claim_list list_claims(guard_stage *stage) {
    program *p = stage->program;
    claim_list claims = {0};
    bridge_map *listed = bridge_new_map(p->ir.arena);
    value_list markers = calls_of(&p->ir, marker_function(p));
    EACH_ITEM (marker, markers) {
        selector_info *selector = marked_selector(p, *marker);
        if (is_first_visit(listed, selector))
            APPEND(p->ir.arena, claims, ((claim){selector, facts_of_selector(stage, selector)->guard_weight}));
    }
    if (claims.count)
        qsort(claims.items, claims.count, sizeof *claims.items, by_falling_weight);
    return claims;
}

/* `taken` maps a class to a bit for each of its near guards that has been given out. */
static uintptr_t taken_in(const bridge_map *taken, const class_info *cls) { return (uintptr_t)bridge_get(taken, cls); }

static unsigned take_near_guard(bridge_map *taken, const class_list *classes, uint32_t start) {
    uintptr_t taken_in_any = 0;
    EACH_ITEM (cls, *classes)
        taken_in_any |= taken_in(taken, *cls);
    for (uint32_t i = 0; classes->count && i < MSV_NEAR_GUARDS; i++) {
        uint32_t index = (start + i) % MSV_NEAR_GUARDS;
        uintptr_t bit = (uintptr_t)1 << index;
        if (taken_in_any & bit)
            continue;
        EACH_ITEM (cls, *classes)
            bridge_put(taken, *cls, (void *)(taken_in(taken, *cls) | bit));
        return index + 1;
    }
    return 0;
}

static void add_classes(program *p, class_list *classes, method_info *method) {
    const class_list *running = classes_running(p, method);
    EACH_ITEM (cls, *running)
        APPEND(p->ir.arena, *classes, *cls);
}

/* Every module starts from the same hash of the selectors' names, so equal guards tend to get one place, and others not. */
static near_choice choose_for(guard_stage *stage, bridge_map *taken, selector_info *selector) {
    program *p = stage->program;
    class_list plain = {0}, merged = {0};
    uint32_t start = hash_text(selector->name), merged_start = start;
    EACH_ITEM (guarded, facts_of_selector(stage, selector)->guarded) {
        if (!LLVMGetFirstUse((*guarded)->ticket))
            continue;
        add_classes(p, (*guarded)->companions.count ? &merged : &plain, (*guarded)->method);
        EACH_ITEM (companion, (*guarded)->companions)
            merged_start += hash_text((*companion)->selector->name);
    }
    near_choice choice = {.selector = selector};
    choice.plain = take_near_guard(taken, &plain, start);
    choice.merged = take_near_guard(taken, &merged, merged_start);
    return choice;
}

near_choices choose_near_guards(guard_stage *stage) {
    program *p = stage->program;
    claim_list claims = list_claims(stage);
    bridge_map *taken = bridge_new_map(p->ir.arena);
    near_choices choices = {0};
    EACH_ITEM (each, claims)
        APPEND(p->ir.arena, choices, choose_for(stage, taken, each->selector));
    return choices;
}

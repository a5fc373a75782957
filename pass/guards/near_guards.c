/* Near guards: choose which of its classes' near guards each selector's sends try first, and tell the runtime.
 * Two selectors that meet in a class get different ones, the busier choosing first, until there are none left. Other
 * modules choose without knowing of this one. A record that has none, or finds its own taken, is still in its entry. */
#include "guards.h"
#include <stdlib.h>

enum { NO_NEAR_GUARD = -1 };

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

/* Starting from a hash of the name spreads the choices of separate modules. */
static int take_near_guard(bridge_map *taken, const class_list *classes, const char *selector_name) {
    uintptr_t taken_in_any = 0;
    EACH_ITEM (cls, *classes)
        taken_in_any |= taken_in(taken, *cls);
    uint32_t start = hash_text(selector_name);
    for (uint32_t i = 0; i < MSV_NEAR_GUARDS; i++) {
        uint32_t index = (start + i) % MSV_NEAR_GUARDS;
        uintptr_t bit = (uintptr_t)1 << index;
        if (taken_in_any & bit)
            continue;
        EACH_ITEM (cls, *classes)
            bridge_put(taken, *cls, (void *)(taken_in(taken, *cls) | bit));
        return (int)index;
    }
    return NO_NEAR_GUARD;
}

static void write_companions(program *p, const method_info *method, const method_list *companions) {
    value_list records = {0};
    EACH_ITEM (companion, *companions)
        APPEND(p->ir.arena, records, (*companion)->record);
    APPEND(p->ir.arena, records, LLVMConstNull(p->ir.ptr));
    LLVMValueRef contents = LLVMConstArray(p->ir.ptr, records.items, records.count);
    LLVMValueRef global = add_global(&p->ir, "missive.companions", contents, true);
    write_record(p, method->record, offsetof(msv_method_record, companions), global);
}

static void write_guarded_record(guard_stage *stage, const method_info *method, int near_guard) {
    program *p = stage->program;
    LLVMValueRef record = method->record;
    write_record(p, record, offsetof(msv_method_record, guarded), LLVMConstInt(p->ir.i16, 1, false));
    write_record(p, record, offsetof(msv_method_record, near_guard), LLVMConstInt(p->ir.i16, near_guard + 1, false));
    write_record(p, record, offsetof(msv_method_record, declaration), method->declaration->record);
    const method_list *companions = &facts_of_method(stage, method)->companions;
    if (companions->count)
        write_companions(p, method, companions);
}

static void settle_claim(guard_stage *stage, bridge_map *taken, const selector_info *selector) {
    program *p = stage->program;
    method_list guarded = {0};
    class_list classes = {0};
    EACH_ITEM (method, selector->methods) {
        if (!facts_of_method(stage, *method)->is_guarded)
            continue;
        APPEND(p->ir.arena, guarded, *method);
        const class_list *running = classes_running(p, *method);
        EACH_ITEM (cls, *running)
            APPEND(p->ir.arena, classes, *cls);
    }
    int near_guard = take_near_guard(taken, &classes, selector->name);
    EACH_ITEM (method, guarded)
        write_guarded_record(stage, *method, near_guard);
}

void write_guarded_records(guard_stage *stage) {
    claim_list claims = list_claims(stage);
    bridge_map *taken = bridge_new_map(stage->program->ir.arena);
    EACH_ITEM (each, claims)
        settle_claim(stage, taken, each->selector);
}

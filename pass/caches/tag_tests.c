/* Shared tag tests: a receiver that takes several sends is tested for a tag once, before the first.
 * Each send still loads the class, which may change. */
#include "caches.h"

enum { SENDS_TO_SHARE_A_TAG_TEST = 3 };

/* Maps each plan to the one whose test for a tag could serve it: itself, or an earlier send to the same receiver. */
static bridge_map *find_leaders(program *p, plan_list *plans, bridge_map *group_sizes) {
    bridge_map *leaders = bridge_new_map(p->ir.arena), *by_receiver = bridge_new_map(p->ir.arena);
    EACH_ITEM (plan, *plans) {
        if (plan->form == BY_RELAY)
            continue;
        LLVMValueRef receiver = send_of(p, plan).receiver;
        send_plan *leader = bridge_get(by_receiver, receiver);
        if (!leader || !bridge_dominates(p->pipeline, leader->call, plan->call))
            leader = plan;
        bridge_put(by_receiver, receiver, leader);
        bridge_put(leaders, plan, leader);
        tally(group_sizes, leader);
    }
    return leaders;
}

/* Blocks are split last first, as in cache_sends. */
void share_tag_tests(program *p, LLVMValueRef function, plan_list *plans) {
    if (plans->count < SENDS_TO_SHARE_A_TAG_TEST)
        return;
    bridge_forget_analyses(p->pipeline, function);
    bridge_map *group_sizes = bridge_new_map(p->ir.arena);
    bridge_map *leaders = find_leaders(p, plans, group_sizes);
    for (size_t i = plans->count; i-- > 0;) {
        send_plan *leader = &plans->items[i];
        if (tally_of(group_sizes, leader) < SENDS_TO_SHARE_A_TAG_TEST)
            continue;
        LLVMBasicBlockRef rest = open_gap_before(&p->ir, leader->call);
        leader->class_holder = build_class_holder(p, send_of(p, leader).receiver);
        LLVMBuildBr(p->ir.builder, rest);
    }
    EACH_ITEM (plan, *plans) {
        const send_plan *leader = bridge_get(leaders, plan);
        if (leader)
            plan->class_holder = leader->class_holder;
    }
    bridge_forget_analyses(p->pipeline, function);
}

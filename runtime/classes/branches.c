/* Branches: a class's edges to its mixins, and its memory of former mixins and parents. */
#include "classes.h"

enum { MAX_FORMER_BRANCHES = 64 };

bool msv_objects_have_mixins, msv_objects_are_mixins;
static msv_table former_branches; /* by the class that they lead to, so that they can go with it */

msv_branch *msv_find_branch(const msv_class *cls, const msv_class *to, msv_branch_kind kind) {
    msv_branch *branch = cls->state->branches;
    while (branch && (branch->to != to || branch->kind != kind))
        branch = branch->next;
    return branch;
}

msv_branch *msv_prototype_branch(const msv_class *cls) {
    EACH_MIXIN (branch, cls)
        if (branch->is_prototype)
            return branch;
    return NULL;
}

static void append(msv_branch *branch) {
    msv_branch **place = &branch->edge.from->state->branches;
    while (*place)
        place = &(*place)->next;
    branch->next = NULL;
    *place = branch;
}

static void detach(msv_branch *branch) {
    msv_branch **place = &branch->edge.from->state->branches;
    while (*place != branch)
        place = &(*place)->next;
    *place = branch->next;
}

static bool add_branch(msv_class *cls, msv_class *to, msv_branch_kind kind) {
    msv_branch *branch = msv_malloc(sizeof *branch);
    if (!branch)
        return msv_refuse_memory();
    *branch = (msv_branch){.edge.from = cls, .to = to, .kind = kind, .left_at = msv_next_serial()};
    append(branch);
    if (kind == MSV_MIXIN)
        msv_link_edge(&branch->edge, cls, to);
    else
        msv_table_add(&former_branches, &branch->node, msv_hash_address(to));
    return true;
}

void msv_move_branch(msv_branch *branch, msv_branch *older) {
    detach(branch);
    msv_branch **place = older ? &older->next : &branch->edge.from->state->branches;
    branch->next = *place;
    *place = branch;
}

void msv_remove_branch(msv_branch *branch) {
    detach(branch);
    if (branch->kind == MSV_MIXIN)
        msv_unlink_edge(&branch->edge, branch->to);
    else
        msv_table_remove(&former_branches, &branch->node);
    msv_free(branch);
}

void msv_remove_all_branches(msv_class *cls) {
    EACH_NODE (branch, cls->state->branches)
        msv_remove_branch(branch);
    EACH_NODE (node, msv_bucket(&former_branches, msv_hash_address(cls)))
        if (ITEM_OF(node, msv_branch)->to == cls)
            msv_remove_branch(ITEM_OF(node, msv_branch));
}

/* Makes room for one more former mixin or parent. */
static void forget_distant_past(msv_class *cls) {
    msv_branch *oldest = NULL;
    size_t count = 0;
    for (msv_branch *branch = cls->state->branches; branch; branch = branch->next) {
        if (branch->kind == MSV_MIXIN)
            continue;
        if (!oldest)
            oldest = branch;
        count++;
    }
    if (count >= MAX_FORMER_BRANCHES)
        msv_remove_branch(oldest);
}

bool msv_remember_parent(msv_class *cls) {
    msv_branch *branch = msv_find_branch(cls, cls->parent, MSV_FORMER_PARENT);
    if (!branch) {
        forget_distant_past(cls);
        return add_branch(cls, cls->parent, MSV_FORMER_PARENT);
    }
    detach(branch);
    append(branch);
    branch->left_at = msv_next_serial();
    return true;
}

bool msv_add_mixin_branch(msv_class *cls, msv_class *mixin) {
    if (!add_branch(cls, mixin, MSV_MIXIN))
        return false;
    mixin->mixed_in = true;
    if (msv_is_an_instances(cls))
        PUBLISH(msv_objects_have_mixins, true);
    if (msv_is_an_instances(mixin))
        PUBLISH(msv_objects_are_mixins, true);
    return true;
}

/* The branch stays in its place, as a former one. */
void msv_retire_mixin_branch(msv_class *cls, msv_class *mixin) {
    forget_distant_past(cls);
    msv_branch *branch = msv_find_branch(cls, mixin, MSV_MIXIN);
    msv_unlink_edge(&branch->edge, mixin);
    branch->kind = MSV_FORMER_MIXIN;
    branch->left_at = msv_next_serial();
    msv_table_add(&former_branches, &branch->node, msv_hash_address(mixin));
}

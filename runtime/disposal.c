/* Taking classes away: when their library or their object goes, or when they have been disposed of and nothing holds them.
 * A created class is held once until it is disposed of, once by each edge to it, and once by each mortal object whose isa
 * it is. The last hold is let go only under the lock, and the class then goes as the lock is released. */
#include "slots.h"

static msv_class *unheld;

void msv_let_go(msv_class *cls) {
    if (!(cls->flags & MSV_CLASS_ALLOCATED))
        return;
    if (__atomic_sub_fetch(&msv_created(cls)->holds, 1, __ATOMIC_ACQ_REL) == 0) {
        msv_created(cls)->next_unheld = unheld;
        unheld = cls;
        msv_has_errands = true;
    }
}

/* Withdrawing one may let go of its parent. */
void msv_withdraw_unheld_classes(void) {
    while (unheld) {
        msv_class *cls = unheld;
        unheld = msv_created(cls)->next_unheld;
        msv_withdraw_class(cls);
    }
}

static void dismantle(msv_class *cls) {
    msv_class_state *state = cls->state;
    while (state->branches)
        msv_remove_branch(state->branches);
    while (state->former_dependents)
        msv_remove_branch(CONTAINER_OF(state->former_dependents, msv_branch, edge.node));
    msv_unlink(&state->to_parent);
    msv_clear_weak(&cls->base);
    msv_pool_slots(cls);
    for (msv_node *node = msv_table_next(&state->methods, NULL), *next; node; node = next) {
        next = msv_table_next(&state->methods, node);
        msv_drop_method(ITEM_OF(node, msv_method));
    }
    msv_table_free(&state->methods);
    msv_drop_layout(state->layout);
}

/* Whatever still inherits from a class of an unloaded library moves up to its parent. */
static void release_dependents(msv_class *cls) {
    while (cls->state->dependents) {
        msv_edge *edge = ITEM_OF(cls->state->dependents, msv_edge);
        if (edge == &edge->from->state->to_parent)
            msv_move_class(edge->from, cls->parent);
        else
            msv_mix_out(edge->from, cls);
    }
}

void msv_withdraw_class(msv_class *cls) {
    msv_named_state *named = msv_named(cls);
    release_dependents(cls);
    msv_clear_tags_of(cls);
    msv_unname_class(cls);
    msv_list_remove(&named->node);
    dismantle(cls);
    dismantle(&named->meta.cls);
    cls->base.isa = MSV_CLASS(msv_class);
    cls->state = NULL;
    free(named);
}

/* For a static object of an unloaded library. */
void msv_withdraw_own_class(msv_class *cls) {
    msv_object *object = cls->object;
    release_dependents(cls);
    if (cls->parent->object)
        msv_release_later(cls, cls->parent->object);
    if (!msv_is_immortal(object))
        msv_hold_class(msv_visible(cls));
    PUBLISH(object->isa, msv_visible(cls));
    dismantle(cls);
    free(cls);
}

/* Clones hold references to their prototype, so nothing inherits from the own class of an object that has died. */
void msv_dispose_own_class(msv_class *cls) {
    msv_enter();
    dismantle(cls);
    free(cls);
    msv_leave();
}

static bool is_disposed(const msv_class *cls) { return cls->flags & MSV_CLASS_ALLOCATED && msv_created(cls)->disposed; }

static bool may_dispose(const msv_class *cls) {
    if (!(cls->flags & MSV_CLASS_ALLOCATED))
        return msv_refuse("%s %s was not made by msv_class_create", msv_describe(cls), cls->name);
    if (is_disposed(cls))
        return msv_refuse("class %s has been disposed of already", cls->name);
    EACH_NODE (node, cls->state->dependents) {
        const msv_class *user = ITEM_OF(node, msv_edge)->from;
        if (!user->object && !is_disposed(user))
            return msv_refuse("class %s is still in use by class %s", cls->name, user->name);
    }
    return true;
}

bool msv_class_dispose(msv_class *cls) {
    msv_enter();
    bool allowed = msv_usable(cls) && may_dispose(cls);
    if (allowed) {
        msv_created(cls)->disposed = true;
        msv_unname_class(cls);
        msv_let_go(cls);
    }
    msv_leave();
    return allowed;
}

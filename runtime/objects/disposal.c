/* Taking classes away: when their library or their object goes, or when they have been disposed of and nothing holds them. */
#include "objects.h"

static void release(void *object) { msv_release(object); }

msv_method *msv_keep_reference(msv_class *cls, void *object) { return msv_add_keeper(cls, object, release); }

/* The record is dead from the start. */
void msv_release_unlocked(void *object) {
    msv_method *keeper = msv_keep_reference(MSV_CLASS(msv_object), object);
    if (keeper)
        msv_forget_method(keeper);
}

static void dismantle(msv_class *cls) {
    msv_class_state *state = cls->state;
    if (!msv_has_ended(cls))
        msv_end_class(cls);
    msv_remove_all_branches(cls);
    msv_unlink_edge(&state->to_parent, cls->parent);
    msv_clear_weak(&cls->base);
    msv_pool_slots(cls);
    for (msv_node *node = msv_table_next(&state->methods, NULL), *next; node; node = next) {
        next = msv_table_next(&state->methods, node);
        msv_drop_method(ITEM_OF(node, msv_method));
    }
    msv_table_free(&state->methods);
    msv_drop_layout(state->layout);
}

void msv_free_hidden_class(msv_class *cls) {
    dismantle(cls);
    msv_free(cls);
}

void msv_withdraw_class(msv_class *cls) {
    msv_named_state *named = msv_named(cls);
    msv_pass_tags_on(cls, &msv_no_class);
    msv_unlist_class(cls);
    msv_remove_private_fields(cls);
    dismantle(cls);
    if (!msv_lacks_metaclass(cls))
        msv_free_hidden_class(cls->base.isa);
    cls->base.isa = MSV_CLASS(msv_class);
    cls->storage = MSV_STORAGE_UNKNOWN;
    cls->progress = 0;
    cls->state = NULL;
    msv_free(named);
}

/* Ending a class may let go of its parent. The destructors of contexts are user code, so they run unlocked. */
__attribute__((noinline)) static void collect_and_leave(void) {
    while (msv_unheld_classes) {
        msv_class *cls = msv_unheld_classes;
        msv_unheld_classes = msv_created(cls)->next_unheld;
        msv_end_created_class(cls);
    }
    msv_leave_and_destroy();
}

void msv_leave_and_collect(void) {
    if (msv_has_garbage())
        collect_and_leave();
    else
        msv_leave();
}

static bool is_disposed(const msv_class *cls) { return msv_named(cls)->disposed; }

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
        msv_named(cls)->disposed = true;
        msv_unname_class(cls);
        msv_let_go(cls);
    }
    msv_leave_and_collect();
    return allowed;
}

/* The own classes of former prototypes, and of other objects that have been parents or mixins.
 * A send that began before msv_set_prototype may still be in the old prototype's class, or running one of its methods, and
 * leaves no trace. So the former heir holds that class for as long as it lives, though msv_reclaim may release the object.
 * - An own class ends with its object, and is then its own `object`. A created class ends when nothing counts on it.
 * - A class that has ended stays for as long as it is held, or another that has ended leads to it.
 * - It holds nothing: its edges are not counted, and it passes its holds to those that hold it. So holds have no cycle. */
#include "objects.h"

typedef struct {
    msv_node by_class; /* first, so that leak checkers follow it */
    msv_node by_heir, by_both;
    msv_class *heir, *cls;
} hold;

static msv_table by_class, by_heir, by_both;

/* The body may remove the current hold, but must add none. */
#define EACH_HOLD(each, table, hash, condition)         \
    EACH_NODE (each##_node, msv_bucket(&(table), hash)) \
        for (hold *each = CONTAINER_OF(each##_node, hold, table); each && (condition); each = NULL)

static size_t hash_of_both(const msv_class *heir, const msv_class *cls) {
    return msv_hash_word((uintptr_t)heir + msv_hash_address(cls));
}

static hold *first_hold_on(const msv_class *cls) {
    EACH_HOLD (each, by_class, msv_hash_address(cls), each->cls == cls)
        return each;
    return NULL;
}

static hold *first_hold_of(const msv_class *heir) {
    EACH_HOLD (each, by_heir, msv_hash_address(heir), each->heir == heir)
        return each;
    return NULL;
}

static bool add_hold(msv_class *heir, msv_class *cls) {
    if (heir == cls)
        return true;
    EACH_HOLD (each, by_both, hash_of_both(heir, cls), each->heir == heir && each->cls == cls)
        return true;
    hold *added = msv_malloc(sizeof *added);
    if (!added)
        return false;
    *added = (hold){.heir = heir, .cls = cls};
    msv_table_add(&by_class, &added->by_class, msv_hash_address(cls));
    msv_table_add(&by_heir, &added->by_heir, msv_hash_address(heir));
    msv_table_add(&by_both, &added->by_both, hash_of_both(heir, cls));
    return true;
}

/* Adding may reorder the table, so the holders are listed first. */
static bool add_hold_for_holders(const msv_class *held, msv_class *cls) {
    msv_class *holders = NULL;
    EACH_HOLD (each, by_class, msv_hash_address(held), each->cls == held) {
        each->heir->state->next_descendant = holders;
        holders = each->heir;
    }
    for (msv_class *holder = holders; holder; holder = holder->state->next_descendant)
        if (!add_hold(holder, cls))
            return false;
    return true;
}

/* `going` may be NULL. */
static bool is_needed(const msv_class *cls, const msv_class *going) {
    EACH_NODE (node, cls->state->dependents)
        if (ITEM_OF(node, msv_edge)->from != going)
            return true;
    return by_class.count && (first_hold_on(cls) || first_hold_of(cls));
}

static msv_class *add_if_unneeded(msv_class *pending, msv_class *cls, const msv_class *going) {
    if (!msv_has_ended(cls) || is_needed(cls, going))
        return pending;
    cls->state->next_descendant = pending;
    return cls;
}

/* Those that only it leads to go too. */
static void free_if_unneeded(msv_class *first) {
    for (msv_class *pending = add_if_unneeded(NULL, first, NULL); pending;) {
        msv_class *cls = pending;
        pending = add_if_unneeded(cls->state->next_descendant, cls->parent, cls);
        EACH_MIXIN (branch, cls)
            if (branch->to != cls->parent)
                pending = add_if_unneeded(pending, branch->to, cls);
        if (cls->object)
            msv_free_hidden_class(cls);
        else
            msv_withdraw_class(cls);
    }
}

static void remove_hold(hold *removed) {
    msv_class *cls = removed->cls;
    msv_table_remove(&by_class, &removed->by_class);
    msv_table_remove(&by_heir, &removed->by_heir);
    msv_table_remove(&by_both, &removed->by_both);
    msv_free(removed);
    free_if_unneeded(cls);
}

/* With no memory to pass one on, the heir keeps it, and stays. */
void msv_pass_holds_on(const msv_class *heir) {
    for (hold *each = first_hold_of(heir); each && add_hold_for_holders(heir, each->cls); each = first_hold_of(heir))
        remove_hold(each);
}

static bool may_go(const msv_class *cls) {
    return cls->object ? !msv_is_immortal(cls->object) : cls->flags & MSV_CLASS_ALLOCATED;
}

static bool may_be_in_use(const msv_class *cls) {
    return !__libc_single_threaded || cls->state->methods.count || cls->state->branches || cls->parent->object;
}

bool msv_keep_own_class(msv_class *heir, msv_class *cls) {
    return !may_go(cls) || !may_be_in_use(cls) || add_hold(heir, cls) || msv_refuse_memory();
}

/* Its closures' contexts need not wait for the class. Ranking moves records about, so this goes round until it finds none. */
static bool retire_gated_methods(const msv_class *cls) {
    const msv_table *methods = &cls->state->methods;
    bool found = false;
    for (msv_node *node = msv_table_next(methods, NULL), *next; node; node = next) {
        next = msv_table_next(methods, node);
        msv_method *method = ITEM_OF(node, msv_method);
        if (method->rank && msv_is_gated(method)) {
            msv_rank(method, 0);
            found = true;
        }
    }
    if (found)
        retire_gated_methods(cls);
    return found;
}

/* A send that is still in cls may go on to the other class, so whoever holds the one holds both, and gets its holds in turn. */
static void let_go_of(msv_class *other, const msv_class *cls) {
    if (UNLIKELY(by_class.count) && may_go(other))
        add_hold_for_holders(cls, other);
    msv_let_go(other);
}

/* Only in an arena can an object have gone before one that refers to it. */
static void release_object_of(const msv_class *cls) {
    if (msv_is_an_instances(cls) && !msv_has_ended(cls))
        msv_release_unlocked(cls->object);
}

void msv_end_class(msv_class *cls) {
    if (UNLIKELY(by_heir.count))
        msv_pass_holds_on(cls);
    cls->progress |= MSV_ENDED;
    EACH_MIXIN (branch, cls) {
        let_go_of(branch->to, cls);
        release_object_of(branch->to);
    }
    let_go_of(cls->parent, cls);
    if (!cls->object)
        release_object_of(cls->parent);
}

void msv_end_created_class(msv_class *cls) {
    msv_end_class(cls);
    free_if_unneeded(cls);
}

void msv_end_own_class(msv_class *cls) {
    msv_end_class(cls);
    PUBLISH(cls->object, cls);
    if (LIKELY(!is_needed(cls, NULL))) {
        free_if_unneeded(cls);
    } else if (retire_gated_methods(cls)) {
        msv_changed(cls, NULL);
        msv_reclaim_closures(MSV_UNASKED);
    }
}

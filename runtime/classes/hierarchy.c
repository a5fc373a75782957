/* The hierarchy: edges from each class to its parent and its mixins, and the walks over them.
 * - The edges have no cycle. A metaclass's edges mirror its class's, as hidden.c says.
 * - A class also remembers its former mixins, in place, and its former parents. Only msv_former_order follows those.
 * - Walks thread their lists through the classes and mark them with a serial number, so they cannot run out of memory
 *   and a deep hierarchy needs no deep stack. */
#include "classes.h"

uint64_t msv_conformance_era = 1;

void msv_link_edge(msv_edge *edge, msv_class *from, msv_class *to) {
    edge->from = from;
    msv_list_push(&to->state->dependents, &edge->node);
    if (!msv_has_ended(from))
        msv_hold_class(to);
    if (to->flags & MSV_CLASS_RELOADABLE)
        msv_mark_in_use(msv_named(to)->reloadable->image);
    else if (to->flags & MSV_CLASS_WATCHED)
        msv_note_use(to->object);
}

void msv_unlink_edge(msv_edge *edge, msv_class *to) {
    msv_list_remove(&edge->node);
    if (!msv_has_ended(edge->from))
        msv_let_go(to);
}

/* Appends all the dependents of the listed classes, which carry the stamp. */
static msv_class *close_list(msv_class *first, msv_class *last, uint64_t stamp) {
    last->state->next_affected = NULL;
    EACH_LISTED (cls, first)
        EACH_NODE (node, cls->state->dependents) {
            msv_class *dependent = ITEM_OF(node, msv_edge)->from;
            if (dependent->state->affected_stamp == stamp)
                continue;
            dependent->state->affected_stamp = stamp;
            dependent->state->next_affected = NULL;
            last->state->next_affected = dependent;
            last = dependent;
        }
    return first;
}

msv_class *msv_affected(msv_class *cls) {
    cls->state->affected_stamp = msv_next_serial();
    return close_list(cls, cls, cls->state->affected_stamp);
}

msv_class *msv_all_classes(void) {
    msv_class *instances = MSV_CLASS(msv_object), *classes = MSV_CLASS(msv_class);
    instances->state->next_affected = classes;
    return close_list(instances, classes, msv_next_serial());
}

static bool push_if_lacking(msv_ascent *ascent, msv_class *cls) {
    if (!cls || cls->progress & ascent->progress || cls->state->order_stamp == ascent->stamp)
        return false;
    cls->state->order_stamp = ascent->stamp;
    cls->state->next_descendant = ascent->top;
    ascent->top = cls;
    return true;
}

static bool push_an_elder(msv_ascent *ascent, const msv_class *cls) {
    if (push_if_lacking(ascent, cls->parent))
        return true;
    EACH_MIXIN (branch, cls)
        if (push_if_lacking(ascent, branch->to))
            return true;
    return false;
}

msv_ascent msv_ascend_from(msv_class *cls, unsigned progress) {
    msv_ascent ascent = {NULL, msv_next_serial(), progress};
    push_if_lacking(&ascent, cls);
    return ascent;
}

msv_class *msv_next_eldest(msv_ascent *ascent) {
    if (!ascent->top)
        return NULL;
    while (push_an_elder(ascent, ascent->top))
        continue;
    msv_class *eldest = ascent->top;
    ascent->top = eldest->state->next_descendant;
    return eldest;
}

/* An order is built from its far end, so that a class met twice keeps its last place. */
typedef struct {
    msv_class *first;
    uint64_t stamp;
} listing;

static void prepend_line(listing *order, msv_class *cls);

/* As a mixin, an instance's own class brings its whole line. This recurses on nested mixins, so its frame is kept small. */
static void prepend(listing *order, msv_class *cls) {
    if (cls->state->order_stamp == order->stamp)
        return;
    cls->state->order_stamp = order->stamp;
    for (const msv_branch *branch = cls->state->branches; branch; branch = branch->next) {
        if (branch->kind != MSV_MIXIN && branch->revived_for != order->stamp)
            continue;
        if (msv_is_an_instances(branch->to))
            prepend_line(order, branch->to);
        else
            prepend(order, branch->to);
    }
    cls->state->next_in_order = order->first;
    order->first = cls;
}

__attribute__((noinline)) static void prepend_line(listing *order, msv_class *cls) {
    msv_class *eldest = NULL;
    for (; cls; cls = cls->parent) {
        if (cls->state->order_stamp == order->stamp)
            continue; /* an outer line may be going through it */
        cls->state->next_descendant = eldest;
        eldest = cls;
    }
    for (msv_class *each = eldest; each; each = each->state->next_descendant)
        prepend(order, each);
}

/* Gives the order's first class, which is cls unless a former mixin has led back to that. */
static msv_class *list_order(msv_class *cls, uint64_t stamp) {
    listing order = {NULL, stamp};
    prepend_line(&order, cls);
    return order.first;
}

void msv_list_rest(msv_order *order) {
    list_order(order->next, msv_next_serial());
    order->listed = true;
}

bool msv_skip_past(msv_order *order, const msv_class *cls) {
    while (order->next)
        if (msv_order_next(order) == cls)
            return true;
    return false;
}

/* A search of the hierarchy as it was, with the former branches that were left at `since` or later. */
typedef struct {
    uint64_t stamp, since;
    uint64_t next_since; /* the latest at which a branch that it passed over was left, or 0 */
} past_search;

static bool existed_since(const msv_branch *branch, uint64_t since) {
    return branch->kind == MSV_MIXIN || branch->left_at >= since;
}

static bool may_follow(past_search *search, const msv_branch *branch) {
    if (existed_since(branch, search->since))
        return branch->to->state->order_stamp != search->stamp;
    if (branch->left_at > search->next_since)
        search->next_since = branch->left_at;
    return false;
}

/* Where a depth-first search goes from cls: to a mixin, present or former, then to the parent, then to a former parent.
 * Among branches the newest comes first. */
static msv_class *next_unvisited(past_search *search, const msv_class *cls) {
    msv_class *mixin = NULL, *former_parent = NULL;
    for (const msv_branch *branch = cls->state->branches; branch; branch = branch->next) {
        if (!may_follow(search, branch))
            continue;
        if (branch->kind == MSV_FORMER_PARENT)
            former_parent = branch->to;
        else
            mixin = branch->to;
    }
    if (mixin)
        return mixin;
    return cls->parent && cls->parent->state->order_stamp != search->stamp ? cls->parent : former_parent;
}

/* Leaves each class on the path with next_in_order pointing back towards cls. */
static bool find_path(past_search *search, msv_class *cls, const msv_class *goal) {
    cls->state->order_stamp = search->stamp;
    cls->state->next_in_order = NULL;
    while (cls && cls != goal) {
        msv_class *next = next_unvisited(search, cls);
        if (next) {
            next->state->order_stamp = search->stamp;
            next->state->next_in_order = cls;
        }
        cls = next ? next : cls->state->next_in_order;
    }
    return cls != NULL;
}

/* Goes back one change at a time, so that it finds where the goal last stood, and not some earlier place. Gives how far
 * back it went, or 0 if there is no path. */
static uint64_t find_latest_path(msv_class *cls, const msv_class *goal) {
    uint64_t since = UINT64_MAX;
    while (since) {
        past_search search = {.stamp = msv_next_serial(), .since = since};
        if (find_path(&search, cls, goal))
            break;
        since = search.next_since;
    }
    return since;
}

/* The branch by which the path came to a class, if it came to it as a mixin. */
static msv_branch *mixin_branch_into(const msv_class *mixin, uint64_t since) {
    const msv_class *previous = mixin->state->next_in_order;
    if (!previous)
        return NULL;
    for (msv_branch *branch = previous->state->branches; branch; branch = branch->next)
        if (branch->to == mixin && branch->kind != MSV_FORMER_PARENT && existed_since(branch, since))
            return branch;
    return NULL;
}

/* An order that has `departed` where it stood before it left that of cls. Going back along the path to it, each mixin
 * counts again, up to the first class that was reached as a parent. With no path, it is the order of `departed`. */
msv_order msv_former_order(msv_class *cls, msv_class *departed) {
    uint64_t since = find_latest_path(cls, departed);
    if (!since)
        return msv_order_of(departed);
    uint64_t stamp = msv_next_serial();
    msv_class *start = departed;
    for (msv_branch *branch = mixin_branch_into(start, since); branch; branch = mixin_branch_into(start, since)) {
        branch->revived_for = stamp;
        start = branch->edge.from;
    }
    return (msv_order){list_order(start, stamp), true};
}

/* Each created class on the way remembers the answer, so that a long chain of them is walked once. */
static msv_class *nearest_written(msv_class *cls) {
    if (cls->object)
        cls = cls->state->visible;
    msv_class *top = cls;
    while (top->flags & MSV_CLASS_ALLOCATED && !msv_named(top)->written)
        top = msv_visible(top->parent);
    msv_class *written = top->flags & MSV_CLASS_ALLOCATED ? msv_named(top)->written : top;
    for (; cls != top; cls = msv_visible(cls->parent))
        msv_named(cls)->written = written;
    return written;
}

bool msv_climbs_to(const msv_class *cls, const msv_class *ancestor) {
    while (cls && cls != ancestor)
        cls = cls->parent;
    return cls != NULL;
}

bool msv_inherits(msv_class *cls, const msv_class *ancestor) {
    bool is_written = !(ancestor->flags & (MSV_CLASS_ALLOCATED | MSV_CLASS_OWN));
    return msv_climbs_to(is_written ? nearest_written(cls) : cls, ancestor);
}

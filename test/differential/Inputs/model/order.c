/* Lookup orders, worked out afresh each time. A class side's order mirrors its class's. */
#include "model.h"

size_t place_in(const order *list, const msv_class *cls) {
    size_t place = 0;
    while (place < list->count && list->classes[place] != cls)
        place++;
    return place;
}

static bool has(const order *list, const msv_class *cls) { return place_in(list, cls) < list->count; }

static void append(order *list, msv_class *cls) {
    require(list->count < MAX_ORDER);
    list->classes[list->count++] = cls;
}

static void prepend(order *list, msv_class *cls) {
    require(list->count < MAX_ORDER);
    memmove(&list->classes[1], list->classes, list->count++ * sizeof cls);
    list->classes[0] = cls;
}

static void append_line(order *list, msv_class *cls);

/* A class that comes up twice keeps only its last place. An object that is mixed in brings its whole line. */
static void append_with_mixins(order *list, msv_class *cls) {
    size_t place = place_in(list, cls);
    if (place < list->count)
        memmove(&list->classes[place], &list->classes[place + 1], (--list->count - place) * sizeof cls);
    append(list, cls);
    for (size_t i = cls->mixins.count; i-- > 0;)
        if (!cls->mixins.edges[i].removed)
            (cls->mixins.edges[i].cls->object ? append_line : append_with_mixins)(list, cls->mixins.edges[i].cls);
}

static void append_line(order *list, msv_class *cls) {
    for (; cls; cls = cls->parent)
        append_with_mixins(list, cls);
}

static msv_class *instance_side(msv_class *cls) { return cls && is_meta(cls) ? cls->object : cls; }

static order on_side_of(const msv_class *cls, order list) {
    for (size_t i = 0; i < list.count && is_meta(cls); i++)
        list.classes[i] = msv_own_class(list.classes[i]);
    return list;
}

order order_of(msv_class *cls) {
    order list;
    list.count = 0;
    append_line(&list, instance_side(cls));
    return on_side_of(cls, list);
}

typedef struct {
    msv_class *goal, *last_parent;
    unsigned long since; /* edges that were left earlier do not count */
    order seen, path;    /* the path is from last_parent to the goal */
} search;

static bool reaches_as_parent(search *state, msv_class *cls);

static bool counts(const search *state, model_edge edge) { return !edge.left || edge.left >= state->since; }

static bool reaches(search *state, msv_class *cls) {
    if (!cls || has(&state->seen, cls))
        return false;
    append(&state->seen, cls);
    bool found = cls == state->goal;
    for (size_t i = cls->mixins.count; !found && i-- > 0;)
        found = counts(state, cls->mixins.edges[i]) && reaches(state, cls->mixins.edges[i].cls);
    found = found || reaches_as_parent(state, cls->parent);
    for (size_t i = cls->former_parents.count; !found && i-- > 0;)
        found =
            counts(state, cls->former_parents.edges[i]) && reaches_as_parent(state, cls->former_parents.edges[i].cls);
    if (found && !state->last_parent)
        prepend(&state->path, cls);
    return found;
}

static bool reaches_as_parent(search *state, msv_class *cls) {
    if (!reaches(state, cls))
        return false;
    if (!state->last_parent)
        state->last_parent = cls;
    return true;
}

static bool has_step(const order *path, const msv_class *from, const msv_class *to) {
    size_t next = place_in(path, from) + 1;
    return next < path->count && path->classes[next] == to;
}

static void prepend_with_ancestors(order *list, msv_class *cls, const order *path, order *met);

/* A removed mixin counts if it is a step of the path. That can make a cycle, so this order is built from its far end,
 * and meets each class once. */
static void prepend_with_mixins(order *list, msv_class *cls, const order *path, order *met) {
    if (has(met, cls))
        return;
    append(met, cls);
    for (size_t i = 0; i < cls->mixins.count; i++) {
        model_edge mixin = cls->mixins.edges[i];
        if (!mixin.removed || has_step(path, cls, mixin.cls))
            (mixin.cls->object ? prepend_with_ancestors : prepend_with_mixins)(list, mixin.cls, path, met);
    }
    prepend(list, cls);
}

static void prepend_with_ancestors(order *list, msv_class *cls, const order *path, order *met) {
    if (cls->parent)
        prepend_with_ancestors(list, cls->parent, path, met);
    prepend_with_mixins(list, cls, path, met);
}

static unsigned long later_departure(const model_edges *list, unsigned long before, unsigned long latest) {
    for (size_t i = 0; i < list->count; i++)
        if (list->edges[i].left < before && list->edges[i].left > latest)
            latest = list->edges[i].left;
    return latest;
}

/* Of any class, or 0. */
static unsigned long last_departure_before(unsigned long before) {
    unsigned long latest = 0;
    for (size_t i = 0; i < class_count; i++) {
        latest = later_departure(&all_classes[i]->mixins, before, latest);
        latest = later_departure(&all_classes[i]->former_parents, before, latest);
    }
    return latest;
}

/* The order in which a super send goes on after `owner`. If that has left the order of cls, it is the one that the
 * most recently removed mixins and former parents lead to. */
order order_through(msv_class *cls, msv_class *owner) {
    order present = order_of(cls);
    if (has(&present, owner))
        return present;
    for (unsigned long since = -1UL; since; since = last_departure_before(since)) {
        search state = {.goal = instance_side(owner), .since = since};
        if (!reaches_as_parent(&state, instance_side(cls)))
            continue;
        order former = {0}, met = {0};
        prepend_with_ancestors(&former, state.last_parent, &state.path, &met);
        return on_side_of(owner, former);
    }
    return order_of(owner);
}

bool msv_is_kind_of(const void *receiver, const msv_class *cls) {
    order list = order_of(isa_of(receiver));
    return has(&list, cls);
}

/* A class is an instance of msv_class, so a class side's order ends with that. */
size_t msv_list_order(msv_class *cls, msv_class **listed, size_t capacity) {
    order list = order_of(cls);
    if (is_meta(cls))
        append(&list, MSV_CLASS(msv_class));
    require(list.count <= capacity);
    memcpy(listed, list.classes, list.count * sizeof cls);
    return list.count;
}

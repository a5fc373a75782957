/* Resolution: the slow, plain answer to "which method?", which every cache and shortcut must agree with. */
#include "slots.h"

enum { LONG_CLIMB = 16 };

static bool has_real_method(msv_order order, const msv_selector *selector) {
    while (order.next) {
        const msv_method *method = msv_definition(msv_order_next(&order), selector);
        if (method && !(method->flags & MSV_METHOD_DEFAULT) && method != msv_reserved.root_dealloc)
            return true;
    }
    return false;
}

/* A protocol's default gives way to any real method in the rest of the order. */
static msv_method *unless_outranked(msv_method *method, msv_order rest) {
    return method && method->flags & MSV_METHOD_DEFAULT && has_real_method(rest, method->selector) ? NULL : method;
}

msv_method *msv_first_definition(msv_order order, const msv_selector *selector) {
    msv_method *method = NULL;
    while (!method && order.next) {
        method = msv_definition(msv_order_next(&order), selector);
        method = unless_outranked(method, order);
    }
    return method;
}

static inline msv_method *lookup_function(const msv_class *cls, const msv_selector *selector) {
    return selector->reserved ? NULL : msv_outermost_method(cls, msv_reserved.find);
}

static inline msv_method *method_or_lookup_function(const msv_class *cls, const msv_selector *selector) {
    msv_method *method = msv_outermost_method(cls, selector);
    return method ? method : lookup_function(cls, selector);
}

static msv_method *search(msv_order order, const msv_selector *selector, bool asking) {
    while (order.next) {
        const msv_class *cls = msv_order_next(&order);
        msv_method *method = msv_outermost_method(cls, selector);
        method = unless_outranked(method, order);
        if (!method && asking)
            method = lookup_function(cls, selector);
        if (method)
            return method;
    }
    return NULL;
}

msv_method *msv_first_method(msv_class *cls, const msv_selector *selector) {
    return search((msv_order){cls, false}, selector, false);
}

/* A method may outlast its owner's place in the order, if a mixin is removed or a parent changed while it runs. It then
 * goes on as if it had not, through classes whose changes may not reach cls. */
static msv_order order_after(msv_class *cls, msv_class *owner, bool *cacheable) {
    msv_order order = {cls, false};
    if (msv_skip_past(&order, owner))
        return order;
    *cacheable = false;
    order = msv_former_order(cls, owner);
    msv_skip_past(&order, owner);
    return order;
}

/* A method that was saved from a class further on has already done that class's part. */
static msv_order order_after_lender(msv_order order, uint64_t lender) {
    for (msv_order ahead = order; lender && ahead.next;)
        if (msv_order_next(&ahead)->state->serial == lender)
            return ahead;
    return order;
}

/* A final method wins wherever it is in the order. Unloading cannot be refused, and may move a mixin in front of one. */
static msv_method *final_method(msv_class *cls, const msv_selector *selector) {
    for (cls = cls->flags & MSV_CLASS_META ? cls : msv_visible(cls); cls; cls = cls->parent) {
        msv_method *method = cls->state->final_methods ? msv_outermost_method(cls, selector) : NULL;
        if (method && method->flags & MSV_METHOD_FINAL)
            return method;
    }
    return NULL;
}

/* What the wrapper's own class still has to offer. */
static msv_method *beneath_wrapper(const msv_method *wrapper) {
    msv_method *method = msv_wrapped_by(wrapper);
    return method ? method : lookup_function(wrapper->owner, wrapper->selector);
}

/* Gives the method for the selector, or else the first lookup function on the way, which the caller must ask.
 * `after` is the running method of a super send, and `passed` is a lookup function that has been asked; either may be
 * NULL. */
msv_method *msv_resolve(msv_class *cls, const msv_selector *selector, const msv_method *after, const msv_method *passed,
                        bool *cacheable) {
    ((msv_selector *)selector)->looked_up = true;
    *cacheable = true;
    msv_order order = {cls, false};
    if (after)
        order = order_after_lender(order_after(cls, after->owner, cacheable), msv_lender_of(after));

    msv_method *method = NULL;
    if (passed) {
        bool is_behind = after && after->owner == passed->owner;
        if (!is_behind && !msv_skip_past(&order, passed->owner))
            order = order_after(cls, passed->owner, cacheable);
    } else if (!after) {
        method = selector->final_methods ? final_method(cls, selector) : NULL;
    } else if (after->flags & MSV_METHOD_WRAPPER && after->selector == selector) {
        method = beneath_wrapper(after);
    }
    return method ? method : search(order, selector, true);
}

typedef struct {
    msv_class *top;
    size_t steps;
    const msv_method *method;
} climb;

/* Climbs through parents to one that has the answer itself or in a slot. Returns false at the first class where only
 * msv_resolve can tell. */
static bool climb_to_answer(climb *way_up, const msv_selector *selector, const msv_method *after) {
    for (msv_class *cls = way_up->top; cls->parent && !msv_has_mixins(cls) && !(after && cls == after->owner);) {
        way_up->method = after ? NULL : method_or_lookup_function(cls, selector);
        if (way_up->method)
            return !selector->final_methods;
        cls = way_up->top = cls->parent;
        way_up->steps++;
        msv_reading reading = msv_read_slot(cls, selector, after);
        if (reading.version != MSV_VERSION_RETIRED && !reading.filed->asked) {
            way_up->method = reading.method;
            return true;
        }
    }
    return false;
}

/* What msv_resolve gives, but from an ancestor's slot if no class on the way there has a say. A long climb leaves slots
 * at intervals, so that using each class of a long chain, in any order, takes time in proportion to its length. */
const msv_method *msv_resolve_by_ancestors(msv_class *cls, const msv_selector *selector, const msv_method *after,
                                           bool *cacheable) {
    climb way_up = {.top = cls};
    ((msv_selector *)selector)->looked_up = true;
    *cacheable = true;
    if (!climb_to_answer(&way_up, selector, after))
        way_up.method = msv_resolve(way_up.top, selector, after, NULL, cacheable);
    if (!*cacheable) /* the running method's class has left the order, and only cls knows where it stood */
        return msv_resolve(cls, selector, after, NULL, cacheable);

    if (way_up.steps > LONG_CLIMB && !msv_is_lookup_function(way_up.method, selector))
        for (size_t step = 0; step < way_up.steps; step++) {
            cls = cls->parent;
            if (step % LONG_CLIMB == 0)
                msv_fill_slot(cls, selector, after, way_up.method, false);
        }
    return way_up.method;
}

static bool is_first(msv_class *cls, const msv_method *method) {
    if (!method->rank || !(method->flags & MSV_METHOD_FINAL) || msv_first_method(cls, method->selector) == method)
        return true;
    return msv_refuse("the method %s of %s is final, and cannot be overridden or replaced for %s %s",
                      method->selector->name, method->owner->name, msv_describe(cls), cls->name);
}

static bool finals_hold_for(msv_class *cls, const msv_class *ancestor, const msv_selector *selector) {
    const msv_table *methods = &ancestor->state->methods;
    if (selector) {
        EACH_NODE (node, msv_bucket(methods, msv_hash_word((uintptr_t)selector)))
            if (ITEM_OF(node, msv_method)->selector == selector && !is_first(cls, ITEM_OF(node, msv_method)))
                return false;
        return true;
    }
    for (msv_node *node = msv_table_next(methods, NULL); node; node = msv_table_next(methods, node))
        if (!is_first(cls, ITEM_OF(node, msv_method)))
            return false;
    return true;
}

/* Checks a change to cls that has been made but not published: every class must still reach the final methods of its
 * ancestors, since the pass calls those directly. */
bool msv_finals_hold(msv_class *cls, const msv_selector *selector) {
    if (!(selector ? selector->final_methods : msv_final_methods))
        return true;
    EACH_LISTED (each, msv_affected(cls))
        for (const msv_class *ancestor = each; ancestor; ancestor = ancestor->parent)
            if (ancestor->state->final_methods && !finals_hold_for(each, ancestor, selector))
                return false;
    return true;
}

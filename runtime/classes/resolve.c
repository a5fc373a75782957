/* Resolution: the slow, plain answer to "which method?", which every cache and shortcut must agree with. */
#include "classes.h"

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

static msv_method *search(msv_order order, const msv_selector *selector, bool asking) {
    while (order.next) {
        const msv_class *cls = msv_order_next(&order);
        msv_method *method = msv_outermost_method(cls, selector);
        method = unless_outranked(method, order);
        if (!method && asking)
            method = msv_lookup_function(cls, selector);
        if (method)
            return method;
    }
    return NULL;
}

msv_method *msv_first_method(msv_class *cls, const msv_selector *selector) {
    return search(msv_order_of(cls), selector, false);
}

/* A method may outlast its owner's place in the order, if a mixin is removed or a parent changed while it runs. It then
 * goes on as if it had not, through classes whose changes may not reach cls. */
static msv_order order_after(msv_class *cls, msv_class *owner, bool *cacheable) {
    msv_order order = msv_order_of(cls);
    if (msv_skip_past(&order, owner))
        return order;
    *cacheable = false;
    order = msv_former_order(cls, owner);
    msv_skip_past(&order, owner);
    return order;
}

/* A method that was saved from a class further on has already done that class's part. */
static msv_order order_after_lender(msv_order order, uint64_t lender) {
    if (!lender)
        return order;
    msv_order ahead = order;
    while (ahead.next)
        if (msv_order_next(&ahead)->state->serial == lender)
            return ahead;
    return order;
}

/* A final method wins wherever it is in the order. Unloading cannot be refused, and may move a mixin in front of one. */
static msv_method *final_method(msv_class *cls, const msv_selector *selector) {
    if (!(cls->flags & MSV_CLASS_META))
        cls = msv_visible(cls); /* a long chain of prototypes has none */
    for (; cls; cls = cls->parent) {
        msv_method *method = msv_has_finals(cls) ? msv_outermost_method(cls, selector) : NULL;
        if (method && method->flags & MSV_METHOD_FINAL)
            return method;
    }
    return NULL;
}

/* What the wrapper's own class still has to offer. */
static msv_method *beneath_wrapper(const msv_method *wrapper) {
    msv_method *method = msv_wrapped_by(wrapper);
    return method ? method : msv_lookup_function(wrapper->owner, wrapper->selector);
}

/* What answers before the order is searched: a final method, or for a wrapper's super send, what it wraps. */
static msv_method *ahead_of_order(msv_class *cls, const msv_selector *selector, const msv_method *after) {
    if (!after)
        return selector->final_methods ? final_method(cls, selector) : NULL;
    bool is_wrapper = after->flags & MSV_METHOD_WRAPPER && after->selector == selector;
    return is_wrapper ? beneath_wrapper(after) : NULL;
}

/* The rest of the order, once a lookup function has passed. */
static msv_order order_after_asking(msv_class *cls, msv_order order, const msv_method *after, const msv_method *passed,
                                    bool *cacheable) {
    bool is_behind = after && after->owner == passed->owner;
    if (is_behind || msv_skip_past(&order, passed->owner))
        return order;
    return order_after(cls, passed->owner, cacheable);
}

/* Gives the method for the selector, or else the first lookup function on the way, which the caller must ask.
 * `after` is the running method of a super send, and `passed` is a lookup function that has been asked; either may be
 * NULL. */
msv_method *msv_resolve(msv_class *cls, const msv_selector *selector, const msv_method *after, const msv_method *passed,
                        bool *cacheable) {
    ((msv_selector *)selector)->looked_up = true;
    *cacheable = true;
    msv_order order = msv_order_of(cls);
    if (after)
        order = order_after_lender(order_after(cls, after->owner, cacheable), msv_lender_of(after));

    if (passed)
        return search(order_after_asking(cls, order, after, passed, cacheable), selector, true);
    msv_method *method = ahead_of_order(cls, selector, after);
    if (!method && after && selector == msv_reserved.initialise)
        return msv_empty_initialiser(); /* the parent's has run already */
    return method ? method : search(order, selector, true);
}

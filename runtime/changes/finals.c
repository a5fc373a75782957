/* The check that no change overrides a final method. */
#include "changes.h"

static bool is_first(msv_class *cls, const msv_method *method) {
    if (!method->rank || !(method->flags & MSV_METHOD_FINAL) || msv_first_method(cls, method->selector) == method)
        return true;
    return msv_refuse("the method %s of %s is final, and cannot be overridden or replaced for %s %s",
                      method->selector->name, method->owner->name, msv_describe(cls), cls->name);
}

static bool finals_hold_for(msv_class *cls, const msv_class *ancestor, const msv_selector *selector) {
    const msv_table *methods = &ancestor->state->methods;
    if (selector) {
        EACH_NODE (node, msv_bucket(methods, msv_hash_address(selector)))
            if (ITEM_OF(node, msv_method)->selector == selector && !is_first(cls, ITEM_OF(node, msv_method)))
                return false;
        return true;
    }
    for (msv_node *node = msv_table_next(methods, NULL); node; node = msv_table_next(methods, node))
        if (!is_first(cls, ITEM_OF(node, msv_method)))
            return false;
    return true;
}

static bool finals_of_line_hold(msv_class *cls, const msv_class *line, const msv_selector *selector);

/* A mixin has no final methods, but an object that is mixed in brings its class, which may. */
static bool finals_of_mixins_hold(msv_class *cls, const msv_class *user, const msv_selector *selector) {
    EACH_MIXIN (branch, user) {
        bool hold = msv_is_an_instances(branch->to) ? finals_of_line_hold(cls, branch->to, selector)
                                                    : finals_of_mixins_hold(cls, branch->to, selector);
        if (!hold)
            return false;
    }
    return true;
}

static bool finals_of_line_hold(msv_class *cls, const msv_class *line, const msv_selector *selector) {
    for (const msv_class *ancestor = line; ancestor; ancestor = ancestor->parent) {
        if (msv_has_finals(ancestor) && !finals_hold_for(cls, ancestor, selector))
            return false;
        if (msv_objects_are_mixins && !finals_of_mixins_hold(cls, ancestor, selector))
            return false;
    }
    return true;
}

/* Checks a change to cls that has been made but not published: every class must still reach the final methods of its
 * ancestors, since the pass calls those directly. */
bool msv_finals_hold(msv_class *cls, const msv_selector *selector) {
    if (!(selector ? selector->final_methods : msv_final_methods))
        return true;
    EACH_LISTED (each, msv_affected(cls))
        if (!finals_of_line_hold(each, each, selector))
            return false;
    return true;
}

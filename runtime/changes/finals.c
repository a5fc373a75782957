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

/* An object that is mixed in brings its classes. It may leave again, so it must bring no final method that cls does not inherit. */
static bool borrows_no_finals(msv_class *cls, const msv_class *user) {
    EACH_MIXIN (branch, user) {
        bool is_object = msv_is_an_instances(branch->to);
        for (const msv_class *each = branch->to; each; each = is_object ? each->parent : NULL) {
            if (msv_has_finals(each) && !msv_climbs_to(cls, each))
                return msv_refuse("%s has final methods, so %s %s could have them only by inheriting from it",
                                  each->name, msv_describe(cls), cls->name);
            if (!borrows_no_finals(cls, each))
                return false;
        }
    }
    return true;
}

static bool finals_hold_in(msv_class *cls, const msv_selector *selector) {
    for (const msv_class *ancestor = cls; ancestor; ancestor = ancestor->parent) {
        if (msv_has_finals(ancestor) && !finals_hold_for(cls, ancestor, selector))
            return false;
        if (msv_objects_are_mixins && !borrows_no_finals(cls, ancestor))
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
        if (!finals_hold_in(each, selector))
            return false;
    return true;
}

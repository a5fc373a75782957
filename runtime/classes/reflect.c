/* Introspection. A class's parent is read with no lock; whatever involves mixins or methods takes it. */
#include "classes.h"

msv_class *msv_class_of(const void *receiver) { return msv_shown(msv_isa(receiver)); }

static bool is_at_or_below(const msv_class *cls, const msv_class *ancestor) {
    while (cls && cls != ancestor)
        cls = ACQUIRE(cls->parent);
    return cls != NULL;
}

/* For an own class, a class that may be among the receiver's mixins, and one that may have a newer version. */
__attribute__((noinline)) static bool is_kind_of_slowly(const void *receiver, const msv_class *cls) {
    if (msv_newest_version(cls) != cls)
        return msv_is_kind_of(receiver, msv_newest_version(cls));
    msv_class *isa = cls->object ? msv_settled_isa(receiver) : msv_isa(receiver);
    if (cls->object && is_at_or_below(isa, cls))
        return true;
    if (!isa || !RELAXED(cls->mixed_in))
        return false;
    msv_enter();
    msv_order order = msv_order_of(isa);
    bool found = msv_usable(isa) && msv_skip_past(&order, cls);
    msv_leave();
    return found;
}

bool msv_is_kind_of(const void *receiver, const msv_class *cls) {
    if (is_at_or_below(msv_visible(msv_isa(receiver)), cls))
        return true;
    return cls && (cls->flags & (MSV_CLASS_OWN | MSV_CLASS_RELOADABLE) || RELAXED(cls->mixed_in)) &&
           is_kind_of_slowly(receiver, cls);
}

void *msv_cast(const void *receiver, const msv_class *cls) {
    return msv_is_kind_of(receiver, cls) ? (void *)receiver : NULL;
}

const char *msv_class_name(const msv_class *cls) { return cls ? cls->name : NULL; }
msv_class *msv_class_parent(const msv_class *cls) { return cls ? msv_shown(ACQUIRE(cls->parent)) : NULL; }
size_t msv_class_instance_size(const msv_class *cls) { return cls ? cls->instance_size : 0; }
const char *msv_selector_name(const msv_selector *selector) { return selector ? selector->name : NULL; }

msv_class *msv_class_named(const char *name) {
    msv_enter();
    msv_class *cls = name ? msv_find_class(name) : NULL;
    msv_leave();
    return cls;
}

static size_t list_methods(const msv_class *cls, const msv_selector **selectors, size_t capacity) {
    size_t count = 0;
    const msv_table *methods = &cls->state->methods;
    for (msv_node *node = msv_table_next(methods, NULL); node; node = msv_table_next(methods, node)) {
        const msv_method *method = ITEM_OF(node, msv_method);
        if (method != msv_definition(cls, method->selector))
            continue;
        if (count < capacity)
            selectors[count] = method->selector;
        count++;
    }
    return count;
}

size_t msv_list_methods(msv_class *cls, const msv_selector **selectors, size_t capacity) {
    msv_enter();
    size_t count = msv_usable(cls) ? list_methods(cls, selectors, capacity) : 0;
    msv_leave();
    return count;
}

static size_t list_order(msv_class *cls, msv_class **classes, size_t capacity) {
    size_t count = 0;
    for (msv_order order = msv_order_of(cls); order.next;) {
        msv_class *each = msv_order_next(&order);
        if (each->flags & MSV_CLASS_STAND_IN)
            continue;
        if (count < capacity)
            classes[count] = each;
        count++;
    }
    return count;
}

size_t msv_list_order(msv_class *cls, msv_class **classes, size_t capacity) {
    msv_enter();
    size_t count = msv_usable(cls) ? list_order(cls, classes, capacity) : 0;
    msv_leave();
    return count;
}

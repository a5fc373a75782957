/* Introspection. A class's parent is read with no lock; whatever involves mixins or methods takes it. */
#include "classes.h"

msv_class *msv_class_of(const void *receiver) { return msv_shown(msv_isa(receiver)); }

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

/* Finding classes and selectors, for code that was not compiled with them. */
#include "messages.h"

size_t msv_list_classes(msv_class **classes, size_t capacity) {
    size_t count = 0;
    msv_enter();
    msv_start();
    EACH_LISTED (cls, msv_all_classes()) {
        if (msv_find_class(cls->name) != cls)
            continue;
        if (count < capacity)
            classes[count] = cls;
        count++;
    }
    msv_leave();
    return count;
}

static size_t list_selectors(msv_class *cls, const msv_selector **selectors, size_t capacity) {
    bool *is_listed = msv_calloc(msv_key_count(), sizeof *is_listed);
    if (!is_listed)
        return msv_refuse_memory();
    size_t count = 0;
    for (msv_order order = msv_order_of(cls); order.next;) {
        const msv_table *methods = &msv_order_next(&order)->state->methods;
        for (msv_node *node = msv_table_next(methods, NULL); node; node = msv_table_next(methods, node)) {
            const msv_method *method = ITEM_OF(node, msv_method);
            size_t number = method->selector->key / sizeof(msv_entry);
            if (!method->rank || method->selector->reserved || is_listed[number])
                continue;
            is_listed[number] = true;
            if (count < capacity)
                selectors[count] = method->selector;
            count++;
        }
    }
    msv_free(is_listed);
    return count;
}

size_t msv_list_selectors(msv_class *cls, const msv_selector **selectors, size_t capacity) {
    msv_enter();
    size_t count = msv_usable(cls) ? list_selectors(cls, selectors, capacity) : 0;
    msv_leave();
    return count;
}

/* They are taken in the order of their keys, since the table may be rearranged between two calls. */
static const msv_selector *next_named(const char *name, const msv_selector *previous) {
    const msv_selector *next = NULL;
    msv_enter();
    for (const msv_selector *each = msv_next_named(name, NULL); each; each = msv_next_named(name, each))
        if (!each->reserved && (!previous || each->key > previous->key) && (!next || each->key < next->key))
            next = each;
    msv_leave();
    return next;
}

const msv_selector *msv_find_selector(const void *receiver, const char *name) {
    if (!name) {
        msv_report("msv_find_selector needs a name");
        return NULL;
    }
    const msv_selector *found = NULL;
    for (const msv_selector *each = next_named(name, NULL); each; each = next_named(name, each)) {
        if (!msv_responds(receiver, each))
            continue;
        if (found) {
            msv_report("the receiver responds to %s both as (%s) and as (%s)", name, found->spelling, each->spelling);
            return NULL;
        }
        found = each;
    }
    return found;
}

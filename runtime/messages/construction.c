/* Constructions: which classes were initialised, and so may be torn down after a failure.
 * An MSV_INIT_METHOD records its own success. A function or handler cannot, so its record has MSV_METHOD_NOTED, and its calls come
 * through the stub that takes messages. */
#include "../objects/objects.h"
#include "messages.h"

static msv_code noting_stub(const msv_selector *selector) {
    const msv_plan *plan = msv_make_plan(selector);
    return plan ? msv_entry_points_for(plan).body : NULL;
}

__attribute__((constructor(101))) static void offer_noting_stub(void) { msv_noting_stub = noting_stub; }

/* With no memory the class goes unrecorded, which at worst skips its dealloc. */
void msv_note_deep_success(msv_construction *progress, const msv_class *cls) {
    size_t count = progress->count - MSV_SHALLOW_SUCCESSES, size = sizeof(msv_class *);
    const msv_class **deep = msv_enlarge(count ? progress->deep : NULL, count * size, (count + 1) * size);
    if (!deep)
        return;
    deep[count] = cls;
    progress->deep = deep;
    progress->count++;
}

static bool has_succeeded(const msv_construction *progress, const msv_class *cls) {
    for (size_t i = 0; i < progress->count; i++)
        if (cls == (i < MSV_SHALLOW_SUCCESSES ? progress->shallow[i] : progress->deep[i - MSV_SHALLOW_SUCCESSES]))
            return true;
    return false;
}

static bool has_initialiser(const msv_class *cls) {
    const msv_table *methods = &cls->state->methods;
    for (msv_node *node = msv_table_next(methods, NULL); node; node = msv_table_next(methods, node)) {
        const msv_method *method = ITEM_OF(node, msv_method);
        if (method->rank && !(method->flags & MSV_METHOD_WRAPPER) && method->selector->declared_as & MSV_AS_INITIALISER)
            return true;
    }
    return false;
}

/* A class with no initialiser counts as initialised if all that it inherits from do. */
static bool was_initialised(msv_class *cls, const msv_construction *progress) {
    if (has_succeeded(progress, cls))
        return true;
    msv_enter();
    bool was = true;
    for (msv_order order = msv_order_of(cls); was && order.next;) {
        const msv_class *each = msv_order_next(&order);
        was = has_succeeded(progress, each) || !has_initialiser(each);
    }
    msv_leave();
    return was;
}

void msv_end_construction_slowly(msv_construction *progress) {
    msv_abandon_partly(progress->object, progress->count ? &(msv_class_filter){was_initialised, progress} : NULL);
    if (progress->count > MSV_SHALLOW_SUCCESSES)
        msv_free(progress->deep);
}

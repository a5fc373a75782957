/* A quicker way to msv_resolve's answer, through what the class's ancestors have cached. */
#include "dispatch.h"

enum { LONG_CLIMB = 16 };

static inline msv_method *method_or_lookup_function(const msv_class *cls, const msv_selector *selector) {
    msv_method *method = msv_outermost_method(cls, selector);
    return method ? method : msv_lookup_function(cls, selector);
}

/* Whether whatever the class itself does not answer is answered as its parent would. */
static inline bool goes_on_to_parent(const msv_class *cls, const msv_method *after) {
    return cls->parent && !msv_has_mixins(cls) && !(after && cls == after->owner);
}

typedef struct {
    msv_class *top;
    size_t steps;
    const msv_method *method;
} climb;

/* Climbs through parents to one that has the answer itself or in a slot. Returns false at the first class where only
 * msv_resolve can tell. */
static bool climb_to_answer(climb *way_up, const msv_selector *selector, const msv_method *after) {
    msv_class *cls = way_up->top;
    while (goes_on_to_parent(cls, after)) {
        way_up->method = after ? NULL : method_or_lookup_function(cls, selector);
        if (way_up->method)
            return !selector->final_methods;
        cls = cls->parent;
        way_up->top = cls;
        way_up->steps++;
        msv_reading reading = msv_read_slot(cls, selector, after);
        if (reading.version != MSV_VERSION_RETIRED && !reading.slot->asked) {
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
    if (msv_is_initialising(cls)) {
        const msv_method *method = msv_resolve(cls, selector, after, NULL, cacheable);
        *cacheable = false;
        return method;
    }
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

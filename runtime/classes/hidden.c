/* Hidden classes: the own class of an object, and the metaclass, which is the own class of a class.
 * - A metaclass's parent is the metaclass of its class's parent, and likewise for mixins. An instance's own class has no
 *   metaclass: as a parent it passes on that of the instance's class, and as a mixin none.
 * - Few created classes need one, so they start with a shared placeholder for an isa. Nothing is ever cached in that, so
 *   the first send to the class misses, and makes the metaclass.
 * - If a class has a metaclass, so do its parent and its mixins. One that has mixins has a metaclass. */
#include "classes.h"

msv_hidden_class msv_placeholder_metaclass = {.cls = {.base = MSV_HEADER(MSV_CLASS(msv_class), MSV_COUNT_IMMORTAL),
                                                      .entries = msv_no_entries,
                                                      .fast = msv_no_fast_methods,
                                                      .state = &msv_placeholder_metaclass.state,
                                                      .object = &msv_placeholder_metaclass,
                                                      .parent = MSV_CLASS(msv_class),
                                                      .name = "msv_class",
                                                      .instance_size = sizeof(msv_class),
                                                      .flags = MSV_CLASS_PRIVATE | MSV_CLASS_OWN | MSV_CLASS_META},
                                              .state = {.visible = MSV_CLASS(msv_class)}};

msv_class *msv_new_hidden_class(void *object, msv_class *parent, const char *name) {
    msv_hidden_class *hidden = msv_zeroed(sizeof *hidden);
    if (!hidden)
        return NULL;
    msv_class *cls = &hidden->cls;
    cls->base.isa = MSV_CLASS(msv_class);
    cls->base.count = MSV_COUNT_IMMORTAL;
    cls->entries = msv_no_entries;
    cls->fast = msv_no_fast_methods;
    cls->state = &hidden->state;
    cls->object = object;
    cls->parent = parent;
    cls->name = name;
    cls->instance_size = parent->instance_size;
    cls->instance_alignment = parent->instance_alignment;
    cls->flags = MSV_CLASS_PRIVATE | MSV_CLASS_OWN | (parent->flags & MSV_CLASS_META);
    cls->progress = MSV_SETTLED; /* as its parent is, unless that is a class of classes */
    cls->trailing_bytes = RELAXED(parent->trailing_bytes);
    hidden->state.visible = msv_visible(parent);
    hidden->state.layout = msv_share_layout(parent->state->layout);
    hidden->state.serial = msv_next_serial();
    msv_link_edge(&hidden->state.to_parent, cls, parent);
    return cls;
}

bool msv_add_metaclass(msv_class *cls) {
    msv_class *parent = cls->parent ? msv_visible(cls->parent)->base.isa : MSV_CLASS(msv_class);
    msv_class *metaclass = msv_new_hidden_class(cls, parent, cls->name);
    if (metaclass)
        PUBLISH(cls->base.isa, metaclass);
    return metaclass != NULL;
}

bool msv_make_metaclass(msv_class *cls) {
    msv_class *highest = NULL;
    for (; msv_lacks_metaclass(cls); cls = msv_visible(cls->parent)) {
        cls->state->next_descendant = highest;
        highest = cls;
    }
    for (msv_class *each = highest; each; each = each->state->next_descendant)
        if (!msv_add_metaclass(each))
            return false;
    return true;
}

msv_class *msv_nearest_metaclass(msv_class *cls) {
    msv_make_metaclass(cls);
    while (msv_lacks_metaclass(cls))
        cls = msv_visible(cls->parent);
    return cls->base.isa;
}

msv_class *msv_settled_isa(const void *receiver) {
    msv_class *isa = msv_isa(receiver);
    if (LIKELY(isa != &msv_placeholder_metaclass.cls))
        return isa;
    msv_enter();
    isa = msv_nearest_metaclass((msv_class *)receiver);
    msv_leave();
    return isa;
}

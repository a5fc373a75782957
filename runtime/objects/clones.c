/* Prototypes. A clone's class is its prototype's own class, so clones share slots until one gets methods itself.
 * A clone holds one reference to its prototype, which keeps that class alive. */
#include "objects.h"

/* Once one clone has died, the slots have the whole chain. */
const msv_method *msv_next_dealloc(msv_class *cls, const msv_method *after) {
    msv_reading reading = msv_read_slot(cls, msv_reserved.dealloc, after);
    bool cacheable;
    if (reading.version == MSV_VERSION_RETIRED)
        reading.method = msv_resolve_by_ancestors(cls, msv_reserved.dealloc, after, &cacheable);
    return reading.method == msv_reserved.root_dealloc ? NULL : reading.method;
}

/* A bytewise copy of what a dealloc releases would be released twice. Any dealloc may reach any of the object's bytes,
 * through a cast or a send. */
static bool may_clone(msv_class *cls) {
    if (cls->flags & MSV_CLASS_META)
        return msv_refuse("cannot clone the class %s", cls->name);
    if (cls->instance_size == sizeof(msv_object) && !RELAXED(cls->trailing_bytes) && !msv_private_depth(cls))
        return true;
    for (const msv_method *dealloc = msv_next_dealloc(cls, NULL); dealloc; dealloc = msv_next_dealloc(cls, dealloc))
        if (!msv_outermost_method(dealloc->owner, msv_reserved.cloned))
            return msv_refuse("cannot clone an instance of %s: %s %s has a dealloc method but no msv_cloned", cls->name,
                              msv_describe(dealloc->owner), dealloc->owner->name);
    return true;
}

void *msv_clone(void *prototype) {
    msv_class *cls = msv_own_class(prototype);
    if (!cls)
        return NULL;
    const msv_field_hooks *owned = NULL;
    if (msv_fast_method(cls, msv_fast_entry_dealloc) != msv_reserved.root_dealloc) {
        msv_enter();
        bool allowed = may_clone(cls);
        owned = msv_owned_fields;
        msv_leave();
        if (!allowed)
            return NULL;
    }

    msv_object *clone = msv_make(cls, msv_size_of(prototype), prototype);
    if (!clone)
        return NULL;
    if (owned && !owned->copy(clone)) {
        msv_abandon(clone);
        return NULL;
    }
    msv_run_cloned(clone);
    return clone;
}

__attribute__((noinline)) static void *prototype_of_another_class(const msv_class *own) {
    msv_enter();
    const msv_branch *branch = msv_prototype_branch(own);
    void *prototype = branch ? branch->to->object : NULL;
    msv_leave();
    return prototype;
}

void *msv_prototype(const void *object) {
    const msv_class *cls = msv_isa(object);
    if (!cls || cls->flags & MSV_CLASS_META)
        return NULL;
    if (cls->object != object)
        return cls->object;
    void *prototype = ACQUIRE(cls->parent)->object;
    return prototype || !ACQUIRE(msv_objects_are_mixins) ? prototype : prototype_of_another_class(cls);
}

/* Prototypes. A clone's class is its prototype's own class, so clones share slots until one gets methods itself.
 * A clone holds one reference to its prototype, which keeps that class alive. */
#include "objects.h"

/* A bytewise copy of what a dealloc releases would be released twice. Any dealloc may reach any of the object's bytes,
 * through a cast or a send. */
static bool may_clone(msv_class *cls) {
    if (cls->flags & MSV_CLASS_META)
        return msv_refuse("cannot clone the class %s", cls->name);
    if (cls->instance_size == sizeof(msv_object) && !RELAXED(cls->trailing_bytes) && !msv_private_depth(cls))
        return true;
    for (const msv_method *dealloc = NULL;;) {
        bool cacheable;
        dealloc = msv_resolve_by_ancestors(cls, msv_reserved.dealloc, dealloc, &cacheable);
        if (!dealloc || dealloc == msv_reserved.root_dealloc)
            return true;
        if (!msv_outermost_method(dealloc->owner, msv_reserved.cloned))
            return msv_refuse("cannot clone an instance of %s: %s %s has a dealloc method but no msv_cloned", cls->name,
                              msv_describe(dealloc->owner), dealloc->owner->name);
    }
}

void *msv_clone(void *prototype) {
    msv_class *cls = msv_own_class(prototype);
    if (!cls)
        return NULL;
    if (msv_fast_method(cls, msv_fast_entry_dealloc) != msv_reserved.root_dealloc) {
        msv_enter();
        bool allowed = may_clone(cls);
        msv_leave();
        if (!allowed)
            return NULL;
    }

    msv_object *clone = msv_make(cls, msv_size_of(prototype), prototype);
    if (clone)
        msv_run_cloned(clone);
    return clone;
}

void *msv_prototype(const void *object) {
    const msv_class *cls = msv_isa(object);
    if (!cls || cls->flags & MSV_CLASS_META)
        return NULL;
    return cls->object == object ? ACQUIRE(cls->parent)->object : cls->object;
}

/* An object's own methods live in a hidden class between it and its class, which is published once. That class's `object`
 * points back at it. A class's own class is its metaclass. */
#include "objects.h"

bool msv_static_objects_known;

static msv_class *metaclass_of(msv_class *cls) {
    if (cls->object || cls == MSV_CLASS(msv_class)) {
        msv_refuse("the class of %s %s cannot have methods of its own", msv_describe(cls), cls->name);
        return NULL;
    }
    bool made = msv_usable(cls) && (msv_make_metaclass(cls) || msv_refuse_memory());
    return made ? cls->base.isa : NULL;
}

static msv_class *make_own_class(msv_object *object) {
    msv_class *cls = object->isa;
    if (cls->object == object)
        return cls; /* another thread came first */
    if (cls->flags & MSV_CLASS_META)
        return metaclass_of((msv_class *)object);
    if (!msv_usable(cls) || !(cls->progress & MSV_SETTLED || msv_settle(cls, NULL)))
        return NULL;
    msv_class *own = msv_new_hidden_class(object, cls, cls->name);
    if (!own) {
        msv_refuse_memory();
        return NULL;
    }
    msv_static_objects_known |= !msv_is_from_malloc(object);
    if (msv_note_use(object))
        own->flags |= MSV_CLASS_WATCHED;
    if (cls->flags & MSV_CLASS_WATCHED)
        msv_count_clone(cls, -1); /* its own class stands for it now */
    PUBLISH(object->isa, own);
    if (!msv_is_immortal(object))
        msv_let_go(cls); /* never the last hold: the own class has one now */
    return own;
}

msv_class *msv_own_class(void *object) {
    if (!MSV_IS_POINTER(object)) {
        msv_report("%s cannot have methods of its own", object ? "a tagged value" : "NULL");
        return NULL;
    }
    msv_class *cls = msv_isa(object);
    if (cls->object == object)
        return cls;
    msv_enter();
    cls = make_own_class(object);
    msv_leave();
    return cls;
}

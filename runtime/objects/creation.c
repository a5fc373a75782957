/* Making a class at run time. Its parent may be an object's own class, and it then holds that object until disposal.c takes it away. */
#include "objects.h"

msv_class *msv_class_create(const char *name, msv_class *parent, size_t instance_size) {
    parent = parent ? parent : MSV_CLASS(msv_object);
    instance_size = instance_size ? instance_size : parent->instance_size;
    if (!name) {
        msv_report("a class needs a name");
        return NULL;
    }
    msv_enter();
    bool allowed = msv_usable(parent) && msv_may_inherit(parent, name, instance_size, false);
    msv_class *cls = allowed ? msv_create_class(name, parent, instance_size, 0) : NULL;
    if (cls && parent->object)
        msv_retain(parent->object);
    msv_leave();
    return cls;
}

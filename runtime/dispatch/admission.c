/* What a send that has missed sees to before it looks for its method, in a process with class initialisers or private fields. */
#include "dispatch.h"

void msv_admit(const void *receiver) {
    msv_class *isa = msv_isa(receiver);
    if (!isa)
        return;
    bool is_class = isa->flags & MSV_CLASS_META;
    msv_class *cls = is_class ? (msv_class *)receiver : isa;
    if (!msv_usable(cls))
        return;
    if (msv_has_class_hooks)
        msv_initialise_class(cls);
    /* The loader finds static objects, but not one with such a header on the stack or in read-only data. */
    if (is_class || !MSV_IS_POINTER(receiver) || msv_has_preamble(receiver))
        return;
    if (msv_settle(cls, NULL) && msv_private_depth(cls))
        msv_fatal("%s has private fields, so it cannot have a static instance", cls->name);
}

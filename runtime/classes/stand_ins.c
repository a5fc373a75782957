/* Stand-ins: how the instances of a library's class outlive that version of the library.
 * Their isa is never the class itself, but a created subclass of it that adds nothing, and that users never see. Its holds count
 * them, and giving it the next version's class as its parent moves them all at once. Each version whose code may still make
 * instances holds it too. */
#include "classes.h"

msv_class *msv_stand_in_for(msv_class *cls) {
    msv_reloadable *reloadable = msv_named(cls)->reloadable;
    if (reloadable->stand_in)
        return reloadable->stand_in;
    msv_class *stand_in = msv_create_class(cls->name, cls, cls->instance_size, MSV_CLASS_STAND_IN | MSV_CLASS_PRIVATE);
    PUBLISH(reloadable->stand_in, stand_in);
    return stand_in;
}

/* With no memory for a stand-in, the instance cannot be counted, so its library stays. */
__attribute__((noinline)) static msv_class *first_stand_in(msv_class *cls) {
    msv_enter();
    msv_class *stand_in = msv_stand_in_for(cls);
    msv_named(cls)->reloadable->image->pinned |= !stand_in;
    msv_leave();
    return stand_in ? stand_in : cls;
}

/* The mark follows the hold. Whoever has cleared the mark therefore sees the hold, unless the instance has gone already. */
msv_class *msv_hold_stand_in(msv_class *cls) {
    const msv_reloadable *reloadable = msv_named(cls)->reloadable;
    msv_class *isa = ACQUIRE(reloadable->stand_in);
    if (UNLIKELY(!isa))
        isa = first_stand_in(cls);
    msv_hold_class(isa);
    if (ACQUIRE(isa->parent) == cls)
        msv_mark_in_use(reloadable->image);
    return isa;
}

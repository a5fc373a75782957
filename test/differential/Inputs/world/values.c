/* The counted class that generated code keeps in automatic locals, existentials and fields. */
#include "values.h"
#include "state.h"

static word identity_of(const Mortal *mortal) { return mortal ? mortal->identity : 0; }

MSV_DEFINE_CLASS(Mortal, msv_object);
MSV_METHOD(Mortal, word, reading, word x) { return mix(self->level, x); }
MSV_METHOD(Mortal, void, adjust, bulk by) { self->level += from_bulk(by); }
MSV_METHOD(Mortal, Mortal *, held) { return self->held; }
MSV_METHOD(Mortal, void, set_held, Mortal *other) { MSV_ASSIGN(self->held, other); }
MSV_METHOD(Mortal, void, dealloc) {
    note(self->identity);
    self->identity = 0;
    msv_release(self->held);
}
MSV_CONFORM_CLASS(Mortal, Gauge);

MSV_FUNCTION(Mortal, word, exaggerated, word x) { return 3 * MSV_SUPER(reading, x); }
MSV_OBSERVER(Mortal, holding, held, set_held) { note(mix(identity_of(old_value), identity_of(new_value))); }

Mortal *new_mortal(void) {
    Mortal *mortal = msv_new(MSV_CLASS(Mortal));
    mortal->identity = ++world.mortals;
    if (!below(4))
        msv_wrap(msv_own_class(mortal), MSV_SELECTOR_OF(reading), MSV_IMPLEMENTATION(reading, exaggerated));
    for (word context = 1; world.current.has.observers && below(2); context++)
        MSV_OBSERVE(mortal, holding, (void *)context);
    return mortal;
}

word size_in(const msv_type *type) { return type->size; }

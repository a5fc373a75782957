#include "operations.h"

MSV_DEFINE_CLASS(Cell, msv_object);
MSV_DEFINE_CLASS(Heir, Cell);
MSV_DEFINE_CLASS(Mixed, Cell);
MSV_DEFINE_CLASS(Asker, Cell);
MSV_DEFINE_CLASS(Mortal, Cell);
MSV_DEFINE_CLASS(Changing, Cell);
MSV_DEFINE_CLASS(Mixin, msv_object);
MSV_DEFINE_CLASS(Small, msv_object);
MSV_DEFINE_CLASS(Proxy, msv_object);
MSV_MIXINS(Mixed, Mixin);

MSV_METHOD(Cell, long, next, long number) { return number + 1; }
MSV_METHOD(Cell, long, quick, long number) { return number + 1; }
MSV_METHOD(Cell, long, value) { return self->value; }
MSV_METHOD(Cell, void, set_value, long value) { self->value = value; }
MSV_CLASS_METHOD(Cell, long, next, long number) { return number + 1; }
MSV_METHOD(Heir, long, next, long number) { return MSV_SUPER(next, number); }
MSV_METHOD(Mixin, long, next, long number) { return number + 1; }
MSV_METHOD(Small, long, next, long number) { return number + 1; }
MSV_METHOD(Mortal, void, dealloc) { escape(self); }
MSV_METHOD(Proxy, void *, msv_forward, const msv_selector *selector) { return selector ? self->target : NULL; }
MSV_METHOD(Asker, msv_answer, msv_find, const msv_selector *selector) {
    return (msv_answer){next_function(0), selector != MSV_SELECTOR_OF(other)};
}

MSV_FUNCTION(msv_object, long, add_one, long number) { return number + 1; }
MSV_FUNCTION(msv_object, long, one_more, long number) { return 1 + number; }
MSV_FUNCTION(msv_object, long, pass_on, long number) { return MSV_SUPER(next, number); }
MSV_OBSERVER(Cell, note, value, set_value) { *(long *)MSV_CONTEXT = new_value; }

msv_implementation next_function(long which) {
    return which % 2 ? MSV_IMPLEMENTATION(next, one_more) : MSV_IMPLEMENTATION(next, add_one);
}
msv_implementation next_wrapper(void) { return MSV_IMPLEMENTATION(next, pass_on); }
msv_token observe(Cell *cell, long *place) { return MSV_OBSERVE(cell, note, place); }

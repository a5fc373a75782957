#include "../sim.h"

DEFINE_CLASS(Force, Root);

METHOD(Force, double, get_strength) { return self->strength; }
METHOD(Force, void, set_strength, double strength) { self->strength = strength; }

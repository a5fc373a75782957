#include "../synth.h"

DEFINE_CLASS(Knob, Unit);

METHOD(Knob, double, sample) { return self->value; }

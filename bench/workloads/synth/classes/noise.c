#include "../synth.h"

DEFINE_CLASS(Noise, Unit);

METHOD(Noise, double, sample) { return (double)next_random(&self->state) / 0x1p31 - 0.5; }

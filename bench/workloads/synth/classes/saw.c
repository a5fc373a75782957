#include "../synth.h"

DEFINE_CLASS(Saw, Unit);

METHOD(Saw, double, sample) {
    self->phase += self->step;
    if (self->phase >= 1)
        self->phase -= 1;
    return self->phase;
}

METHOD(Saw, void, trigger, double pitch) { self->step = pitch * self->ratio; }

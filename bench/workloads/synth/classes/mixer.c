#include "../synth.h"

DEFINE_CLASS(Mixer, Unit);

METHOD(Mixer, void, connect, Unit *input) {
    require(self->count < MOST_INPUTS, "a mixer has too many inputs");
    self->inputs[self->count++] = input;
}

METHOD(Mixer, double, sample) {
    double sum = 0;
    for (int i = 0; i < self->count; i++)
        if (!SEND(self->inputs[i], is_silent))
            sum += SEND(self->inputs[i], sample);
    return sum;
}

METHOD(Mixer, void, trigger, double pitch) {
    for (int i = 0; i < self->count; i++)
        SEND(self->inputs[i], trigger, pitch);
}

#include "../synth.h"

DEFINE_CLASS(Echo, Effect);

METHOD(Echo, bool, is_silent) { return false; }

METHOD(Echo, double, process, double input) {
    double output = input + self->past[self->place] * SEND(((Effect *)self)->control, sample);
    self->past[self->place] = output;
    self->place = (self->place + 1) % ECHO_LENGTH;
    return output;
}

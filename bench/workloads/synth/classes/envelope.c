#include "../synth.h"

DEFINE_CLASS(Envelope, Effect);

METHOD(Envelope, bool, is_silent) { return self->level < 0.01; }

METHOD(Envelope, double, process, double input) {
    self->level *= SEND(((Effect *)self)->control, sample);
    return input * self->level;
}

METHOD(Envelope, void, trigger, double pitch) {
    self->level = 1;
    SUPER(Effect, trigger, pitch);
}

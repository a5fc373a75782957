#include "../synth.h"

DEFINE_CLASS(Effect, Unit);

METHOD(Effect, double, sample) { return SEND(self, process, SEND(self->input, sample)); }
METHOD(Effect, bool, is_silent) { return SEND(self->input, is_silent); }

METHOD(Effect, void, trigger, double pitch) {
    SEND(self->input, trigger, pitch);
    SEND(self->control, trigger, pitch);
}

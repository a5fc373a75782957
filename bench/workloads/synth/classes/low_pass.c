#include "../synth.h"

DEFINE_CLASS(LowPass, Effect);

METHOD(LowPass, double, process, double input) {
    self->held += (input - self->held) * SEND(((Effect *)self)->control, sample);
    return self->held;
}

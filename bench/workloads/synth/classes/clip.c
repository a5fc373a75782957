#include "../synth.h"

DEFINE_CLASS(Clip, Effect);

METHOD(Clip, double, process, double input) {
    double limit = SEND(((Effect *)self)->control, sample);
    if (input > limit)
        return limit;
    return input < -limit ? -limit : input;
}

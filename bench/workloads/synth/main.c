/* Twelve voices of three patches play random notes through an echo. A step is one sample. */
#include "synth.h"

enum { VOICES = 12, SAMPLES_IN_A_NOTE = 400 };

static Unit *voices[VOICES], *output;
static uint64_t seed = 1;

static Unit *knob(double value) {
    Knob *made = NEW(Knob);
    made->value = value;
    return (Unit *)made;
}

static Unit *saw(double ratio) {
    Saw *made = NEW(Saw);
    made->ratio = ratio;
    return (Unit *)made;
}

static Unit *wired(Effect *effect, Unit *input, Unit *control) {
    effect->input = input;
    effect->control = control;
    return (Unit *)effect;
}

static Unit *pad(void) {
    Mixer *pair = NEW(Mixer);
    SEND(pair, connect, saw(1));
    SEND(pair, connect, saw(1.01));
    return wired((Effect *)NEW(LowPass), (Unit *)pair, saw(0.02));
}

static Unit *lead(void) { return wired((Effect *)NEW(Clip), saw(2), knob(0.6)); }
static Unit *drum(void) { return wired((Effect *)NEW(LowPass), (Unit *)NEW(Noise), knob(0.3)); }

void workload_set_up(void) {
    Unit *(*const patches[])(void) = {pad, lead, drum};
    Mixer *desk = NEW(Mixer);
    for (int i = 0; i < VOICES; i++) {
        voices[i] = wired((Effect *)NEW(Envelope), patches[i % 3](), knob(0.999));
        SEND(desk, connect, voices[i]);
    }
    output = wired((Effect *)NEW(Clip), wired((Effect *)NEW(Echo), (Unit *)desk, knob(0.4)), knob(4));
}

uint64_t workload_run(long steps) {
    uint64_t checksum = 0;
    for (long step = 0; step < steps; step++) {
        if (step % SAMPLES_IN_A_NOTE == 0) {
            Unit *voice = voices[next_random(&seed) % VOICES];
            SEND(voice, trigger, 0.004 + (double)(next_random(&seed) % 24) / 2000);
        }
        checksum = fold(checksum, (uint64_t)(long)(SEND(output, sample) * 8000));
    }
    return checksum;
}

/* A modular synthesiser: a graph of units, each of which pulls one sample at a time from its inputs. */
#pragma once
#include "../../layer/objects.h"

FORWARD(Unit);

SELECTOR(double, sample);
SELECTOR(void, trigger, double);
SELECTOR(bool, is_silent);
SELECTOR(void, connect, Unit *);
SELECTOR(double, process, double);

CLASS(Unit, Root)
    ABSTRACT(sample);
METHODS(Unit, trigger, is_silent)

CLASS(Knob, Unit)
    double value;
METHODS(Knob, sample)

CLASS(Saw, Unit)
    double phase, step, ratio;
METHODS(Saw, sample, trigger)

CLASS(Noise, Unit)
    uint64_t state;
METHODS(Noise, sample)

/* An effect changes one input, by an amount that another unit controls. */
CLASS(Effect, Unit)
    Unit *input, *control;
    ABSTRACT(process);
METHODS(Effect, sample, trigger, is_silent)

CLASS(LowPass, Effect)
    double held;
METHODS(LowPass, process)

CLASS(Clip, Effect)
METHODS(Clip, process)

CLASS(Envelope, Effect)
    double level;
METHODS(Envelope, process, trigger, is_silent)

enum { ECHO_LENGTH = 1500, MOST_INPUTS = 16 };

CLASS(Echo, Effect)
    double past[ECHO_LENGTH];
    int place;
METHODS(Echo, process, is_silent)

CLASS(Mixer, Unit)
    Unit *inputs[MOST_INPUTS];
    int count;
METHODS(Mixer, sample, trigger, connect)

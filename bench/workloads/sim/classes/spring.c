#include "../sim.h"

DEFINE_CLASS(Spring, Force);

/* Pulls toward the origin. */
METHOD(Spring, void, act_on, Particle *particle, double dt) {
    double pull = -SEND(self, get_strength) * dt;
    SEND(particle, push, pull * SEND(particle, get_x), pull * SEND(particle, get_y));
}

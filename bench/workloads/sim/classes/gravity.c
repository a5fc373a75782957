#include "../sim.h"

DEFINE_CLASS(Gravity, Force);

METHOD(Gravity, void, act_on, Particle *particle, double dt) {
    SEND(particle, set_vy, SEND(particle, get_vy) - SEND(self, get_strength) * dt);
}

#include "../sim.h"

DEFINE_CLASS(SoftParticle, Particle);

METHOD(SoftParticle, double, get_restitution) { return 0.9; }

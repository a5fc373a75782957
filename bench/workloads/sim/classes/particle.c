#include "../sim.h"

DEFINE_CLASS(Particle, Root);

METHOD(Particle, double, get_x) { return self->x; }
METHOD(Particle, double, get_y) { return self->y; }
METHOD(Particle, double, get_vx) { return self->vx; }
METHOD(Particle, double, get_vy) { return self->vy; }
METHOD(Particle, double, get_inverse_mass) { return self->inverse_mass; }
METHOD(Particle, void, set_x, double x) { self->x = x; }
METHOD(Particle, void, set_y, double y) { self->y = y; }
METHOD(Particle, void, set_vx, double vx) { self->vx = vx; }
METHOD(Particle, void, set_vy, double vy) { self->vy = vy; }
METHOD(Particle, void, set_inverse_mass, double inverse_mass) { self->inverse_mass = inverse_mass; }
METHOD(Particle, double, get_restitution) { return 1; }

METHOD(Particle, void, push, double impulse_x, double impulse_y) {
    double inverse_mass = SEND(self, get_inverse_mass);
    SEND(self, set_vx, SEND(self, get_vx) + impulse_x * inverse_mass);
    SEND(self, set_vy, SEND(self, get_vy) + impulse_y * inverse_mass);
}

METHOD(Particle, void, advance, double dt) {
    SEND(self, set_x, SEND(self, get_x) + SEND(self, get_vx) * dt);
    SEND(self, set_y, SEND(self, get_y) + SEND(self, get_vy) * dt);
    if (SEND(self, get_y) < 0) {
        SEND(self, set_y, -SEND(self, get_y));
        SEND(self, set_vy, -SEND(self, get_vy) * SEND(self, get_restitution));
    }
}

#include "../richards.h"

DEFINE_CLASS(IdleTask, Task);

METHOD(IdleTask, Task *, work_on, Packet *packet) {
    (void)packet;
    Scheduler *scheduler = SEND(self, get_scheduler);
    if (--self->countdown == 0)
        return SEND(scheduler, hold_current);
    bool odd = self->shift_register & 1;
    self->shift_register = (self->shift_register >> 1) ^ (odd ? 0xd008 : 0);
    return SEND(scheduler, release_task, odd ? DEVICE_B : DEVICE_A);
}

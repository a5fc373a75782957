#include "../richards.h"

DEFINE_CLASS(DeviceTask, Task);

/* Keeps a packet until the idle task releases the device, then sends it back. */
METHOD(DeviceTask, Task *, work_on, Packet *packet) {
    Scheduler *scheduler = SEND(self, get_scheduler);
    if (packet) {
        self->pending = packet;
        return SEND(scheduler, hold_current);
    }
    Packet *finished = self->pending;
    if (!finished)
        return SEND(scheduler, suspend_current);
    self->pending = NULL;
    return SEND(scheduler, send_packet, finished);
}

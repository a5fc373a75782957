#include "../richards.h"

DEFINE_CLASS(HandlerTask, Task);

/* Passes a work packet's letters to the device one at a time, then returns the packet to the worker. */
METHOD(HandlerTask, Task *, work_on, Packet *packet) {
    Scheduler *scheduler = SEND(self, get_scheduler);
    if (packet && SEND(packet, get_kind) == WORK_PACKET)
        self->work_queue = SEND(packet, append_to, self->work_queue);
    else if (packet)
        self->device_queue = SEND(packet, append_to, self->device_queue);

    Packet *work = self->work_queue;
    if (!work)
        return SEND(scheduler, suspend_current);
    int position = SEND(work, get_datum);
    if (position == PACKET_DATA_SIZE) {
        self->work_queue = SEND(work, get_link);
        return SEND(scheduler, send_packet, work);
    }
    Packet *carrier = self->device_queue;
    if (!carrier)
        return SEND(scheduler, suspend_current);
    self->device_queue = SEND(carrier, get_link);
    SEND(carrier, set_datum, SEND(work, data_at, position));
    SEND(work, set_datum, position + 1);
    return SEND(scheduler, send_packet, carrier);
}

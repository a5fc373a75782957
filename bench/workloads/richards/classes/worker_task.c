#include "../richards.h"

DEFINE_CLASS(WorkerTask, Task);

METHOD(WorkerTask, Task *, work_on, Packet *packet) {
    Scheduler *scheduler = SEND(self, get_scheduler);
    if (!packet)
        return SEND(scheduler, suspend_current);
    self->destination = self->destination == HANDLER_A ? HANDLER_B : HANDLER_A;
    SEND(packet, set_address, self->destination);
    SEND(packet, set_datum, 0);
    for (int i = 0; i < PACKET_DATA_SIZE; i++) {
        SEND(packet, set_data_at, i, 'A' + self->letter);
        self->letter = (self->letter + 1) % 26;
    }
    return SEND(scheduler, send_packet, packet);
}

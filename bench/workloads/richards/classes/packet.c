#include "../richards.h"

DEFINE_CLASS(Packet, Root);

METHOD(Packet, Packet *, get_link) { return self->link; }
METHOD(Packet, void, set_link, Packet *link) { self->link = link; }
METHOD(Packet, TaskId, get_address) { return self->address; }
METHOD(Packet, void, set_address, TaskId address) { self->address = address; }
METHOD(Packet, PacketKind, get_kind) { return self->kind; }
METHOD(Packet, int, get_datum) { return self->datum; }
METHOD(Packet, void, set_datum, int datum) { self->datum = datum; }
METHOD(Packet, int, data_at, int index) { return self->data[index]; }
METHOD(Packet, void, set_data_at, int index, int value) { self->data[index] = value; }

/* Returns the queue's head. */
METHOD(Packet, Packet *, append_to, Packet *queue) {
    SEND(self, set_link, NULL);
    if (!queue)
        return self;
    Packet *last = queue;
    while (SEND(last, get_link))
        last = SEND(last, get_link);
    SEND(last, set_link, self);
    return queue;
}

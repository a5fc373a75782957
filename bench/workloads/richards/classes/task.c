#include "../richards.h"

DEFINE_CLASS(Task, Root);

METHOD(Task, TaskId, get_identity) { return self->identity; }
METHOD(Task, int, get_priority) { return self->priority; }
METHOD(Task, Task *, get_next_task) { return self->next_task; }
METHOD(Task, Scheduler *, get_scheduler) { return self->scheduler; }
METHOD(Task, void, set_held, bool held) { self->held = held; }
METHOD(Task, void, set_waiting, bool waiting) { self->waiting = waiting; }
METHOD(Task, bool, is_blocked) { return self->held || (self->waiting && !self->inbox); }

METHOD(Task, void, set_up, Scheduler *scheduler, TaskId identity, int priority, Packet *inbox) {
    self->scheduler = scheduler;
    self->identity = identity;
    self->priority = priority;
    self->inbox = inbox;
    self->waiting = identity != IDLER;
    self->next_task = SEND(scheduler, add_task, identity, self);
}

METHOD(Task, Task *, receive, Packet *packet, Task *sender) {
    bool was_empty = !self->inbox;
    self->inbox = SEND(packet, append_to, self->inbox);
    return was_empty && SEND(self, get_priority) > SEND(sender, get_priority) ? self : sender;
}

METHOD(Task, Task *, resume) {
    Packet *packet = NULL;
    if (self->waiting) {
        packet = self->inbox;
        self->inbox = SEND(packet, get_link);
        SEND(self, set_waiting, false);
    }
    return SEND(self, work_on, packet);
}

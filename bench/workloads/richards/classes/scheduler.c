/* Choosing the task to run. Each request from a task returns the task to consider next. */
#include "../richards.h"

DEFINE_CLASS(Scheduler, Root);

METHOD(Scheduler, Task *, task_at, TaskId identity) { return self->tasks[identity]; }

/* Tasks are added in rising priority. Returns the one that this task comes before. */
METHOD(Scheduler, Task *, add_task, TaskId identity, Task *task) {
    Task *next = self->first;
    self->tasks[identity] = self->first = task;
    return next;
}

METHOD(Scheduler, Task *, send_packet, Packet *packet) {
    Task *destination = SEND(self, task_at, SEND(packet, get_address));
    self->packets_sent++;
    SEND(packet, set_address, SEND(self->current, get_identity));
    return SEND(destination, receive, packet, self->current);
}

METHOD(Scheduler, Task *, hold_current) {
    self->holds++;
    SEND(self->current, set_held, true);
    return SEND(self->current, get_next_task);
}

METHOD(Scheduler, Task *, suspend_current) {
    SEND(self->current, set_waiting, true);
    return self->current;
}

METHOD(Scheduler, Task *, release_task, TaskId identity) {
    Task *task = SEND(self, task_at, identity);
    SEND(task, set_held, false);
    return SEND(task, get_priority) > SEND(self->current, get_priority) ? task : self->current;
}

METHOD(Scheduler, void, schedule) {
    self->current = self->first;
    while (self->current) {
        Task *task = self->current;
        self->current = SEND(task, is_blocked) ? SEND(task, get_next_task) : SEND(task, resume);
    }
}

/* Missive's receivers, out of their senders' sight. */
#include "messages.h"
#ifdef MISSIVE_H

typedef struct {
    msv_object base;
    long start;
} Adder, Proxy;
MSV_DEFINE_STATIC_CLASS(Adder, msv_object);
MSV_METHOD(Adder, long, add, long number) { return add_body(self->start, number); }
MSV_METHOD(Adder, double, weigh, double weight, int count, const long *extra) {
    return weigh_body(weight, count, extra);
}

MSV_DEFINE_STATIC_CLASS(Proxy, msv_object);
MSV_METHOD(Proxy, bool, msv_receive, const msv_message *message) {
    void **arguments = message->arguments;
    if (message->count == 1)
        *(long *)message->result = add_body(self->start, *(long *)arguments[0]);
    else
        *(double *)message->result =
            weigh_body(*(double *)arguments[0], *(int *)arguments[1], *(const long **)arguments[2]);
    return true;
}

void *new_adder(void) { return MSV_NEW(Adder, .start = BASE); }
void *new_proxy(void) { return MSV_NEW(Proxy, .start = BASE); }

#endif

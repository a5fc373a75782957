/* A plugin with methods on its host's class, and a class of its own whose instances outlive each version. */
#include "server.h"

enum { ITEMS_IN_REQUEST = 100 };

typedef struct {
    msv_object base;
    long total;
    char padding[64]; /* keeps workers' sessions off each other's cache lines */
} Session;
MSV_DEFINE_STATIC_CLASS(Session, msv_object);
MSV_METHOD(Session, long, charge, long amount) { return self->total = self->total * 31 % 1000003 + amount; }
MSV_METHOD(Session, long, total) { return self->total; }

MSV_METHOD(Service, void *, open_session) { return MSV_NEW(Session); }
MSV_METHOD(Service, long, handle, void *session, long request) {
    for (long item = 0; item < ITEMS_IN_REQUEST; item++)
        MSV_SEND(session, charge, MSV_SEND(self, price, request + item));
    return MSV_SEND(session, total);
}

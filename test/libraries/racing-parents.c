// Sends race with objects that come and go as prototypes, parents and mixins, and none runs a method that has gone.
// RUN: %missive_cc -O2 -pthread %s -o %t && %t
#include "fixtures.h"

enum { SENDERS = 2, ROUNDS = 3000 };

MSV_SELECTOR(int, value);
EMPTY_CLASS(Thing, msv_object);
EMPTY_CLASS(Other, Thing);
MSV_METHOD(Thing, int, value) { return 1; }
MSV_METHOD(Other, int, value) { return 2 * MSV_SUPER(value); }
MSV_FUNCTION(Thing, int, tripled) { return 3 * MSV_SUPER(value); }

static long deaths;
MSV_METHOD(Thing, void, dealloc) { __atomic_fetch_add(&deaths, 1, __ATOMIC_RELAXED); }

static void *receiver;
static bool is_over;

static void *send_until_over(void *unused) {
    while (!__atomic_load_n(&is_over, __ATOMIC_RELAXED)) {
        int value = MSV_SEND(receiver, value);
        while (value > 0 && value % 3 == 0) /* a super send may meet a later lender */
            value /= 3;
        EXPECT((value == 1 || value == 2) && MSV_CAST(Thing, receiver));
    }
    return unused;
}

static void lend_briefly(msv_class *cls, int round) {
    void *lender = round % 2 ? (void *)MSV_NEW(Other) : (void *)MSV_NEW(Thing);
    msv_class *own = msv_own_class(lender);
    EXPECT(MSV_SET_METHOD(own, value, tripled));
    int expected = round % 2 ? 6 : 3;
    if (round % 3 == 0)
        EXPECT(msv_set_prototype(receiver, lender) && MSV_SEND(receiver, value) == expected &&
               msv_set_prototype(receiver, NULL));
    else if (round % 3 == 1)
        EXPECT(msv_add_mixin(cls, own) && MSV_SEND(receiver, value) == expected && msv_remove_mixin(cls, own));
    else
        EXPECT(msv_set_parent(cls, own) && MSV_SEND(receiver, value) == expected &&
               msv_set_parent(cls, MSV_CLASS(Thing)));
    msv_release(lender);
    msv_reclaim();
}

int main(void) {
    msv_class *cls = msv_class_create("Heir", MSV_CLASS(Thing), 0);
    receiver = msv_new(cls);
    pthread_t senders[SENDERS];
    for (int i = 0; i < SENDERS; i++)
        senders[i] = start_thread(send_until_over, NULL);
    for (int round = 0; round < ROUNDS; round++)
        lend_briefly(cls, round);
    __atomic_store_n(&is_over, true, __ATOMIC_RELAXED);
    for (int i = 0; i < SENDERS; i++)
        pthread_join(senders[i], NULL);
    EXPECT(deaths == ROUNDS && msv_class_dispose(cls));
    msv_release(receiver);
}

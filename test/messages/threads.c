// While a class goes between a handler and msv_receive, every send gets one or the other, and never a destroyed context.
// RUN: %each_build %t %s
// RUN: %if sanitizers && !sanitized %{ %missive_cc -O1 -fsanitize=thread -pthread %s -o %t && %t %}
#include "fixtures.h"

MSV_SELECTOR(long, next, long);
EMPTY_CLASS(Thing, msv_object);
static Thing thing = {MSV_STATIC_HEADER(Thing)};
static bool is_done;
static long rounds;

static void add(const msv_message *message, void *step) {
    *(long *)message->result = *(long *)message->arguments[0] + *(long *)step;
}

MSV_FUNCTION(Thing, bool, receive, const msv_message *message) {
    add(message, &(long){1});
    return true;
}

static void destroy(void *step) {
    *(volatile long *)step = 0;
    free(step);
}

static void *send(void *unused) {
    for (long i = 0; !__atomic_load_n(&is_done, __ATOMIC_RELAXED); i++) {
        long result = 0;
        EXPECT(msv_send_message(&(msv_message){.receiver = &thing, MSV_SELECTOR_OF(next), (void *[]){&i}, &result}));
        EXPECT(result == i + 1 && MSV_SEND(&thing, next, i) == i + 1 && MSV_SEND_OR(0, &thing, next, i) == i + 1);
        __atomic_fetch_add(&rounds, 1, __ATOMIC_RELAXED);
    }
    return unused;
}

int main(void) {
    msv_class *cls = MSV_CLASS(Thing);
    MSV_SET_METHOD(cls, msv_receive, receive);
    pthread_t senders[] = {start_thread(send, NULL), start_thread(send, NULL)};
    for (int i = 0; i < 3000 || __atomic_load_n(&rounds, __ATOMIC_RELAXED) < 20000; i++) {
        long *step = malloc(sizeof *step);
        *step = 1;
        msv_set_method(cls, MSV_SELECTOR_OF(next), msv_handle(MSV_SELECTOR_OF(next), add, step, destroy));
        MSV_REMOVE_METHOD(cls, msv_receive);
        MSV_SET_METHOD(cls, msv_receive, receive);
        MSV_REMOVE_METHOD(cls, next);
        msv_reclaim();
    }
    __atomic_store_n(&is_done, true, __ATOMIC_RELAXED);
    pthread_join(senders[0], NULL);
    pthread_join(senders[1], NULL);
}

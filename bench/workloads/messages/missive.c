/* MSV_SEND, msv_send_message, and MSV_SEND to msv_receive. */
#include "messages.h"
#ifdef MISSIVE_H

static void *adder, *proxy;

void set_up_receivers(void) {
    adder = new_adder();
    proxy = new_proxy();
    require(adder && proxy, "out of memory");
}

uint64_t run_add(Way way, long steps) {
    uint64_t sum = 0;
    if (way != AS_DATA) {
        void *receiver = way == PLAIN ? adder : proxy;
        for (long step = 0; step < steps; step++)
            sum += MSV_SEND(receiver, add, step);
        return sum;
    }
    long number, result;
    void *arguments[] = {&number};
    msv_message message = {
        .receiver = adder, .selector = MSV_SELECTOR_OF(add), .arguments = arguments, .result = &result};
    for (long step = 0; step < steps; step++) {
        number = step;
        msv_send_message(&message);
        sum += result;
    }
    return sum;
}

uint64_t run_weigh(Way way, long steps) {
    static const long extra = BASE;
    uint64_t sum = 0;
    if (way != AS_DATA) {
        void *receiver = way == PLAIN ? adder : proxy;
        for (long step = 0; step < steps; step++)
            sum += (long)MSV_SEND(receiver, weigh, 0.5, (int)step, &extra);
        return sum;
    }
    double result;
    int count;
    void *arguments[] = {&(double){0.5}, &count, &(const long *){&extra}};
    msv_message message = {
        .receiver = adder, .selector = MSV_SELECTOR_OF(weigh), .arguments = arguments, .result = &result};
    for (long step = 0; step < steps; step++) {
        count = (int)step;
        msv_send_message(&message);
        sum += (long)result;
    }
    return sum;
}

#endif

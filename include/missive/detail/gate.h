/* The gate, through which a closure is entered if its context may have to go while its class lives on.
 * Such a method's code is a typed function of its selector's (relay.h), which pins the method, calls its body, and unpins it.
 * runtime/classes/gates.c states the protocol. Nothing here is for programs to use. */
#ifndef MISSIVE_DETAIL_GATE_H
#define MISSIVE_DETAIL_GATE_H

#include "probe.h"

typedef struct {
    uint64_t ticket; /* names this use of the record; never 0 */
    uint64_t open;   /* the ticket, for as long as the method may be entered */
    msv_code body;
} msv_gate;
typedef struct {
    msv_method method;
    const msv_method *origin;
    msv_gate gate;
} msv_gated_method;

/* A pin is a word of the thread's that holds a ticket. It is 0 while it is free, and negative while the runtime holds a method
 * for the gate that comes next. A gate looks for one from here to the end of the cache line. */
MSV_API __thread uint64_t *msv_next_pin;
#define MSV_HANDED_OVER (1ULL << 63)
enum { MSV_CACHE_LINE = 64 };

MSV_INLINE const msv_gate *msv_gate_of(const msv_method *method) {
    return &((const msv_gated_method *)(const void *)method)->gate;
}

/* The processor may test before it stores. Whoever closes the gate makes up for that, with a fence in every thread. */
MSV_INLINE bool msv_try_pin(uint64_t *pin, const msv_gate *gate) {
    uint64_t ticket = __atomic_load_n(&gate->ticket, __ATOMIC_RELAXED);
    __atomic_store_n(pin, ticket, __ATOMIC_RELEASE);
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    return MSV_ACQUIRE(gate->open) == ticket;
}

MSV_INLINE void msv_hand_over(uint64_t *pin) {
    __atomic_store_n(pin, __atomic_load_n(pin, __ATOMIC_RELAXED) | MSV_HANDED_OVER, __ATOMIC_RELEASE);
    msv_next_pin = pin;
}

MSV_INLINE bool msv_may_take(const uint64_t *pin) { return (int64_t)MSV_ACQUIRE(*pin) <= 0; }

MSV_INLINE bool msv_pin_at_gate(const msv_method *method, uint64_t **taken) {
    uint64_t *pin = msv_next_pin;
    if (!MSV_LIKELY(msv_may_take(pin)))
        do
            if ((uintptr_t)++pin % MSV_CACHE_LINE == 0)
                return false;
        while (!msv_may_take(pin));
    *taken = pin;
    if (MSV_LIKELY(msv_try_pin(pin, msv_gate_of(method))))
        return true;
    msv_hand_over(pin);
    return false;
}

/* One call through a gate, which goes on to code(self, hidden, arguments...). */
typedef struct {
    msv_code code;
    const msv_method *hidden;
    uint64_t *pin;
    msv_request detour;
} msv_passage;

/* A call that cannot pass goes round by the relay, and msv_lookup sends it back with a pin, or to another method. So nothing is
 * kept in a register across a call, and the gate need save none. The pass must not take that for a send. */
MSV_INLINE void msv_pass_gate(msv_passage *passage, const msv_method *method, msv_code relay) {
    if (MSV_LIKELY(msv_pin_at_gate(method, &passage->pin))) {
        passage->code = msv_gate_of(method)->body;
        passage->hidden = method;
        return;
    }
    msv_request detour = {{MSV_SITE_GATE, 0, 0, 0}, method};
    __asm__("" : "+r"(relay));
    passage->detour = detour;
    passage->pin = &passage->detour.site.key; /* clearing this does no harm */
    passage->code = relay;
    passage->hidden = (const msv_method *)(const void *)&passage->detour;
}

MSV_INLINE void msv_leave_gate(const msv_passage *passage) { __atomic_store_n(passage->pin, 0, __ATOMIC_RELEASE); }

#endif

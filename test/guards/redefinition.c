// Every shortcut sees a method that is replaced in the middle of a loop, from a called method, and from another thread.
// RUN: %each_build %t %s %S/Inputs/meter.c
// The sends really do take the shortcuts that they are named for.
// RUN: %missive_cc -O2 -c %s -o %t.o -Rpass=missive -fno-caret-diagnostics 2> %t.remarks
// RUN: %if !sanitized %{ FileCheck --check-prefix=TOOK %s < %t.remarks %}
// TOOK-DAG: send of by_offset: inline cache of 2 ways, with no call for an accessor
// TOOK-DAG: send of set_by_offset: inline cache of 2 ways, with no call for an accessor
// TOOK-DAG: send of by_offset: probes its class's table in place, with no call for an accessor
// TOOK-DAG: send of set_by_offset: probes its class's table in place, with no call for an accessor
// TOOK-DAG: send of by_guard: inlined the method of Meter behind a guard
// TOOK-DAG: send of by_companion: its guard is merged with an earlier one
// TOOK-DAG: send of by_one_of_many: inlined the method of Meter behind a guard
// TOOK-DAG: send of by_shared_sender: calls a sender that is shared
// TOOK-DAG: send of by_fast_guard: inlined the method of Meter behind a guard
#include "Inputs/meter.h"
#include "Inputs/repeated.h"

MSV_DEFINE_CLASS(Meter, msv_object);
MSV_METHOD(Meter, long, by_guard) { return self->reading; }
MSV_METHOD(Meter, long, by_companion) { return self->reading; }
MSV_METHOD(Meter, long, by_one_of_many) { return self->reading; }
MSV_METHOD(Meter, long, by_shared_sender) { return self->reading; }
EMPTY_CLASS(Broken, Meter);
MSV_METHOD(Broken, long, by_shared_sender) { return 0; }
MSV_METHOD(Meter, long, by_fast_guard) { return self->reading; }
MSV_METHOD(Meter, void, perform, void (*action)(void)) { action(); }

#define RIVAL(n)                  \
    EMPTY_CLASS(Rival##n, Meter); \
    MSV_METHOD(Rival##n, long, by_one_of_many) { return heap_in_use() + (n); }
#define FOUR_RIVALS(n) RIVAL(n##1) RIVAL(n##2) RIVAL(n##3) RIVAL(n##4)
FOUR_RIVALS(1)
FOUR_RIVALS(2)
FOUR_RIVALS(3)
FOUR_RIVALS(4)
RIVAL(5)

enum { OLD = 1, NEW = 2, TURNS = 100 };

// These read their contexts, so the pass cannot foresee them.
MSV_FUNCTION(Meter, long, replacement) { return *(long *)MSV_CONTEXT; }
MSV_FUNCTION(Meter, void, set_doubled, long reading) { self->reading = MSV_CONTEXT ? 0 : 2 * reading; }

static const msv_selector *volatile victim;

NOINLINE void replace(void) {
    static long value = NEW;
    EXPECT(msv_set_method(MSV_CLASS(Meter), victim, MSV_CLOSURE(by_guard, replacement, &value, NULL)));
}

NOINLINE void do_nothing(void) {}

static void *replace_elsewhere(void *done) {
    replace();
    __atomic_store_n((bool *)done, true, __ATOMIC_RELEASE);
    return NULL;
}

// So many sends are cold, in a function that the pass sees no loop call.
static long send_nine_times(Meter *meter) { return NINE_TIMES(MSV_SEND(meter, by_shared_sender)); }
static long (*const volatile send_seldom)(Meter *) = send_nine_times;
static long get_nine_times(Meter *meter) { return NINE_TIMES(MSV_SEND(meter, by_offset)); }
static long (*const volatile get_seldom)(Meter *) = get_nine_times;
static void set_nine_times(Meter *meter, long reading) { NINE_TIMES(MSV_SEND(meter, set_by_offset, reading)); }
static void (*const volatile set_seldom)(Meter *, long) = set_nine_times;

// The first read of each pair would let the second go untested, were it not for what lies between them.
#define SCENARIOS(name, read)                                                    \
    NOINLINE void name##_in_loop(Meter *meter, int turns) {                      \
        for (int turn = 0; turn < turns; turn++) {                               \
            long before = (read);                                                \
            if (turn == turns / 2)                                               \
                replace();                                                       \
            long after = (read);                                                 \
            EXPECT(before == (turn <= turns / 2 ? OLD : NEW));                   \
            EXPECT(after == (turn < turns / 2 ? OLD : NEW));                     \
        }                                                                        \
    }                                                                            \
    NOINLINE void name##_from_method(Meter *meter, int turns) {                  \
        for (int turn = 0; turn < turns; turn++) {                               \
            long before = (read);                                                \
            MSV_SEND(meter, perform, turn + 1 < turns ? do_nothing : replace);   \
            long after = (read);                                                 \
            EXPECT(before == OLD && after == (turn + 1 < turns ? OLD : NEW));    \
        }                                                                        \
    }                                                                            \
    NOINLINE void name##_eventually(Meter *meter, int turns) {                   \
        bool done = false;                                                       \
        (void)turns;                                                             \
        pthread_t thread = start_thread(replace_elsewhere, &done);               \
        while ((read) == OLD)                                                    \
            ;                                                                    \
        pthread_join(thread, NULL);                                              \
    }                                                                            \
    NOINLINE void name##_once_told(Meter *meter, int turns) {                    \
        bool done = false, told = false;                                         \
        (void)turns;                                                             \
        pthread_t thread = start_thread(replace_elsewhere, &done);               \
        while (!told) {                                                          \
            long before = (read);                                                \
            told = __atomic_load_n(&done, __ATOMIC_ACQUIRE);                     \
            long after = (read);                                                 \
            EXPECT((before == OLD || before == NEW) && (!told || after == NEW)); \
        }                                                                        \
        pthread_join(thread, NULL);                                              \
    }                                                                            \
    static scenario *const name[] = {name##_in_loop, name##_from_method, name##_eventually, name##_once_told, NULL}

typedef void scenario(Meter *meter, int turns);
SCENARIOS(offset, MSV_SEND(meter, by_offset));
SCENARIOS(cold_offset, get_seldom(meter));
SCENARIOS(guard, MSV_SEND(meter, by_guard));
SCENARIOS(companion, (MSV_SEND(meter, by_guard), MSV_SEND(meter, by_companion)));
SCENARIOS(one_of_many, MSV_SEND(meter, by_one_of_many));
SCENARIOS(shared, send_seldom(meter));
SCENARIOS(fast, MSV_SEND(meter, by_fast_guard));

static void play(Meter *meter, const msv_selector *selector, scenario *const *scenarios) {
    msv_implementation original = msv_get_method(MSV_CLASS(Meter), selector);
    victim = selector;
    for (; *scenarios; scenarios++) {
        (*scenarios)(meter, TURNS);
        EXPECT(msv_set_method(MSV_CLASS(Meter), selector, original));
    }
}

NOINLINE void replace_setter_in_loop(Meter *meter, int turns) {
    for (int turn = 0; turn < turns; turn++) {
        if (turn == turns / 2)
            EXPECT(msv_set_method(MSV_CLASS(Meter), victim, MSV_IMPLEMENTATION(set_by_offset, set_doubled)));
        MSV_SEND(meter, set_by_offset, turn);
        EXPECT(meter->reading == (turn < turns / 2 ? turn : 2 * turn));
        set_seldom(meter, -turn);
        EXPECT(meter->reading == (turn < turns / 2 ? -turn : -2 * turn));
    }
}

int main(void) {
    // An instance of a subclass, so that each change must also reach an inherited entry.
    Meter *meter = msv_new(msv_class_create("Gauge", MSV_CLASS(Meter), 0));
    meter->reading = OLD;
    play(meter, MSV_SELECTOR_OF(by_offset), offset);
    play(meter, MSV_SELECTOR_OF(by_offset), cold_offset);
    play(meter, MSV_SELECTOR_OF(by_guard), guard);
    play(meter, MSV_SELECTOR_OF(by_companion), companion);
    play(meter, MSV_SELECTOR_OF(by_one_of_many), one_of_many);
    play(meter, MSV_SELECTOR_OF(by_shared_sender), shared);
    play(meter, MSV_SELECTOR_OF(by_fast_guard), fast);
    victim = MSV_SELECTOR_OF(set_by_offset);
    replace_setter_in_loop(meter, TURNS);
    msv_release(meter);
}

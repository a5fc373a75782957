/* Missive only: each public operation, alone in a loop. One step is one operation.
 * Options: its place in list.h; the number of bystander classes; whether the process has a second thread; and
 * whether to skip the warm-up. */
#include "operations.h"

#include <stdio.h>

static Cell *cell, *own, *wrapped, *observed, *prototypes[2], *follower;
static void *heir, *mixed, *asker, *proxy, *changing, *tagged;
static msv_class *parents[2];
static const msv_selector *selector;
static MSV_CACHE(next) cache;
static msv_weak weak;
static long noted;

/* Each of these takes a new reference, and says whether there was one. */
static inline long drop(void *object) {
    escape(object);
    msv_release(object);
    return object != NULL;
}

static long give_own_method(void *object) {
    msv_set_method(msv_own_class(object), selector, next_function(0));
    return MSV_SEND(object, next, 0) * drop(object);
}

static long point_weakly_at(void *object) {
    msv_weak brief = {0};
    return msv_weak_store(&brief, object) && drop(object) && msv_weak_store(&brief, NULL);
}

static long use_class_once(msv_class *cls) {
    void *object = msv_new(cls);
    return MSV_SEND(object, next, 0) && drop(object) && msv_class_dispose(cls);
}

/* A call through the fast table, after the test that a send would make if there were no tagged values, or after the one
 * that it does make. */
#define CALL_IF(test, total) \
    ((test) ? ((msv_signature_quick *)QUICK_METHOD->code)(cell, QUICK_METHOD, total) : MSV_SEND(cell, quick, total))
#define QUICK_METHOD cell->base.isa->fast[MSV_RESERVED_FAST_ENTRIES] /* the first that users may have */

#define OPERATION(name, title, steps_in_5_ms, ...)                                \
    MSV_CALLS_METHODS __attribute__((aligned(64))) static long name(long steps) { \
        long total = 0;                                                           \
        for (long step = 0; step < steps; step++) {                               \
            __VA_ARGS__;                                                          \
        }                                                                         \
        return total;                                                             \
    }
#include "list.h"
#undef OPERATION

#define OPERATION(name, ...) name,
static long (*const operations[])(long steps) = {
#include "list.h"
};
static long (*chosen)(long steps);
static bool skips_warm_up;

static void *make(msv_class *cls) {
    void *object = msv_new(cls);
    require(object, "out of memory");
    return object;
}

/* They inherit from Cell, and each has its own method and has been sent it. */
static void make_bystanders(long count) {
    for (long i = 0; i < count; i++) {
        char name[32];
        (void)snprintf(name, sizeof name, "Bystander%ld", i);
        msv_class *cls = msv_class_create(name, MSV_CLASS(Cell), 0);
        msv_set_method(cls, selector, next_function(i));
        void *object = make(cls);
        require(MSV_SEND(object, next, 0) == drop(object), "a bystander gave the wrong answer");
    }
}

void workload_set_up(void) {
    require((size_t)option(0) < sizeof operations / sizeof operations[0], "there is no such operation");
    chosen = operations[option(0)];
    skips_warm_up = option(3);
    if (option(2))
        start_idle_thread();
    selector = msv_intern("next", MSV_SELECTOR_OF(other));
    make_bystanders(option(1));

    Cell **cells[] = {&cell, &own, &wrapped, &observed, &prototypes[0], &prototypes[1], &follower};
    for (size_t i = 0; i < sizeof cells / sizeof cells[0]; i++)
        *cells[i] = make(MSV_CLASS(Cell));
    heir = make(MSV_CLASS(Heir));
    mixed = make(MSV_CLASS(Mixed));
    asker = make(MSV_CLASS(Asker));
    changing = make(MSV_CLASS(Changing));
    proxy = MSV_NEW(Proxy, .target = cell);
    tagged = msv_tagged(0, 1);
    parents[0] = MSV_CLASS(Cell);
    parents[1] = MSV_CLASS(Heir);
    require(msv_set_method(msv_own_class(own), selector, next_function(0)) &&
                msv_wrap(msv_own_class(wrapped), selector, next_wrapper()).cls && observe(observed, &noted).cls &&
                msv_set_tag_class(0, MSV_CLASS(Small)) && MSV_CACHE_INIT(&cache, next, selector) &&
                msv_weak_store(&weak, prototypes[1]) && MSV_SEND(cell, quick, 0),
            "the set-up was refused");
}

uint64_t workload_run(long steps) {
    if (skips_warm_up) {
        skips_warm_up = false;
        return 0;
    }
    long total = chosen(steps);
    require(total == steps, "the operation did not do its work at every step");
    return total;
}

// Threads send to closures, ask about objects, clone and release them, while others replace those closures and reclaim.
// RUN: %each_build %t %s
#include "fixtures.h"
#include <stdatomic.h>

#ifndef ROUNDS
#define ROUNDS 40000
#endif
enum { SENDERS = 3, ALIVE = 0x600d };

MSV_SELECTOR(long, value);
MSV_SELECTOR(long, fleeting);
MSV_SELECTOR(long, layers);
MSV_SELECTOR(long, answered);
MSV_SELECTOR(long, forwarded);
MSV_FAST_SELECTOR(0, long, quick);
EMPTY_CLASS(Base, msv_object);
EMPTY_CLASS(Derived, Base);
EMPTY_CLASS(Asker, msv_object);
EMPTY_CLASS(Target, msv_object);

typedef struct {
    long mark, number;
} context;
static atomic_long live_contexts;

static context *new_context(long number) {
    context *made = malloc(sizeof *made);
    *made = (context){ALIVE, number};
    live_contexts++;
    return made;
}

static void destroy(void *dead) {
    EXPECT(((context *)dead)->mark == ALIVE);
    ((volatile context *)dead)->mark = 0;
    free(dead);
    live_contexts--;
}

/* Now and then it reclaims, and lets the others run, while its own context is in use. */
static long number_in(const context *own) {
    static _Thread_local unsigned calls;
    if (++calls % 512 == 0)
        msv_reclaim();
    EXPECT(own->mark == ALIVE);
    return own->number;
}

#define COUNTED(selector, function, number) MSV_CLOSURE(selector, function, new_context(number), destroy)
#define SET(Class, selector, function, number) \
    EXPECT(msv_set_method(MSV_CLASS(Class), MSV_SELECTOR_OF(selector), COUNTED(selector, function, number)))

static _Thread_local long deaths;
static Target target = {MSV_STATIC_HEADER(Target)};
MSV_METHOD(Base, void, dealloc) { deaths++; }
MSV_METHOD(Base, long, layers) { return 0; }
MSV_METHOD(Derived, long, value) { return -MSV_SUPER(value); }
MSV_METHOD(Target, long, forwarded) { return 1; }
MSV_FUNCTION(Base, long, give) { return number_in(MSV_CONTEXT); }
MSV_FUNCTION(Base, long, give_uncounted) { return (long)MSV_CONTEXT; }
MSV_FUNCTION(Base, void, count_death) { deaths += number_in(MSV_CONTEXT); }
MSV_FUNCTION(Base, void *, forward, const msv_selector *selector) {
    return number_in(MSV_CONTEXT) && selector == MSV_SELECTOR_OF(forwarded) ? &target : NULL;
}

/* Each wrapper is newer than all that it wraps. */
MSV_FUNCTION(Base, long, wrap) {
    long inner = MSV_SUPER(layers), own = number_in(MSV_CONTEXT);
    EXPECT(inner < own);
    return own;
}

/* Each answer is for one receiver. */
MSV_FUNCTION(Asker, long, give_answer) { return number_in(MSV_CONTEXT); }
MSV_FUNCTION(Asker, msv_answer, find, const msv_selector *selector) {
    EXPECT(selector == MSV_SELECTOR_OF(answered));
    return (msv_answer){COUNTED(answered, give_answer, (long)self), number_in(MSV_CONTEXT) % 2};
}

static atomic_long begun, finished; /* rounds */
static atomic_bool done;
static void *heir;

static void check_one_send_of_each(Derived *object, void *asker) {
    long least = finished, value = -MSV_SEND(object, value), quick = MSV_SEND(object, quick);
    long inherited = MSV_SEND(heir, quick), fleeting = MSV_SEND_OR(ALIVE, object, fleeting), most = begun;
    EXPECT(least <= value && value <= most && least <= quick && quick <= most && inherited < 0 && fleeting == ALIVE);
    EXPECT(MSV_SEND(object, layers) <= begun && MSV_SEND(object, forwarded) == 1);
    EXPECT(MSV_SEND(asker, answered) == (long)asker && MSV_RESPONDS(asker, answered));
}

static void *send_until_done(void *unused) {
    void *asker = MSV_NEW(Asker);
    EXPECT(msv_own_class(asker));
    while (!done) {
        Derived *object = MSV_NEW(Derived);
        for (int i = 0; i < 16; i++)
            check_one_send_of_each(object, asker);
        long before = deaths;
        msv_release(msv_clone(object));
        msv_release(object);
        EXPECT(deaths == before + 4);
    }
    msv_release(asker);
    return unused;
}

MSV_FUNCTION(Target, long, minus_one) { return -1 + 0 * number_in(MSV_CONTEXT); }
static void change_prototype(void) {
    void *prototype = MSV_NEW(Target);
    EXPECT(msv_set_method(msv_own_class(prototype), MSV_SELECTOR_OF(quick), COUNTED(quick, minus_one, 0)));
    EXPECT(msv_set_prototype(heir, prototype));
    msv_release(prototype);
}

static msv_token wrappers[2];
static void change_everything(long round) {
    begun = round;
    SET(Base, value, give, round);
    EXPECT(msv_set_method(MSV_CLASS(Base), MSV_SELECTOR_OF(quick),
                          MSV_CLOSURE(quick, give_uncounted, (void *)round, NULL)));
    finished = round;
    SET(Derived, dealloc, count_death, 1);
    SET(Base, msv_forward, forward, 1);
    SET(Asker, msv_find, find, round / 16);
    if (round % 2)
        SET(Base, fleeting, give, ALIVE);
    else
        EXPECT(MSV_REMOVE_METHOD(MSV_CLASS(Base), fleeting));
    EXPECT(round <= 2 || msv_unwrap(wrappers[round % 2]));
    wrappers[round % 2] = msv_wrap(MSV_CLASS(Base), MSV_SELECTOR_OF(layers), COUNTED(layers, wrap, round));
    if (round % 16 == 1)
        change_prototype();
}

int main(void) {
    heir = MSV_NEW(Target);
    change_everything(1);
    pthread_t senders[SENDERS];
    for (int i = 0; i < SENDERS; i++)
        senders[i] = start_thread(send_until_done, NULL);
    for (long round = 2; round <= ROUNDS; round++) {
        change_everything(round);
        if (round % 1000 < 500)
            msv_reclaim();
    }
    done = true;
    for (int i = 0; i < SENDERS; i++)
        pthread_join(senders[i], NULL);
    msv_release(heir);
    msv_reclaim();
    EXPECT(live_contexts == 6); /* those in force */
}

// Weak loads and warm questions of conformance take no lock, and stay right while other threads change the answers.
// RUN: %missive_cc -O2 -pthread -static-libmissive -DCOUNT_LOCKS -Wl,--wrap=msv_enter %s -o %t && %t
// RUN: %if sanitizers %{ %missive_cc -O1 -pthread -fsanitize=address %s -o %t && %t %}
#include "fixtures.h"
#include <stdatomic.h>

enum { ROUNDS = 20000, CLASSES = 500, ALIVE = 0x600d };

MSV_SELECTOR(long, size);
MSV_SELECTOR(long, price);
#define Sized_REQUIRES size
MSV_PROTOCOL(Sized);
#define Priced_REQUIRES price
MSV_PROTOCOL(Priced);

typedef struct {
    long size;
} Box, Bag;
MSV_VALUE_TYPE(Box);
MSV_VALUE_METHOD(Box, long, size) { return self->size; }
MSV_VALUE_METHOD(Box, long, price) { return 2 * self->size; }
MSV_CONFORM(Box, Sized);
MSV_CONFORM(Box, Priced);
MSV_VALUE_TYPE(Bag);
MSV_VALUE_METHOD(Bag, long, size) { return self->size; }
MSV_CONFORM(Bag, Sized);

typedef struct {
    msv_object base;
    long mark;
} Thing;
MSV_DEFINE_STATIC_CLASS(Thing, msv_object);
MSV_METHOD(Thing, void, dealloc) { self->mark = 0; }
EMPTY_CLASS(Tag, msv_object);
MSV_METHOD(Tag, long, price) { return 1; }
MSV_CONFORM_CLASS(Tag, Priced);

static _Thread_local volatile long locks;
#ifdef COUNT_LOCKS
void __real_msv_enter(void);
void __wrap_msv_enter(void) {
    locks++;
    __real_msv_enter();
}
#endif

static msv_weak weak;
static void *objects[CLASSES]; /* the odd ones conform */
static atomic_bool done;

static void ask_everything(void) {
    MSV_ANY(Sized) box = MSV_BOX(Sized, Box, 3), bag = MSV_BOX(Sized, Bag, 4);
    for (int i = 0; i < CLASSES; i++) {
        MSV_ANY(Priced) priced = MSV_CONVERT(Priced, &box);
        EXPECT(MSV_CALL(&priced, price) == 6 && !MSV_CONFORMS(&bag, Priced));
        EXPECT(MSV_OBJECT_CONFORMS(objects[i], Priced) == i % 2);
        Thing *thing = msv_weak_load(&weak);
        EXPECT(!thing || thing->mark == ALIVE);
        msv_release(thing);
    }
}

static void *ask_when_warm(void *unused) {
    ask_everything();
    long before = locks;
    ask_everything();
    EXPECT(locks == before);
    return unused;
}

static void *ask_until_done(void *unused) {
    while (!done)
        ask_everything();
    return unused;
}

/* The cell is freed by the store in some rounds, and cleared by the death in others. */
static void change_the_answers(long round) {
    Thing *thing = MSV_NEW(Thing, .mark = ALIVE);
    EXPECT(msv_weak_store(&weak, thing) && !MSV_OBJECT_CONFORMS(thing, Priced));
    if (round % 64 == 0) {
        msv_class *cls = round % 128 ? MSV_CLASS(Thing) : msv_own_class(thing);
        EXPECT(msv_add_mixin(cls, MSV_CLASS(Tag)) && MSV_OBJECT_CONFORMS(thing, Priced));
        EXPECT(msv_remove_mixin(cls, MSV_CLASS(Tag)) && !MSV_OBJECT_CONFORMS(thing, Priced));
    }
    EXPECT(round % 2 || msv_weak_store(&weak, NULL));
    msv_release(thing);
}

int main(void) {
    for (int i = 0; i < CLASSES; i++)
        objects[i] = msv_new(msv_class_create("Kind", i % 2 ? MSV_CLASS(Tag) : MSV_CLASS(msv_object), 0));
    Thing *lasting = MSV_NEW(Thing, .mark = ALIVE);
    EXPECT(msv_weak_store(&weak, lasting) && pthread_join(start_thread(ask_when_warm, NULL), NULL) == 0);
    msv_release(lasting);

    pthread_t askers[] = {start_thread(ask_until_done, NULL), start_thread(ask_until_done, NULL)};
    for (long round = 0; round < ROUNDS; round++)
        change_the_answers(round);
    done = true;
    for (int i = 0; i < 2; i++)
        pthread_join(askers[i], NULL);
}

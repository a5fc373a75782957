// msv_reclaim frees nothing that a thread needs to make, clone, ask about or release an object.
// RUN: %each_build %t %s
#include "fixtures.h"
#include <stdatomic.h>

enum { ROUNDS = 3000, SELECTORS = 24 };

MSV_SELECTOR(long, value);
MSV_SELECTOR(long, absent);
EMPTY_CLASS(Base, msv_object);
EMPTY_CLASS(Derived, Base);
static _Thread_local long deaths;
MSV_METHOD(Base, long, value) { return 1; }
MSV_METHOD(Base, void, dealloc) { deaths++; }
MSV_METHOD(Derived, void, dealloc) { deaths++; }
MSV_FUNCTION(Derived, void, count_death) { deaths += *(long *)MSV_CONTEXT; }

static msv_class *_Atomic newest;
static atomic_bool done;

static void *never_send(void *unused) {
    while (!done) {
        void *object = msv_new(newest);
        long before = deaths;
        EXPECT(MSV_RESPONDS(object, value) && !MSV_RESPONDS(object, absent));
        msv_release(msv_clone(object));
        msv_release(object);
        EXPECT(deaths == before + 4);
    }
    return unused;
}

static void spoil(void *context) {
    *(volatile long *)context = 0;
    free(context);
}

static void outgrow_a_table(void) {
    void *object = msv_new(newest = msv_class_create("Newest", MSV_CLASS(Derived), 0));
    for (int i = 0; i < SELECTORS; i++)
        EXPECT(!msv_responds(object, msv_intern((char[]){(char)('a' + i), '\0'}, MSV_SELECTOR_OF(value))));
    msv_release(object);
}

static void replace_a_dealloc(void) {
    long *one = malloc(sizeof *one);
    *one = 1;
    EXPECT(msv_set_method(MSV_CLASS(Derived), MSV_SELECTOR_OF(dealloc), MSV_CLOSURE(dealloc, count_death, one, spoil)));
}

int main(void) {
    newest = MSV_CLASS(Derived);
    pthread_t threads[] = {start_thread(never_send, NULL), start_thread(never_send, NULL)};
    for (int round = 0; round < ROUNDS; round++) {
        outgrow_a_table();
        if (round % 8 == 0)
            replace_a_dealloc();
        msv_reclaim();
    }
    done = true;
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
}

// Readers race the growth of their class's table, and changes that come after it. No send runs another selector's method,
// or one that was replaced before the send began.
// RUN: %each_build %t %s
#include "fixtures.h"
#include <sched.h>
#include <stdatomic.h>

enum { READERS = 2, NAMES = 128, CLASSES = 40 };

MSV_SELECTOR(long, age);
EMPTY_CLASS(Base, msv_object);
MSV_METHOD(Base, long, age) { return 0; }
MSV_FUNCTION(Base, long, from_context) { return (long)MSV_CONTEXT; }

static MSV_CACHE(age) names[NAMES];
static struct {
    void *object;
    atomic_long age; /* the last to have been set */
} subjects[CLASSES];
static atomic_int current;

static void set(msv_class *cls, const msv_selector *selector, long result) {
    EXPECT(msv_set_method(cls, selector, MSV_CLOSURE(age, from_context, (void *)result, NULL)));
}

static void *read_all(void *unused) {
    for (int index = current; index < CLASSES; index = current) {
        void *object = subjects[index].object;
        for (long i = 0; i < NAMES; i++) {
            long oldest = subjects[index].age, age = MSV_SEND(object, age);
            EXPECT(oldest <= age && age <= subjects[index].age + 1);
            EXPECT(MSV_SEND_CACHED(object, &names[i], age) == -i);
        }
        sched_yield();
    }
    return unused;
}

int main(void) {
    for (long i = 0; i < NAMES; i++) {
        char name[32];
        (void)snprintf(name, sizeof name, "name%ld", i);
        const msv_selector *selector = msv_intern(name, MSV_SELECTOR_OF(age));
        set(MSV_CLASS(Base), selector, -i);
        EXPECT(MSV_CACHE_INIT(&names[i], age, selector));
    }
    for (int i = 0; i < CLASSES; i++)
        subjects[i].object = msv_new(msv_class_create("Growing", MSV_CLASS(Base), 0));
    pthread_t readers[READERS];
    for (int i = 0; i < READERS; i++)
        readers[i] = start_thread(read_all, NULL);
    for (; current < CLASSES; current++) {
        void *object = subjects[current].object;
        for (long i = 1; i < NAMES; i++) {
            EXPECT(MSV_SEND_CACHED(object, &names[NAMES - i], age) == i - NAMES);
            set(msv_class_of(object), MSV_SELECTOR_OF(age), i);
            subjects[current].age = i;
        }
        sched_yield();
    }
    for (int i = 0; i < READERS; i++)
        EXPECT(pthread_join(readers[i], NULL) == 0);
}

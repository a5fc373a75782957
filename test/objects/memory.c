// Memory stays flat under churn, own methods and classes are small, and a change visits only the classes that it affects.
// RUN: %missive_cc -O2 -static-libmissive -Wl,--wrap=msv_affected %s -o %t && %t
#include "fixtures.h"

#include "../../runtime/classes/classes.h"

enum { SLACK = 16 << 10, OWN_METHOD_BYTES = 592, CLASS_BYTES = 840 };

MSV_SELECTOR(int, value);
MSV_SELECTOR(void, set_value, int);
EMPTY_CLASS(Thing, msv_object);
EMPTY_CLASS(Mixin, msv_object);
MSV_METHOD(Thing, int, value) { return 1; }
MSV_METHOD(Thing, void, set_value, int value) { (void)value; }
MSV_FUNCTION(Thing, int, two) { return 2; }
MSV_OBSERVER(Thing, ignore, value, set_value) {}

static void *lasting, *prototypes[2];

static void short_lived_object(long round) {
    Thing *thing = MSV_NEW(Thing);
    msv_weak weak = {0};
    EXPECT(msv_lock(thing) && MSV_SET_OWN_METHOD(thing, value, two) && msv_unlock(thing));
    EXPECT(MSV_SEND(thing, value) == 2 && (round % 8 || msv_weak_store(&weak, thing)));
    msv_release(thing);
    EXPECT(msv_weak_store(&weak, NULL));
}

static void short_lived_class(long round) {
    msv_class *cls = msv_class_create("Brief", MSV_CLASS(Thing), sizeof(Thing) + round % 64);
    void *object = msv_new(cls), *clone = msv_clone(object);
    EXPECT(msv_add_mixin(cls, MSV_CLASS(Mixin)) && MSV_SET_METHOD(cls, value, two) && MSV_SEND(clone, value) == 2);
    msv_release(object);
    msv_release(clone);
    EXPECT(msv_class_dispose(cls));
}

static void repeated_change(long round) {
    msv_token token = MSV_OBSERVE(lasting, ignore, NULL);
    EXPECT(round % 2 ? MSV_REMOVE_OWN_METHOD(lasting, value) : MSV_SET_OWN_METHOD(lasting, value, two));
    EXPECT(msv_set_prototype(lasting, prototypes[round % 2]));
    MSV_SEND(lasting, set_value, 1);
    EXPECT(msv_unwrap(token));
}

static void reclaimed_closure(long round) {
    msv_token token =
        msv_wrap(MSV_CLASS(Thing), MSV_SELECTOR_OF(value), MSV_CLOSURE(value, two, malloc(1 + round % 64), free));
    EXPECT(MSV_SEND(lasting, value) == 2 && msv_unwrap(token));
    msv_reclaim();
}

static void expect_flat(void (*step)(long), long rounds) {
    long before = 0;
    for (long round = 0; round < rounds; round++) {
        before = round == 1000 ? heap_in_use() : before;
        step(round);
    }
    EXPECT(heap_in_use() - before < SLACK);
}

/* Slots are pooled for good, so only the second crowd gives back all that it took. */
static void check_own_method_size(void) {
    enum { CROWD = 100000, CLASS_METHODS = 1000 };
    static void *crowd[CROWD];
    msv_class *cls = msv_class_create("Rich", MSV_CLASS(Thing), 0);
    for (int i = 0; i < CLASS_METHODS; i++) {
        char name[32];
        (void)snprintf(name, sizeof name, "method%d", i);
        EXPECT(msv_set_method(cls, msv_intern(name, MSV_SELECTOR_OF(value)), MSV_IMPLEMENTATION(value, two)));
    }
    for (int round = 0; round < 2; round++) {
        long empty = heap_in_use();
        for (int i = 0; i < CROWD; i++)
            crowd[i] = msv_new(cls);
        long plain = heap_in_use();
        for (int i = 0; i < CROWD; i++)
            EXPECT(MSV_SET_OWN_METHOD(crowd[i], value, two) && MSV_SEND(crowd[i], value) == 2);
        long each = (heap_in_use() - plain) / CROWD;
        printf("%ld bytes for an object's first own method\n", each);
        for (int i = 0; i < CROWD; i++)
            msv_release(crowd[i]);
        EXPECT(each <= OWN_METHOD_BYTES &&
               heap_in_use() - empty < (round ? SLACK : 3L * CROWD * (long)sizeof(msv_slot)));
    }
}

static void check_class_size(void) {
    enum { CLASSES = 20000 };
    long before = heap_in_use();
    for (int i = 0; i < CLASSES; i++) {
        char name[32];
        (void)snprintf(name, sizeof name, "Class%d", i);
        msv_class *cls = msv_class_create(name, MSV_CLASS(Thing), 0);
        void *object = msv_new(cls);
        EXPECT(MSV_SET_METHOD(cls, value, two) && MSV_SEND(object, value) == 2);
        msv_release(object);
    }
    long each = (heap_in_use() - before) / CLASSES;
    printf("%ld bytes for a class with one method\n", each);
    EXPECT(each <= CLASS_BYTES);
}

/* A change asks for lists of the classes to visit. This is the length of the longest. */
static volatile long visits;
msv_class *__real_msv_affected(msv_class *cls);
msv_class *__wrap_msv_affected(msv_class *cls) {
    msv_class *list = __real_msv_affected(cls);
    long count = 0;
    EACH_LISTED (each, list)
        count++;
    visits = count > visits ? count : visits;
    return list;
}
#define VISITS_IN(change) (visits = 0, EXPECT(change), visits)

static void check_reach_of_changes(void) {
    for (int i = 0; i < 1000; i++)
        EXPECT(msv_class_create("Unrelated", MSV_CLASS(Thing), 0));
    msv_class *parent = msv_class_create("Parent", MSV_CLASS(Thing), 0), *child = msv_class_create("Child", parent, 0);
    EXPECT(VISITS_IN(MSV_SET_METHOD(parent, value, two)) == 2 && VISITS_IN(MSV_WRAP(child, value, two).cls) == 1);
    EXPECT(VISITS_IN(msv_add_mixin(parent, MSV_CLASS(Mixin))) == 2);
    EXPECT(VISITS_IN(msv_set_parent(child, MSV_CLASS(Thing))) == 1 && VISITS_IN(msv_class_dispose(child)) == 0);
}

int main(void) {
    lasting = MSV_NEW(Thing);
    prototypes[0] = MSV_NEW(Thing);
    prototypes[1] = MSV_NEW(Thing);
    expect_flat(short_lived_object, 1000000);
    expect_flat(short_lived_class, 50000);
    expect_flat(repeated_change, 100000);
    expect_flat(reclaimed_closure, 50000);
    check_class_size();
    check_own_method_size();
    check_reach_of_changes();
}

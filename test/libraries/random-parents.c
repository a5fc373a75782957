// Objects and classes become each other's prototypes, parents and mixins at random. Every cached answer agrees with the listed
// order, private fields keep their values, and in the end everything has gone.
// RUN: %missive_cc -O2 %s -o %t && %t
#include "fixtures.h"

enum { OBJECTS = 8, CLASSES = 4, ROUNDS = 1000, STEPS = 200, LONGEST_ORDER = 400 };

MSV_SELECTOR(uintptr_t, path);
MSV_SELECTOR(int, rank);
EMPTY_CLASS(Thing, msv_object);
MSV_DEFINE_PRIVATE(Thing, void *);
EMPTY_CLASS(Left, Thing);
EMPTY_CLASS(Right, Thing);
MSV_DEFINE_PRIVATE(Right, long);
MSV_CLASS_METHOD(Thing, int, rank) { return 0; }
MSV_CLASS_METHOD(Left, int, rank) { return 1; }
MSV_CLASS_METHOD(Right, int, rank) { return 2; }

static long alive;
MSV_METHOD(Thing, void, dealloc) { alive--; }
MSV_METHOD(Thing, void, msv_cloned) {}
MSV_METHOD(Thing, uintptr_t, path) { return 1; }
MSV_FUNCTION(Thing, uintptr_t, step) { return 31 * MSV_SUPER(path) + (uintptr_t)MSV_CONTEXT; }

static Thing *objects[OBJECTS];
static msv_class *classes[CLASSES];
static uint64_t seed = 1;

static size_t below(size_t limit) {
    seed = seed * 6364136223846793005U + 1442695040888963407U;
    return (seed >> 33) % limit;
}

static msv_class *marked(msv_class *cls) {
    if (cls)
        EXPECT(msv_set_method(cls, MSV_SELECTOR_OF(path), MSV_CLOSURE(path, step, cls, NULL)));
    return cls;
}

static msv_class *changeable_class(void) {
    Thing *object = objects[below(OBJECTS)];
    return below(3) && object ? msv_own_class(object) : classes[below(CLASSES)];
}

static msv_class *any_class(void) {
    msv_class *written[] = {MSV_CLASS(Thing), MSV_CLASS(Left), MSV_CLASS(Right)}, *cls = changeable_class();
    return cls && below(4) ? cls : written[below(3)];
}

static void replace_object(Thing **place, Thing *object) {
    alive += object != NULL;
    if (object)
        *MSV_PRIVATE(Thing, object) = object;
    msv_release(*place);
    *place = object;
}

static void replace_class(msv_class **place) {
    if (!*place)
        *place = marked(msv_class_create("Created", any_class(), 0));
    else if (msv_class_dispose(*place))
        *place = NULL;
}

static void change_something(void) {
    Thing **place = &objects[below(OBJECTS)], *other = objects[below(OBJECTS)];
    msv_class *cls = changeable_class(), *second = any_class();
    switch (below(10)) {
    case 0:
        replace_object(place, below(4) ? msv_new(second) : NULL);
        break;
    case 1:
        replace_object(place, other ? msv_clone(other) : NULL);
        break;
    case 2:
        replace_class(&classes[below(CLASSES)]);
        break;
    case 3:
    case 4:
        if (msv_set_prototype(*place, other))
            EXPECT(msv_prototype(*place) == other);
        break;
    case 5:
        msv_set_parent(cls, second);
        break;
    case 6:
        msv_add_mixin(cls, second);
        break;
    case 7:
        msv_remove_mixin(cls, second);
        break;
    case 8:
        marked(cls);
        break;
    default:
        msv_reclaim();
    }
}

static bool is_marked(msv_class *cls) { return cls != MSV_CLASS(Thing) && msv_list_methods(cls, NULL, 0) > 0; }

/* A class that lasts would keep an answer for each address that it was asked about, and the heap would seem to leak. */
static void check_object(Thing *object) {
    bool lasts = object->base.isa == MSV_CLASS(Thing) || object->base.isa == MSV_CLASS(Left) ||
                 object->base.isa == MSV_CLASS(Right);
    msv_class *order[LONGEST_ORDER], *asked = lasts ? MSV_CLASS(Left) : any_class();
    size_t length = msv_list_order(object->base.isa, order, LONGEST_ORDER);
    EXPECT(length <= LONGEST_ORDER && *MSV_PRIVATE(Thing, object) == object);
    uintptr_t path = 1;
    bool is_kind = false;
    while (length-- > 0) {
        is_kind |= order[length] == asked;
        if (order[length] != MSV_CLASS(msv_object) && is_marked(order[length]))
            path = 31 * path + (uintptr_t)order[length];
    }
    EXPECT(MSV_SEND(object, path) == path && msv_is_kind_of(object, asked) == is_kind);
}

/* Mixing in a created class would bring its class side, so only a class with no such mixin can be checked by its parents. */
static void check_class_side(msv_class *cls) {
    msv_class *parent = msv_class_parent(cls);
    EXPECT(msv_is_kind_of(cls, msv_own_class(parent)));
    if (msv_list_order(msv_own_class(cls), NULL, 0) == 1 + msv_list_order(msv_own_class(parent), NULL, 0))
        EXPECT(MSV_SEND(cls, rank) == MSV_SEND(parent, rank));
}

static void play_round(void) {
    for (int i = 0; i < STEPS; i++) {
        change_something();
        Thing *object = objects[below(OBJECTS)];
        msv_class *cls = classes[below(CLASSES)];
        if (object)
            check_object(object);
        if (cls && !below(4))
            check_class_side(cls);
    }
    for (int i = 0; i < OBJECTS; i++)
        replace_object(&objects[i], NULL);
    for (int i = 0; i < CLASSES * CLASSES; i++)
        if (classes[i % CLASSES])
            replace_class(&classes[i % CLASSES]);
    msv_reclaim();
    EXPECT(alive == 0);
}

static void ignore(const char *reason) { (void)reason; }

int main(void) {
    msv_set_error_handler(ignore);
    long before = 0;
    for (int round = 0; round < ROUNDS; round++) {
        before = round == 200 ? heap_in_use() : before;
        play_round();
    }
    EXPECT(heap_in_use() - before < 32000);
}

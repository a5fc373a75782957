// An object's own class as a parent, a mixin and a class to instantiate; and prototypes of other classes.
// RUN: %each_build %t %s
#include "fixtures.h"

MSV_SELECTOR(int, value);
MSV_SELECTOR(int, rank);
MSV_SELECTOR(int, oddity);
typedef struct {
    msv_object base;
    int number;
} Thing;
MSV_DEFINE_STATIC_CLASS(Thing, msv_object);
MSV_METHOD(Thing, int, value) { return self->number; }
MSV_METHOD(Thing, void, dealloc) { trace("~%d ", self->number); }
MSV_METHOD(Thing, void, msv_cloned) {}
MSV_CLASS_METHOD(Thing, int, rank) { return 1; }

EMPTY_CLASS(Odd, Thing);
MSV_METHOD(Odd, int, oddity) { return 7; }
MSV_CLASS_METHOD(Odd, int, rank) { return 2; }

typedef struct {
    Thing base;
    char *name;
} Named;
MSV_DEFINE_STATIC_CLASS(Named, Thing);
MSV_METHOD(Named, int, value) { return 100 + MSV_SUPER(value); }
MSV_METHOD(Named, void, dealloc) {
    trace("name ");
    free(self->name);
}

EMPTY_CLASS(Firm, Thing);
MSV_FINAL_METHOD(Firm, int, oddity) { return 8; }
typedef struct {
    Thing base;
} Sealed;
MSV_DECLARE_CLASS(Sealed);
MSV_DEFINE_FINAL_CLASS(Sealed, Thing);

MSV_FUNCTION(Thing, int, doubled) { return 2 * MSV_SUPER(value); }
MSV_FUNCTION(Thing, int, negated) { return -MSV_SUPER(value); }
MSV_FUNCTION(Thing, int, zero) { return 0; }

NOINLINE int value_of(void *object) { return MSV_SEND(object, value); }

static void *make(msv_class *cls, int number) {
    Thing *thing = msv_new(cls);
    thing->number = number;
    return thing;
}

static void *make_doubler(msv_class *cls, int number) {
    void *object = make(cls, number);
    EXPECT(MSV_SET_OWN_METHOD(object, value, doubled));
    return object;
}

static void check_instances(void) {
    Thing *model = make_doubler(MSV_CLASS(Thing), 1), *instance = msv_new(msv_own_class(model)), placed = {.number = 4};
    EXPECT(instance->number == 0 && msv_prototype(instance) == model && msv_class_of(instance) == MSV_CLASS(Thing));
    EXPECT(value_of(msv_init(&placed, msv_own_class(model))) == 8);
    EXPECT_TRACE((msv_release(model), msv_release(&placed)), "~4 ");
    EXPECT_TRACE(msv_release(instance), "~0 ~1 ");
}

static void check_subclasses(void) {
    void *model = make_doubler(MSV_CLASS(Thing), 1);
    msv_class *cls = msv_class_create("Heir", msv_own_class(model), sizeof(Named));
    msv_class *lower = msv_class_create("Lower", cls, 0);
    void *heir = make(lower, 3);
    EXPECT(value_of(heir) == 6 && msv_class_of(heir) == lower && MSV_SEND(lower, rank) == 1);
    EXPECT(MSV_CAST(Thing, heir) && msv_is_kind_of(heir, msv_own_class(model)) && !MSV_CAST(Odd, heir));
    EXPECT(MSV_SET_OWN_METHOD(model, value, negated) && value_of(heir) == -3);
    EXPECT(MSV_SET_METHOD(cls, value, doubled) && value_of(heir) == -6);
    EXPECT_REFUSED(msv_set_parent(msv_own_class(model), lower), "that would make a cycle");

    EXPECT(msv_set_parent(msv_own_class(model), MSV_CLASS(Odd)));
    EXPECT(MSV_SEND(heir, oddity) == 7 && MSV_CAST(Odd, heir) && MSV_SEND(lower, rank) == 2);
    EXPECT(strcmp(msv_class_name(cls), "Heir") == 0);

    EXPECT_TRACE((msv_release(model), msv_class_dispose(lower), msv_class_dispose(cls)), "");
    EXPECT_TRACE(msv_release(heir), "~3 ~1 ");
}

static void check_moving_a_class(void) {
    void *model = make_doubler(MSV_CLASS(Thing), 1), *odd = make(MSV_CLASS(Odd), 5);
    EXPECT(value_of(odd) == 5 && msv_set_parent(MSV_CLASS(Odd), msv_own_class(model)) && value_of(odd) == 10);
    EXPECT(msv_set_parent(MSV_CLASS(Odd), MSV_CLASS(Thing)) && value_of(odd) == 5);
    EXPECT_TRACE((msv_release(model), msv_release(odd)), "~5 ");
    EXPECT_TRACE(msv_reclaim(), "~1 ");

    void *sealed = MSV_NEW(Sealed);
    EXPECT_REFUSED(msv_class_create("Heir", msv_own_class(sealed), 0), "cannot inherit from Sealed, which is final");
    EXPECT_REFUSED(msv_class_create("Heir", msv_own_class(MSV_CLASS(Thing)), 0),
                   "cannot inherit from the class object");
    EXPECT_TRACE(msv_release(sealed), "~0 ");
}

static void check_mixins(void) {
    void *root = make_doubler(MSV_CLASS(Odd), 1), *trait = msv_clone(root), *bare = msv_new(MSV_CLASS(msv_object));
    ((Thing *)trait)->number = 2;
    msv_class *cls = msv_class_create("User", MSV_CLASS(Thing), 0);
    void *user = make(cls, 3);
    EXPECT(value_of(user) == 3 && !MSV_CAST(Odd, user) && msv_add_mixin(cls, msv_own_class(trait)));
    EXPECT(value_of(user) == 6 && MSV_SEND(user, oddity) == 7 && MSV_CAST(Odd, user) && MSV_SEND(cls, rank) == 1);
    EXPECT(MSV_SET_OWN_METHOD(trait, value, negated) && value_of(user) == -6);
    EXPECT_REFUSED(msv_add_mixin(msv_own_class(bare), msv_own_class(trait)), "not made with that class's fields");
    EXPECT_REFUSED(msv_add_mixin(MSV_CLASS(Thing), msv_own_class(trait)), "that would make a cycle");
    EXPECT_REFUSED(msv_add_mixin(msv_own_class(cls), msv_own_class(bare)), "cannot mix in an instance of msv_object");
    EXPECT(msv_remove_mixin(cls, msv_own_class(trait)) && value_of(user) == 3 && !MSV_CAST(Odd, user));
    EXPECT(msv_add_mixin(cls, msv_own_class(trait)));
    EXPECT_TRACE((msv_release(root), msv_release(trait), msv_release(bare), msv_reclaim(), msv_class_dispose(cls)), "");
    EXPECT_TRACE(msv_release(user), "~3 ~2 ~1 ");
}

/* The object keeps its class, and so its dealloc. */
static void check_prototypes(void) {
    void *thing = make_doubler(MSV_CLASS(Thing), 1), *odd = make(MSV_CLASS(Odd), 2);
    Named *named = make(MSV_CLASS(Named), 3), *kin = make(MSV_CLASS(Named), 4);
    named->name = strdup("name");
    EXPECT(msv_set_prototype(named, thing) && msv_set_prototype(named, thing) && msv_prototype(named) == thing);
    EXPECT(value_of(named) == 206 && msv_class_of(named) == MSV_CLASS(Named));
    EXPECT_REFUSED(msv_set_prototype(thing, kin), "not made with that class's fields");
    EXPECT(msv_set_prototype(named, kin) && msv_prototype(named) == kin && value_of(named) == 103);
    EXPECT(msv_set_prototype(named, odd) && msv_prototype(named) == odd && MSV_SEND(named, oddity) == 7);
    EXPECT(msv_set_prototype(odd, thing) && value_of(named) == 206);
    EXPECT_REFUSED(msv_set_prototype(thing, odd), "that would make a cycle");
    EXPECT(msv_set_prototype(named, NULL) && !msv_prototype(named) && !MSV_RESPONDS(named, oddity));
    EXPECT(msv_set_prototype(named, odd));
    EXPECT_TRACE((msv_release(thing), msv_release(odd), msv_release(kin), msv_reclaim()), "name ~4 ");
    EXPECT_TRACE(msv_release(named), "name ~3 ~2 ~1 ");
}

/* A direct call of a borrowed final method would outlast the borrowing, and pass by the borrower's lookup function. */
static void check_finals(void) {
    void *firm = make(MSV_CLASS(Firm), 1), *thing = make(MSV_CLASS(Thing), 2);
    EXPECT_REFUSED(msv_set_prototype(thing, firm), "Firm has final methods");
    EXPECT_REFUSED(msv_add_mixin(MSV_CLASS(Odd), msv_own_class(firm)), "Firm has final methods");
    EXPECT(!MSV_CAST(Firm, thing) && msv_set_prototype(firm, thing) && MSV_SEND(firm, oddity) == 8);
    EXPECT_TRACE((msv_release(thing), msv_release(firm)), "~1 ~2 ");
}

/* Nor may the prototype's class gain any later. */
static void check_later_finals(void) {
    msv_class *moving = msv_class_create("Moving", MSV_CLASS(Thing), 0);
    void *prototype = make(moving, 1), *thing = make(MSV_CLASS(Thing), 2);
    EXPECT(msv_set_prototype(thing, prototype));
    EXPECT_REFUSED(msv_set_parent(moving, MSV_CLASS(Firm)), "Firm has final methods");
    EXPECT_TRACE((msv_release(prototype), msv_release(thing)), "~2 ~1 ");
    EXPECT(msv_class_dispose(moving));
}

/* The taker may gain them in the same move. */
static void check_shared_finals(void) {
    msv_class *moving = msv_class_create("Moving", MSV_CLASS(Thing), 0), *heir = msv_class_create("Heir", moving, 0);
    void *prototype = make(moving, 1), *thing = make(heir, 2);
    EXPECT(msv_set_prototype(thing, prototype) && MSV_SET_OWN_METHOD(thing, oddity, zero));
    EXPECT_REFUSED(msv_set_parent(moving, MSV_CLASS(Firm)), "oddity of Firm is final");
    EXPECT(!MSV_CAST(Firm, thing) && MSV_REMOVE_OWN_METHOD(thing, oddity));
    EXPECT(msv_set_parent(moving, MSV_CLASS(Firm)) && MSV_SEND(thing, oddity) == 8);
    EXPECT_TRACE((msv_release(prototype), msv_release(thing)), "~2 ~1 ");
    EXPECT(msv_class_dispose(heir) && msv_class_dispose(moving));
}

/* Each has been the other's prototype, and neither keeps the other for good. */
static void check_swapped_roles(void) {
    void *thing = make_doubler(MSV_CLASS(Thing), 1), *odd = make_doubler(MSV_CLASS(Odd), 2);
    EXPECT(msv_set_prototype(thing, odd) && msv_set_prototype(thing, NULL) && msv_set_prototype(odd, thing));
    EXPECT_TRACE((msv_release(thing), msv_release(odd), msv_reclaim()), "~2 ~1 ");
}

static void check_all(void) {
    check_instances();
    check_subclasses();
    check_mixins();
    check_prototypes();
    check_finals();
    check_later_finals();
    check_shared_finals();
    check_swapped_roles();
}

int main(void) {
    check_moving_a_class();
    for (int i = 0; i < 20; i++)
        check_all();
    long before = heap_in_use();
    for (int i = 0; i < 1000; i++)
        check_all();
    EXPECT(heap_in_use() - before < 16000);
}

// Own methods, clones and prototypes.
// RUN: %each_build %t %s
#include "fixtures.h"

MSV_SELECTOR(int, value);
MSV_SELECTOR(int, extra);
typedef struct {
    msv_object base;
    int number;
    char *name;
} Thing;
MSV_DECLARE_CLASS(Thing);
MSV_DEFINE_CLASS(Thing, msv_object);
EMPTY_CLASS(Special, Thing);
EMPTY_CLASS(Doubling, msv_object);
MSV_METHOD(Thing, int, value) { return self->number; }
MSV_METHOD(Thing, void, msv_cloned) { self->name = strdup(self->name); }
MSV_METHOD(Thing, void, dealloc) {
    trace("~%d ", self->number);
    free(self->name);
}
MSV_METHOD(Doubling, int, value) { return 2 * MSV_SUPER(value); }
MSV_FUNCTION(Thing, int, plus_ten) { return 10 + MSV_SUPER(value); }
MSV_FUNCTION(Thing, int, negated) { return -MSV_SUPER(value); }
MSV_FUNCTION(Special, int, special) { return 0; }

typedef struct {
    msv_object base;
    void *buffer;
} Owner;
MSV_DECLARE_CLASS(Owner);
MSV_DEFINE_CLASS(Owner, msv_object);
MSV_METHOD(Owner, void, dealloc) { free(self->buffer); }

NOINLINE int value_of(Thing *thing) { return MSV_SEND(thing, value); }
static Thing *new_thing(int number) {
    Thing *thing = MSV_NEW(Thing, .number = number);
    thing->name = strdup("thing");
    return thing;
}
static Thing *clone_as(Thing *prototype, int number) {
    Thing *clone = msv_clone(prototype);
    EXPECT(clone->number == prototype->number && clone->name != prototype->name);
    clone->number = number;
    return clone;
}

static void check_own_methods(void) {
    Thing *thing = new_thing(1), *other = new_thing(2);
    EXPECT(value_of(thing) == 1 && value_of(other) == 2);
    EXPECT(MSV_SET_OWN_METHOD(thing, value, plus_ten) && MSV_SET_OWN_METHOD(thing, extra, negated));
    EXPECT(value_of(thing) == 11 && value_of(other) == 2 && MSV_SEND(thing, extra) == -1);
    EXPECT(!MSV_RESPONDS(other, extra) && msv_class_of(thing) == MSV_CLASS(Thing));
    EXPECT(msv_add_mixin(msv_own_class(thing), MSV_CLASS(Doubling)) && value_of(thing) == 12 && value_of(other) == 2);
    EXPECT(MSV_REMOVE_OWN_METHOD(thing, value) && value_of(thing) == 2);
    EXPECT(!MSV_REMOVE_OWN_METHOD(other, value));
    EXPECT_REFUSED(MSV_SET_OWN_METHOD(thing, value, special), "Self is Special cannot be the method value of one");
    EXPECT_REFUSED(MSV_SET_OWN_METHOD(NULL, value, negated), "NULL cannot have methods");
    EXPECT_TRACE((msv_release(thing), msv_release(other)), "~1 ~2 ");
}

static void check_delegation(void) {
    Thing *root = new_thing(1), *child = clone_as(root, 2), *twin = clone_as(root, 3), *grandchild = clone_as(child, 4);
    EXPECT(msv_prototype(grandchild) == child && msv_prototype(child) == root && msv_prototype(twin) == root);
    EXPECT(!msv_prototype(root) && !msv_prototype(NULL) && !msv_prototype(MSV_CLASS(Thing)));
    EXPECT(value_of(twin) == 3 && value_of(grandchild) == 4 && msv_class_of(grandchild) == MSV_CLASS(Thing));
    EXPECT(MSV_SET_OWN_METHOD(root, value, plus_ten) && value_of(twin) == 13 && value_of(grandchild) == 14);
    EXPECT(MSV_SET_OWN_METHOD(child, value, negated) && value_of(twin) == 13 && value_of(grandchild) == -14);
    EXPECT(MSV_REMOVE_OWN_METHOD(root, value) && value_of(twin) == 3 && value_of(grandchild) == -4);
    EXPECT_TRACE((msv_release(root), msv_release(child), msv_release(twin)), "~3 ");
    EXPECT_TRACE(msv_release(grandchild), "~4 ~2 ~1 ");
}

static void check_changing_prototype(void) {
    Thing *first = new_thing(1), *second = new_thing(2), *clone = clone_as(first, 3);
    EXPECT(MSV_SET_OWN_METHOD(first, value, plus_ten) && MSV_SET_OWN_METHOD(second, value, negated));
    EXPECT(value_of(clone) == 13);
    EXPECT_REFUSED(msv_set_prototype(first, clone), "that would make a cycle");
    EXPECT_REFUSED(msv_set_prototype(first, first), "that would make a cycle");
    void *stranger = MSV_NEW(Owner);
    EXPECT_REFUSED(msv_set_prototype(clone, stranger), "its instances were not made with that class's fields");
    EXPECT_REFUSED(msv_set_prototype(clone, MSV_CLASS(Thing)), "cannot inherit from the class object Thing");
    msv_release(stranger);
    EXPECT(value_of(clone) == 13 && value_of(first) == 11);

    EXPECT(msv_set_prototype(clone, second) && msv_prototype(clone) == second && value_of(clone) == -3);
    EXPECT_TRACE((msv_release(first), msv_release(second)), "");
    EXPECT_TRACE(msv_reclaim(), "~1 ");
    EXPECT(msv_set_prototype(clone, NULL) && !msv_prototype(clone) && value_of(clone) == 3);
    EXPECT_TRACE(msv_release(clone), "~3 ~2 ");
}

static void check_changing_class(void) {
    msv_class *old = msv_class_create("Old", NULL, 0), *newer = msv_class_create("Newer", NULL, 0);
    void *object = msv_new(old), *clone = msv_clone(object);
    EXPECT(msv_own_class(clone) && msv_set_parent(msv_own_class(object), newer) && msv_class_dispose(old));
    EXPECT(msv_class_of(clone) == newer);
    EXPECT_REFUSED(msv_unlock(clone), "cannot unlock an instance of Newer");
    msv_release(object);
    msv_release(clone);
    EXPECT(msv_class_dispose(newer));
}

static void check_what_is_copied(void) {
    void *owner = MSV_NEW(Owner), *padded = msv_new_with_bytes(MSV_CLASS(Doubling), 300);
    EXPECT_REFUSED(msv_clone(owner), "Owner has a dealloc method but no msv_cloned");
    EXPECT_REFUSED(msv_clone(MSV_CLASS(Thing)), "cannot clone the class Thing");
    ((char *)msv_trailing_bytes(padded))[299] = 'z';
    EXPECT(msv_lock(padded));
    void *clone = msv_clone(padded);
    EXPECT(((char *)msv_trailing_bytes(clone))[299] == 'z');
    EXPECT_REFUSED(msv_unlock(clone), "does not hold its lock");
    EXPECT(msv_unlock(padded));
    msv_release(clone);
    msv_release(padded);
    msv_release(owner);
}

int main(void) {
    check_own_methods();
    check_delegation();
    check_changing_prototype();
    check_changing_class();
    check_what_is_copied();
}

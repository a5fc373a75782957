// Mixins, changes of parent, classes made at run time, and what introspection says of them.
// RUN: %each_build %t %s
#include "fixtures.h"

MSV_SELECTOR(void, walk);
MSV_SELECTOR(int, family);

#define TRACED_CLASS(Name, Parent) \
    EMPTY_CLASS(Name, Parent);     \
    MSV_METHOD(Name, void, walk) { \
        trace(#Name " ");          \
        MSV_SUPER(walk);           \
    }
MSV_METHOD(msv_object, void, walk) { trace("."); }
TRACED_CLASS(Old, msv_object)
TRACED_CLASS(New, msv_object)
TRACED_CLASS(Child, Old)
TRACED_CLASS(Leaf, Child)
TRACED_CLASS(Red, msv_object)
TRACED_CLASS(Blue, msv_object)
TRACED_CLASS(Green, msv_object)
TRACED_CLASS(Picky, New)
TRACED_CLASS(Painted, Old)
MSV_MIXINS(Painted, Red, Blue);
MSV_CLASS_METHOD(Old, int, family) { return 1; }
MSV_CLASS_METHOD(New, int, family) { return 2; }
MSV_CLASS_METHOD(Red, int, family) { return 10 + MSV_SUPER(family); }
MSV_FUNCTION(msv_object, void, stop) { trace("stop"); }

typedef struct {
    msv_object base;
    long fields[4];
} Wide;
MSV_DEFINE_STATIC_CLASS(Wide, msv_object);
typedef struct {
    msv_object base;
} Sealed;
MSV_DECLARE_CLASS(Sealed);
MSV_DEFINE_FINAL_CLASS(Sealed, msv_object);

NOINLINE void walk(void *object) { MSV_SEND(object, walk); }
NOINLINE int family_of(msv_class *cls) { return MSV_SEND(cls, family); }
/* The first walk fills every site on the way, and the second hits them. */
#define EXPECT_WALK(object, order) (EXPECT_TRACE(walk(object), order), EXPECT_TRACE(walk(object), order))

static void trace_order(msv_class *cls) {
    msv_class *order[16];
    size_t count = msv_list_order(cls, order, 16);
    for (size_t i = 0; i < count; i++)
        trace("%s ", msv_class_name(order[i]));
}

static void check_mixins(void *leaf) {
    void *painted = MSV_NEW(Painted);
    EXPECT_WALK(painted, "Painted Blue Red Old .");
    EXPECT(family_of(MSV_CLASS(Painted)) == 11 && family_of(MSV_CLASS(Leaf)) == 1);
    EXPECT_WALK(leaf, "Leaf Child Old .");
    EXPECT(msv_add_mixin(MSV_CLASS(Child), MSV_CLASS(Red)) && family_of(MSV_CLASS(Leaf)) == 11);
    EXPECT_WALK(leaf, "Leaf Child Red Old .");
    EXPECT(msv_add_mixin(MSV_CLASS(Blue), MSV_CLASS(Green)) && msv_add_mixin(MSV_CLASS(Leaf), MSV_CLASS(Blue)));
    EXPECT_WALK(painted, "Painted Blue Green Red Old .");
    EXPECT(msv_add_mixin(MSV_CLASS(Leaf), MSV_CLASS(Red)));
    EXPECT_WALK(leaf, "Leaf Blue Green Child Red Old .");
    EXPECT_TRACE(trace_order(msv_own_class(leaf)), "Leaf Leaf Blue Green Child Red Old msv_object ");
    EXPECT(msv_is_kind_of(leaf, MSV_CLASS(Green)) && MSV_CAST(Red, leaf) == leaf);

    EXPECT_REFUSED(msv_add_mixin(MSV_CLASS(Green), MSV_CLASS(Blue)),
                   "Green cannot mix in Blue: that would make a cycle");
    EXPECT_REFUSED(msv_add_mixin(MSV_CLASS(Red), MSV_CLASS(Red)), "cycle");
    EXPECT_REFUSED(msv_set_parent(MSV_CLASS(Green), MSV_CLASS(Leaf)), "cycle");
    EXPECT_REFUSED(msv_add_mixin(MSV_CLASS(Leaf), MSV_CLASS(Red)), "Leaf already mixes in Red");
    EXPECT_REFUSED(msv_add_mixin(MSV_CLASS(Leaf), MSV_CLASS(Wide)), "Wide is no mixin");
    EXPECT_REFUSED(msv_add_mixin(MSV_CLASS(Leaf), MSV_CLASS(Sealed)), "Sealed is no mixin: it is final");
    EXPECT_REFUSED(msv_add_mixin(MSV_CLASS(Leaf), MSV_CLASS(Picky)), "Picky, which needs a kind of New");
    EXPECT_REFUSED(msv_remove_mixin(MSV_CLASS(Leaf), MSV_CLASS(Green)), "Leaf does not mix in Green");
    EXPECT_WALK(leaf, "Leaf Blue Green Child Red Old .");

    EXPECT(MSV_SET_METHOD(MSV_CLASS(Green), walk, stop));
    EXPECT_WALK(leaf, "Leaf Blue stop");
    EXPECT(msv_remove_mixin(MSV_CLASS(Leaf), MSV_CLASS(Blue)) && msv_remove_mixin(MSV_CLASS(Child), MSV_CLASS(Red)));
    EXPECT_WALK(leaf, "Leaf Red Child Old .");
    EXPECT(msv_remove_mixin(MSV_CLASS(Leaf), MSV_CLASS(Red)) && !MSV_CAST(Red, leaf) &&
           family_of(MSV_CLASS(Leaf)) == 1);
    msv_release(painted);
}

static void check_parents(void *leaf) {
    void *in_use = MSV_NEW(New);
    EXPECT_WALK(in_use, "New .");
    EXPECT_WALK(leaf, "Leaf Child Old .");
    EXPECT(msv_set_parent(MSV_CLASS(Child), MSV_CLASS(New)) && family_of(MSV_CLASS(Leaf)) == 2);
    EXPECT_WALK(leaf, "Leaf Child New .");
    EXPECT(MSV_SET_METHOD(MSV_CLASS(Old), walk, stop) && !MSV_CAST(Old, leaf) && MSV_CAST(New, leaf));

    EXPECT_REFUSED(msv_set_parent(MSV_CLASS(New), MSV_CLASS(Leaf)), "New cannot inherit from class Leaf: that would");
    EXPECT_REFUSED(msv_set_parent(MSV_CLASS(New), MSV_CLASS(New)), "cycle");
    EXPECT_REFUSED(msv_set_parent(MSV_CLASS(Child), MSV_CLASS(Wide)), "have 16 bytes, fewer than the 48 of its parent");
    EXPECT_REFUSED(msv_set_parent(MSV_CLASS(Child), MSV_CLASS(Sealed)), "Sealed, which is final");
    EXPECT_REFUSED(msv_set_parent(MSV_CLASS(msv_object), MSV_CLASS(New)), "cannot change");
    EXPECT_REFUSED(msv_set_parent(MSV_CLASS(Child), NULL), "a class was expected");
    EXPECT_WALK(leaf, "Leaf Child New .");

    msv_class *made = msv_class_create("Made", MSV_CLASS(New), 0);
    EXPECT(msv_set_parent(MSV_CLASS(Child), made) && MSV_SET_METHOD(made, walk, stop));
    EXPECT_WALK(leaf, "Leaf Child stop");
    EXPECT_REFUSED(msv_class_dispose(made), "class Made is still in use by class Child");
    EXPECT(msv_set_parent(MSV_CLASS(Child), MSV_CLASS(New)) && msv_class_dispose(made));
    EXPECT_WALK(leaf, "Leaf Child New .");
    msv_release(in_use);
}

MSV_SELECTOR(int, fixed);
EMPTY_CLASS(Rival, msv_object);
EMPTY_CLASS(Firm, Old);
EMPTY_CLASS(Heir, Firm);
MSV_METHOD(Rival, int, fixed) { return 1; }
MSV_FINAL_METHOD(Firm, int, fixed) { return 2; }
MSV_SELECTOR(int, pinned);
MSV_METHOD(Sealed, int, pinned) { return 3; }
MSV_FUNCTION(Heir, int, zero) { return 0; }

/* Taking the mixin from the ancestor moves it in front of the final method. */
static void check_final_outlasts_mixins(void) {
    void *heir = MSV_NEW(Heir);
    EXPECT_REFUSED(msv_add_mixin(MSV_CLASS(Heir), MSV_CLASS(Rival)), "the method fixed of Firm is final");
    EXPECT_REFUSED(msv_add_mixin(MSV_CLASS(Leaf), MSV_CLASS(Firm)), "Firm is no mixin: it is final or has final");
    EXPECT(msv_add_mixin(MSV_CLASS(Old), MSV_CLASS(Rival)) && msv_add_mixin(MSV_CLASS(Heir), MSV_CLASS(Rival)));
    EXPECT(msv_remove_mixin(MSV_CLASS(Old), MSV_CLASS(Rival)) && MSV_SEND(heir, fixed) == 2);
    /* That is no reason to refuse a change to another selector, even one that is final elsewhere. */
    EXPECT(MSV_SET_METHOD(MSV_CLASS(Heir), pinned, zero));
    msv_release(heir);
}

static void check_created_classes(void) {
    char name[] = "Made";
    msv_class *older = msv_class_create(name, NULL, 0), *newer = msv_class_create(name, MSV_CLASS(Wide), 100);
    name[0] = '\0';
    EXPECT(msv_class_named("Made") == newer && msv_class_instance_size(newer) == 100);
    EXPECT(msv_class_parent(older) == MSV_CLASS(msv_object) && msv_class_instance_size(older) == sizeof(msv_object));
    EXPECT(msv_class_dispose(newer) && msv_class_named("Made") == older);
    EXPECT(msv_class_dispose(older) && !msv_class_named("Made"));
    EXPECT_REFUSED(msv_class_create("Small", MSV_CLASS(Wide), 24), "Small have 24 bytes, fewer than the 48");
    EXPECT_REFUSED(msv_class_create(NULL, NULL, 0), "a class needs a name");
    EXPECT_REFUSED(msv_class_dispose(MSV_CLASS(Leaf)), "class Leaf was not made by msv_class_create");
    EXPECT(!msv_class_named("Small"));
}

static void check_introspection(void *leaf) {
    EXPECT(msv_class_of(leaf) == MSV_CLASS(Leaf) && msv_class_of(MSV_CLASS(Leaf)) == MSV_CLASS(msv_class));
    EXPECT(!msv_class_of(NULL) && !msv_class_parent(MSV_CLASS(msv_object)) && !MSV_CAST(Leaf, NULL));
    EXPECT(msv_class_named("Leaf") == MSV_CLASS(Leaf) && !msv_class_named("Wide") && !msv_class_named(NULL));
    EXPECT(msv_is_kind_of(leaf, MSV_CLASS(msv_object)) && !MSV_CAST(Leaf, MSV_CLASS(Leaf)));

    const msv_selector *selectors[2] = {NULL, NULL};
    EXPECT(msv_list_methods(MSV_CLASS(Green), selectors, 2) == 1 && selectors[0] == MSV_SELECTOR_OF(walk));
    EXPECT(msv_list_methods(msv_own_class(MSV_CLASS(Red)), selectors, 2) == 1 &&
           selectors[0] == MSV_SELECTOR_OF(family));
    EXPECT(msv_list_methods(MSV_CLASS(Leaf), NULL, 0) == 1 && msv_list_methods(msv_own_class(leaf), NULL, 0) == 0);
    EXPECT(msv_list_order(MSV_CLASS(Leaf), NULL, 0) == 4 && !selectors[1]);

    msv_class *order[3];
    void *clone = msv_clone(leaf);
    EXPECT(msv_list_order(msv_own_class(clone), order, 3) == 6 && order[1] == msv_own_class(leaf));
    EXPECT(msv_list_order(msv_own_class(MSV_CLASS(Leaf)), order, 3) == 5 && order[2] == msv_own_class(MSV_CLASS(New)));
    msv_release(clone);
}

int main(void) {
    void *leaf = MSV_NEW(Leaf);
    check_mixins(leaf);
    check_parents(leaf);
    check_final_outlasts_mixins();
    check_created_classes();
    check_introspection(leaf);
    msv_release(leaf);
}

// Clones and deaths follow a description: alone, beside a class's own methods, under inheritance and after a failed construction.
// RUN: %each_build %t %s
#include "fixtures.h"

typedef struct {
    msv_object base;
    char name;
} Part;
MSV_DEFINE_STATIC_CLASS(Part, msv_object);
MSV_METHOD(Part, void, dealloc) { trace("~%c", self->name); }
static Part *part(char name) { return MSV_NEW(Part, .name = name); }

typedef struct {
    int count;
    Part *part;
} Slot;
MSV_DESCRIBE(Slot, count, MSV_OWNED(part, Part));

typedef struct {
    msv_object base;
    Part *one, *borrowed;
    void *several[2];
    Slot slots[2];
    char *label;
    msv_weak watched;
} Box;
MSV_DEFINE_STATIC_CLASS(Box, msv_object);
MSV_DESCRIBE_CLASS(Box, MSV_OWNED(one), MSV_BORROWED(borrowed), MSV_OWNED(several), MSV_NESTED(slots, Slot),
                   MSV_OWNED(label), MSV_WEAK(watched, Part));

static void alone(void) {
    Part *outside = part('z');
    Box *box = MSV_NEW(Box, .one = part('a'), .borrowed = outside, .several = {msv_tagged(0, 1), part('b')},
                       .slots[1].part = part('c'), .label = strdup("label"));
    msv_weak_store(&box->watched, outside);
    Box *clone = msv_clone(box);
    EXPECT(clone->one == box->one && clone->label != box->label && strcmp(clone->label, "label") == 0);
    msv_weak_store(&box->watched, NULL);
    Part *seen = msv_weak_load(&clone->watched);
    EXPECT(seen == outside);
    msv_release(seen);
    EXPECT_TRACE(msv_release(clone), "");
    EXPECT_TRACE(msv_release(box), "~a~b~c");
    EXPECT_TRACE(msv_release(outside), "~z");
}

typedef struct {
    Box base;
    Part *lid;
} Crate;
typedef struct {
    Part *hinge;
} CrateFields;
MSV_DECLARE_CLASS(Crate);
MSV_DEFINE_FINAL_CLASS(Crate, Box);
MSV_DEFINE_PRIVATE(Crate, CrateFields);
MSV_DESCRIBE_CLASS(Crate, MSV_OWNED(lid));
MSV_DESCRIBE_PRIVATE(Crate, MSV_OWNED(hinge));
MSV_METHOD(Crate, void, dealloc) {
    trace("[%c%c%c]", self->lid->name, MSV_PRIVATE(Crate, self)->hinge->name, self->base.one->name);
    MSV_ASSIGN(MSV_PRIVATE(Crate, self)->hinge, NULL);
}
// Each releases the share that the clone already has, even in a field of its parent's.
MSV_METHOD(Crate, void, msv_cloned) {
    MSV_ADOPT(self->lid, part('L'));
    MSV_ADOPT(self->base.one, part('O'));
}

static void with_methods(void) {
    Crate *crate = MSV_NEW(Crate, .base.one = part('o'), .lid = part('l')), *clone;
    MSV_PRIVATE(Crate, crate)->hinge = part('h');
    EXPECT_TRACE(clone = msv_clone(crate), "");
    EXPECT_TRACE(msv_release(clone), "[LhO]~L~O");
    EXPECT_TRACE(msv_release(crate), "[lho]~h~l~o");
}

typedef struct {
    msv_object base;
    Part *part;
    void *buffer;
} Mixed;
MSV_DEFINE_STATIC_CLASS(Mixed, msv_object);
MSV_DESCRIBE_CLASS(Mixed, MSV_OWNED(part));
MSV_METHOD(Mixed, void, dealloc) { free(self->buffer); }
MSV_FUNCTION(Mixed, void, other_dealloc) { trace("other"); }

static void dealloc_still_needs_cloned(void) {
    Mixed *mixed = MSV_NEW(Mixed, .part = part('m'));
    EXPECT_REFUSED(msv_clone(mixed), "Mixed has a dealloc method but no msv_cloned");
    MSV_SET_METHOD(MSV_CLASS(Mixed), dealloc, other_dealloc);
    EXPECT_TRACE(msv_release(mixed), "other~m");
}

typedef struct {
    msv_object base;
} Tagging;
typedef struct {
    Part *tag;
} TaggingFields;
MSV_DEFINE_STATIC_CLASS(Tagging, msv_object);
MSV_DEFINE_STATIC_PRIVATE(Tagging, TaggingFields);
MSV_DESCRIBE_PRIVATE(Tagging, MSV_OWNED(tag));

static void mixins_and_created_classes(void) {
    msv_class *cls = msv_class_create("Created", MSV_CLASS(Box), 0);
    EXPECT(msv_add_mixin(cls, MSV_CLASS(Tagging)));
    Box *box = msv_new(cls);
    box->one = part('o');
    MSV_PRIVATE(Tagging, MSV_CAST(Tagging, box))->tag = part('t');
    EXPECT_TRACE(msv_release(msv_clone(box)), "");
    EXPECT_TRACE(msv_release(box), "~t~o");
    msv_class_dispose(cls);

    Box local = {.one = part('s')};
    EXPECT_TRACE(msv_release(msv_init(&local, MSV_CLASS(Box))), "~s");
}

typedef struct {
    Box base;
    Part *strap;
} Satchel;
MSV_DEFINE_STATIC_CLASS(Satchel, Box);
MSV_DESCRIBE_CLASS(Satchel, MSV_OWNED(strap));
MSV_METHOD(Satchel, void, dealloc) { trace("[%c]", self->strap->name); }
MSV_METHOD(Satchel, void, msv_cloned) {}

static Satchel *satchel_of(msv_class *cls) {
    Satchel *satchel = msv_new(cls);
    satchel->base.one = part('o');
    satchel->strap = part('s');
    return satchel;
}

static void classes_that_leave_the_order(void) {
    msv_class *cls = msv_class_create("Moved", MSV_CLASS(Satchel), 0);
    EXPECT(msv_add_mixin(cls, MSV_CLASS(Tagging)));
    Satchel *first = satchel_of(cls), *second = satchel_of(cls);
    MSV_PRIVATE(Tagging, MSV_CAST(Tagging, first))->tag = part('t');
    EXPECT(msv_remove_mixin(cls, MSV_CLASS(Tagging)) && msv_set_parent(cls, MSV_CLASS(Box)));
    EXPECT_TRACE(msv_release(msv_clone(first)), "");
    EXPECT_TRACE(msv_release(first), "~t~s~o");
    EXPECT(msv_set_parent(cls, MSV_CLASS(msv_object)) && msv_set_parent(cls, MSV_CLASS(Satchel)));
    EXPECT_TRACE(msv_release(second), "[s]~s~o");
    msv_class_dispose(cls);

    Satchel *single = satchel_of(MSV_CLASS(Satchel));
    EXPECT(msv_set_parent(msv_own_class(single), MSV_CLASS(msv_object)));
    EXPECT_TRACE(msv_release(single), "~s~o");
}

typedef struct {
    Box base;
    Part *early;
} Built;
MSV_DEFINE_STATIC_CLASS(Built, Box);
MSV_DESCRIBE_CLASS(Built, MSV_OWNED(early));
MSV_METHOD(Built, void, dealloc) { trace("dealloc"); }
MSV_INIT_SELECTOR(init, int);
MSV_INIT_METHOD(Box, init, int steps) {
    self->one = part('1');
    return steps > 0;
}
MSV_INIT_METHOD(Built, init, int steps) {
    self->early = part('e');
    return MSV_SUPER_INIT(init, steps) && steps > 1;
}

static void failed_constructions(void) {
    EXPECT_TRACE(EXPECT(!MSV_CREATE(Built, init, 0)), "~e~1");
    EXPECT_TRACE(EXPECT(!MSV_CREATE(Built, init, 1)), "~e~1");
    EXPECT_TRACE(msv_release(MSV_CREATE(Built, init, 2)), "dealloc~e~1");
}

static void structs(void) {
    Slot slot = {1, part('s')}, copy = slot;
    EXPECT(msv_retain_fields(MSV_DESCRIPTION(Slot), &copy));
    EXPECT_TRACE(msv_release_fields(MSV_DESCRIPTION(Slot), &slot), "");
    EXPECT_TRACE(msv_release_fields(MSV_DESCRIPTION(Slot), &copy), "~s");
    EXPECT(!copy.part && copy.count == 1);
}

static void long_chain(void) {
    Box *head = MSV_NEW(Box, .one = part('x'));
    for (int i = 0; i < 100000; i++)
        head = MSV_NEW(Box, .several = {head});
    EXPECT_TRACE(msv_release(head), "~x");
}

int main(void) {
    alone();
    with_methods();
    dealloc_still_needs_cloned();
    mixins_and_created_classes();
    classes_that_leave_the_order();
    failed_constructions();
    structs();
    long_chain();
}

// No change of parent, clone or disposal lets a method or a dealloc loose on bytes that are not its own.
// RUN: %each_build %t %s
#include "fixtures.h"

MSV_SELECTOR(long, size);
typedef struct {
    msv_object base;
    long size;
} Box, Lookalike;
MSV_DEFINE_STATIC_CLASS(Box, msv_object);
MSV_DEFINE_STATIC_CLASS(Lookalike, msv_object);
typedef struct {
    Box base;
    long lid;
} Chest;
MSV_DEFINE_STATIC_CLASS(Chest, Box);
EMPTY_CLASS(Crate, Box);
EMPTY_CLASS(Bare, msv_object);
MSV_METHOD(Box, long, size) { return self->size; }
MSV_METHOD(Crate, long, size) { return -self->base.size; }
MSV_FUNCTION(msv_object, void, note) { trace("note "); }
MSV_FUNCTION(msv_object, long, from_context) { return *(long *)MSV_CONTEXT; }

#define NOT_ITS_FIELDS "its instances were not made with that class's fields"

static void check_parents(void) {
    Chest *chest = MSV_NEW(Chest, .base.size = 3);
    msv_class *wide = msv_class_create("Wide", NULL, 64), *as_wide = msv_class_create("AsWide", NULL, 64);
    EXPECT_REFUSED(msv_set_parent(MSV_CLASS(Chest), MSV_CLASS(Lookalike)), NOT_ITS_FIELDS);
    EXPECT_REFUSED(msv_set_parent(msv_own_class(chest), MSV_CLASS(Lookalike)), NOT_ITS_FIELDS);
    EXPECT_REFUSED(msv_set_parent(wide, MSV_CLASS(Box)), NOT_ITS_FIELDS);
    EXPECT_REFUSED(msv_set_parent(wide, as_wide), NOT_ITS_FIELDS);
    EXPECT(msv_set_parent(MSV_CLASS(Chest), MSV_CLASS(Crate)) && MSV_SEND(chest, size) == -3);

    /* The fields stay, whatever the parent, so there is a way back but none round. */
    EXPECT(msv_set_parent(MSV_CLASS(Chest), MSV_CLASS(Bare)) && !MSV_RESPONDS(chest, size));
    EXPECT_REFUSED(msv_set_parent(MSV_CLASS(Chest), MSV_CLASS(Lookalike)), NOT_ITS_FIELDS);
    EXPECT(msv_set_parent(MSV_CLASS(Chest), MSV_CLASS(Box)) && MSV_SEND(chest, size) == 3);

    /* Two objects that have been moved to one class need not have the same fields. */
    void *box = MSV_NEW(Box), *lookalike = MSV_NEW(Lookalike);
    EXPECT(msv_set_parent(msv_own_class(box), MSV_CLASS(Bare)));
    EXPECT(msv_set_parent(msv_own_class(lookalike), MSV_CLASS(Bare)));
    EXPECT_REFUSED(msv_set_prototype(box, lookalike), NOT_ITS_FIELDS);
    EXPECT(msv_class_dispose(wide) && msv_class_dispose(as_wide));
    msv_release(chest), msv_release(box), msv_release(lookalike);
}

#define NO_CLONED "has a dealloc method but no msv_cloned"

static void check_clones(void) {
    msv_class *mortal = msv_class_create("Mortal", NULL, 0);
    void *header = msv_new(mortal), *box = MSV_NEW(Box);
    EXPECT(MSV_SET_METHOD(mortal, dealloc, note));
    EXPECT_TRACE(msv_release(msv_clone(header)), "note ");

    void *padded = msv_new_with_bytes(mortal, 8);
    EXPECT_REFUSED(msv_clone(padded), "class Mortal " NO_CLONED);
    EXPECT(msv_add_mixin(msv_own_class(box), mortal));
    EXPECT_REFUSED(msv_clone(box), "class Mortal " NO_CLONED);
    EXPECT(MSV_SET_METHOD(mortal, msv_cloned, note));
    EXPECT_TRACE(msv_release(msv_clone(box)), "note note ");
    EXPECT(MSV_SET_OWN_METHOD(box, dealloc, note));
    EXPECT_REFUSED(msv_clone(box), "one instance of Box " NO_CLONED);
    EXPECT_TRACE((msv_release(header), msv_release(padded), msv_release(box)), "note note note note ");
    EXPECT(msv_class_dispose(mortal));
}

static void destroy(void *context) { trace("~%ld ", *(long *)context); }

static msv_class *class_of_size(long *size, msv_class *parent) {
    msv_class *cls = msv_class_create("Sized", parent, 0);
    EXPECT(msv_set_method(cls, MSV_SELECTOR_OF(size), MSV_CLOSURE(size, from_context, size, destroy)));
    return cls;
}

/* Whichever kind of instance is the last keeps the class and its parent. */
static void check_disposal(int last) {
    static long one = 1, two = 2;
    msv_class *parent = class_of_size(&one, NULL), *cls = class_of_size(&two, parent);
    msv_object embedded;
    void *prototype = msv_new(cls);
    void *instances[] = {msv_new(cls), msv_init(&embedded, cls), msv_clone(prototype), MSV_NEW(Bare), MSV_NEW(Bare)};
    EXPECT(msv_set_parent(msv_own_class(instances[3]), cls));
    EXPECT(msv_add_mixin(msv_own_class(instances[4]), parent) && msv_set_parent(msv_own_class(instances[4]), cls));
    msv_release(prototype);
    EXPECT_REFUSED(msv_class_dispose(parent), "still in use by class Sized");
    EXPECT(msv_class_dispose(cls) && msv_class_dispose(parent) && !msv_class_named("Sized"));
    EXPECT_REFUSED(msv_class_dispose(cls), "disposed of already");
    for (int i = 0; i < 5; i++)
        if (i != last)
            EXPECT_TRACE(msv_release(instances[i]), "");
    EXPECT(MSV_SEND(instances[last], size) == 2);
    EXPECT_TRACE(msv_release(instances[last]), "~1 ~2 ");
}

static void check_tagged_values(void) {
    volatile int64_t largest = INT64_MAX >> (64 - MSV_PAYLOAD_BITS);
    EXPECT(msv_payload(msv_tagged(0, largest)) == largest && msv_payload(msv_tagged(0, -largest - 1)) == -largest - 1);
    EXPECT_REFUSED(msv_tagged(0, largest + 1), "576460752303423488 does not fit");
    EXPECT_REFUSED(msv_tagged(0, -largest - 2), "does not fit");
    EXPECT_REFUSED(msv_tagged(MSV_TAGS, 0), "there is no tag 8");
}

int main(void) {
    check_parents();
    check_clones();
    for (int last = 0; last < 5; last++)
        check_disposal(last);
    check_tagged_values();
}

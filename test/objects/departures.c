// A method whose class leaves the lookup order while it runs goes on from where that class stood.
// RUN: %each_build %t %s
#include "fixtures.h"

MSV_SELECTOR(void, walk);
static void (*on_the_way)(void);
static const msv_class *departing;

#define TRACED_CLASS(Name, Parent)          \
    EMPTY_CLASS(Name, Parent);              \
    MSV_METHOD(Name, void, walk) {          \
        trace(#Name " ");                   \
        if (departing == MSV_CLASS(Name))   \
            departing = NULL, on_the_way(); \
        MSV_SUPER(walk);                    \
    }
MSV_METHOD(msv_object, void, walk) { trace("."); }
TRACED_CLASS(Base, msv_object)
TRACED_CLASS(Parent, Base)
TRACED_CLASS(Child, Parent)
TRACED_CLASS(Other, msv_object)
TRACED_CLASS(First, msv_object)
TRACED_CLASS(Second, msv_object)
TRACED_CLASS(Inner, msv_object)
TRACED_CLASS(Last, msv_object)
EMPTY_CLASS(Asker, msv_object);
MSV_METHOD(Asker, msv_answer, msv_find, const msv_selector *selector) { return (msv_answer){.cacheable = !!selector}; }
MSV_MIXINS(Parent, Second, First);
MSV_MIXINS(First, Inner);
MSV_MIXINS(Base, Last, Asker);

#define WHOLE_WALK "Child Parent First Inner Second Base Last ."
static void *child;

static void expect_walks(const msv_class *during, void (*change)(void), const char *afterwards) {
    departing = during;
    on_the_way = change;
    EXPECT_TRACE(MSV_SEND(child, walk), WHOLE_WALK);
    EXPECT_TRACE(MSV_SEND(child, walk), afterwards);

    EXPECT(msv_set_parent(MSV_CLASS(Child), MSV_CLASS(Parent)));
    if (!MSV_CAST(First, child))
        EXPECT(msv_add_mixin(MSV_CLASS(Parent), MSV_CLASS(First)));
    EXPECT_TRACE(MSV_SEND(child, walk), WHOLE_WALK);
}

static void remove_first(void) { EXPECT(msv_remove_mixin(MSV_CLASS(Parent), MSV_CLASS(First))); }
static void move_child(void) { EXPECT(msv_set_parent(MSV_CLASS(Child), MSV_CLASS(Other))); }
static void do_both(void) { remove_first(), move_child(); }

/* First was once Child's own mixin, but it is from Parent that it has just gone. */
static void check_earlier_place_is_ignored(void) {
    remove_first();
    EXPECT(msv_add_mixin(MSV_CLASS(Child), MSV_CLASS(First)) && msv_remove_mixin(MSV_CLASS(Child), MSV_CLASS(First)));
    EXPECT(msv_add_mixin(MSV_CLASS(Parent), MSV_CLASS(First)));
    expect_walks(MSV_CLASS(First), remove_first, "Child Parent Second Base Last .");
}

/* The way back to Inner is now through Child, which has become a descendant of First. */
static void turn_upside_down(void) {
    remove_first();
    EXPECT(msv_remove_mixin(MSV_CLASS(First), MSV_CLASS(Inner)));
    EXPECT(msv_set_parent(MSV_CLASS(First), MSV_CLASS(Child)));
}

static void check_former_mixin_as_descendant(void) {
    departing = MSV_CLASS(Inner);
    on_the_way = turn_upside_down;
    EXPECT_TRACE(MSV_SEND(child, walk), WHOLE_WALK);
}

/* A class that has gone is forgotten by those that it was once a parent or mixin of. */
static void check_forgetting(void) {
    for (int i = 0; i < 200; i++) {
        msv_class *brief = msv_class_create("Brief", NULL, 0);
        EXPECT(msv_add_mixin(MSV_CLASS(Child), brief) && msv_remove_mixin(MSV_CLASS(Child), brief));
        EXPECT(msv_set_parent(MSV_CLASS(Child), brief) && msv_set_parent(MSV_CLASS(Child), MSV_CLASS(Parent)));
        EXPECT(i % 2 || msv_class_dispose(brief));
    }
    expect_walks(MSV_CLASS(Second), move_child, "Child Other .");
}

int main(void) {
    child = MSV_NEW(Child);
    expect_walks(MSV_CLASS(First), remove_first, "Child Parent Second Base Last .");
    expect_walks(MSV_CLASS(Inner), remove_first, "Child Parent Second Base Last .");
    expect_walks(MSV_CLASS(Parent), move_child, "Child Other .");
    expect_walks(MSV_CLASS(Second), move_child, "Child Other .");
    expect_walks(MSV_CLASS(Inner), do_both, "Child Other .");
    check_earlier_place_is_ignored();
    check_forgetting();
    check_former_mixin_as_descendant();
    msv_release(child);
}

// Sites fill, hit, and recover: a cache that is checked but never filled would pass every other test.
// DEFINE: %{check} = %missive_cc -fno-missive-guards -Wl,--wrap=msv_lookup %s -o %t
// RUN: %{check} -O0 && %t
// RUN: %{check} -O2 && %t
// RUN: %{check} -O2 -fmissive-ways=1 -DWAYS=1 && %t
// RUN: %{check} -O3 -fmissive-ways=4 -DWAYS=4 && %t
// RUN: %{check} -O2 -fmissive-ways=8 -DWAYS=8 -flto && %t
// RUN: %{check} -Os -fmissive-ways=2 -DWAYS=2 && %t
#include "fixtures.h"
#include "misses.h"

enum { CLASSES = 16, MANY = 1000 };

MSV_SELECTOR(int, value);
MSV_SELECTOR(int, other);
MSV_SELECTOR(int, layered);
MSV_FAST_SELECTOR(0, int, quick);
EMPTY_CLASS(Base, msv_object);
EMPTY_CLASS(Leaf, Base);
MSV_METHOD(Base, int, value) { return 1; }
MSV_METHOD(Base, int, layered) { return 1; }
MSV_METHOD(Leaf, int, layered) { return 10 + MSV_SUPER(layered); }
MSV_METHOD(Base, int, quick) { return 1; }
MSV_CLASS_METHOD(Base, int, quick) { return 7; }
MSV_CLASS_METHOD(Base, int, value) { return 8; }
MSV_FUNCTION(Base, int, two) { return 2; }
MSV_FUNCTION(Base, int, three) { return 3; }
MSV_FUNCTION(Base, int, context_number) { return (int)(intptr_t)MSV_CONTEXT; }

#define SITE(name, selector) \
    NOINLINE int name(void *receiver) { return MSV_SEND(receiver, selector); }
SITE(single_site, value)
SITE(class_site, value)
SITE(full_site, value)
SITE(crowded_site, value)
SITE(layered_site, layered)
SITE(quick_site, quick)

static void check_one_class(void *leaf) {
    EXPECT(MISSES_IN(MANY, EXPECT(single_site(leaf) == 1)) == 1);
    EXPECT(MISSES_IN(MANY, EXPECT(class_site(MSV_CLASS(Leaf)) == 8)) == 1);

    /* Changes to another selector, a subclass or one other object leave the site alone. */
    void *sibling = MSV_NEW(Leaf);
    EXPECT(MSV_SET_METHOD(MSV_CLASS(Base), other, two) && MSV_SET_OWN_METHOD(sibling, value, two));
    EXPECT(MSV_SET_METHOD(msv_class_create("Below", MSV_CLASS(Leaf), 0), value, two));
    EXPECT(MISSES_IN(MANY, single_site(leaf)) == 0);
    msv_release(sibling);

    for (int i = 0; i < 100000; i++) {
        EXPECT(i % 2 ? MSV_SET_METHOD(MSV_CLASS(Base), value, three) : MSV_SET_METHOD(MSV_CLASS(Base), value, two));
        EXPECT(MISSES_IN(2, EXPECT(single_site(leaf) == 2 + i % 2)) == 1);
    }
    EXPECT(MISSES_IN(MANY, single_site(leaf)) == 0);
}

static void check_many_classes(void) {
    void *objects[CLASSES];
    for (intptr_t i = 0; i < CLASSES; i++) {
        msv_class *cls = msv_class_create("Kind", MSV_CLASS(Base), 0);
        EXPECT(msv_set_method(cls, MSV_SELECTOR_OF(value), MSV_CLOSURE(value, context_number, (void *)i, NULL)));
        objects[i] = msv_new(cls);
    }
    /* However crowded the site, each class misses once. */
    EXPECT(MISSES_IN(MANY, EXPECT(crowded_site(objects[run % CLASSES]) == run % CLASSES)) == CLASSES);
#ifdef WAYS
    /* The tables have the answers now, so another site misses only to fill its ways. */
    EXPECT(MISSES_IN(MANY, EXPECT(full_site(objects[run % CLASSES]) == run % CLASSES)) == WAYS);
#endif
    for (int i = 0; i < CLASSES; i++)
        msv_release(objects[i]);
}

static void check_super_site(void *leaf) {
    EXPECT(MISSES_IN(MANY, EXPECT(layered_site(leaf) == 11)) >= 2 && MISSES_IN(MANY, layered_site(leaf)) == 0);
    EXPECT(MSV_SET_METHOD(MSV_CLASS(Base), layered, two));
    EXPECT(MISSES_IN(MANY, EXPECT(layered_site(leaf) == 12)) <= 2);
}

static void check_fast_tables(void *leaf) {
    EXPECT(MISSES_IN(MANY, EXPECT(quick_site(leaf) == 1 && quick_site(MSV_CLASS(Leaf)) == 7)) == 2);
    EXPECT(MSV_SET_METHOD(MSV_CLASS(Base), quick, two));
    EXPECT(MISSES_IN(MANY, EXPECT(quick_site(leaf) == 2 && quick_site(MSV_CLASS(Leaf)) == 7)) == 1);
}

int main(void) {
    void *leaf = MSV_NEW(Leaf);
    check_one_class(leaf);
    check_many_classes();
    check_super_site(leaf);
    check_fast_tables(leaf);
    msv_release(leaf);
}

// A cast's cached answer follows every change of the hierarchy, and is never taken for a send's or another class's.
// RUN: %each_build %t %s
// RUN: %missive_cc -x c++ -O2 %s -lstdc++ -o %t && %t
#include "fixtures.h"

MSV_SELECTOR(int, legs);
EMPTY_CLASS(Animal, msv_object);
EMPTY_CLASS(Bird, Animal);
EMPTY_CLASS(Stone, msv_object);
EMPTY_CLASS(Tame, Animal);
MSV_METHOD(Bird, void *, msv_forward, const msv_selector *selector) { return (void)selector, (void *)NULL; }

/* The second answer comes from the table. */
static bool is_a(const void *receiver, const msv_class *cls) {
    bool answer = msv_is_kind_of(receiver, cls);
    EXPECT(msv_is_kind_of(receiver, cls) == answer);
    return answer;
}

static void check_changes(void) {
    msv_class *cls = msv_class_create("Chick", MSV_CLASS(Bird), 0);
    void *chick = msv_new(cls), *clone = msv_clone(chick);
    EXPECT(MSV_CAST(Animal, chick) == chick && !MSV_CAST(Stone, chick) && !MSV_CAST(Animal, NULL) &&
           !is_a(chick, NULL));
    EXPECT(is_a(clone, MSV_CLASS(Bird)) && is_a(clone, msv_own_class(chick)) && !is_a(clone, MSV_CLASS(Tame)));
    EXPECT(msv_add_mixin(cls, MSV_CLASS(Tame)) && is_a(clone, MSV_CLASS(Tame)));
    EXPECT(msv_remove_mixin(cls, MSV_CLASS(Tame)) && !is_a(clone, MSV_CLASS(Tame)) && !is_a(clone, MSV_CLASS(Stone)));
    EXPECT(msv_set_parent(cls, MSV_CLASS(Stone)) && is_a(clone, MSV_CLASS(Stone)) && !is_a(clone, MSV_CLASS(Bird)));
    EXPECT(msv_set_prototype(clone, NULL) && !is_a(clone, msv_own_class(chick)) && !MSV_RESPONDS(clone, legs));
    msv_release(clone);
    msv_release(chick);
    EXPECT(msv_class_dispose(cls));
}

/* Each class is likely to get the address of the one before. */
static void check_reused_addresses(void) {
    Bird *bird = MSV_NEW(Bird);
    for (int i = 0; i < 100; i++) {
        msv_class *cls = msv_class_create("Brief", MSV_CLASS(Animal), 0);
        EXPECT(!is_a(bird, cls) && msv_add_mixin(MSV_CLASS(Bird), cls) && is_a(bird, cls));
        EXPECT(msv_remove_mixin(MSV_CLASS(Bird), cls) && msv_class_dispose(cls));
    }
    msv_release(bird);
}

static void check_the_functions(void) {
    bool (*is_kind_of)(const void *, const msv_class *) = msv_is_kind_of;
    void *(*cast)(const void *, const msv_class *) = msv_cast;
    Bird *bird = MSV_NEW(Bird);
    EXPECT(is_kind_of(bird, MSV_CLASS(Animal)) && cast(bird, MSV_CLASS(Bird)) == bird && !cast(bird, MSV_CLASS(Stone)));
    msv_release(bird);
}

int main(void) {
    check_the_functions();
    check_changes();
    check_reused_addresses();
    void *tagged = msv_tagged(1, 7);
    EXPECT(!is_a(tagged, MSV_CLASS(Animal)) && msv_set_tag_class(1, MSV_CLASS(Bird)) &&
           is_a(tagged, MSV_CLASS(Animal)));
    EXPECT(is_a(MSV_CLASS(Bird), MSV_CLASS(msv_class)) && !is_a(MSV_CLASS(Bird), MSV_CLASS(Animal)));
}

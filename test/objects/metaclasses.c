// A created class has no metaclass until it needs one, and nothing shows the difference.
// RUN: %each_build %t %s
#include "fixtures.h"

MSV_SELECTOR(int, kind);
EMPTY_CLASS(Red, msv_object);
EMPTY_CLASS(Blue, msv_object);
MSV_CLASS_METHOD(Red, int, kind) { return 1; }
MSV_CLASS_METHOD(Blue, int, kind) { return 2; }
MSV_FUNCTION(msv_object, int, three) { return 3; }

NOINLINE int kind_of(void *cls) { return MSV_SEND(cls, kind); }
static msv_class *under(msv_class *parent) { return msv_class_create("Made", parent, 0); }

static void check_sends(void) {
    for (int i = 0; i < 4; i++)
        EXPECT(kind_of(under(MSV_CLASS(Red))) == 1 && kind_of(under(under(MSV_CLASS(Blue)))) == 2);
    EXPECT(MSV_RESPONDS(under(MSV_CLASS(Red)), kind) && !MSV_RESPONDS(under(NULL), kind));
    msv_class *deep = MSV_CLASS(Red);
    for (int i = 0; i < 100000; i++)
        deep = under(deep);
    EXPECT(kind_of(deep) == 1);
}

static void check_changes(void) {
    msv_class *parent = under(MSV_CLASS(Red)), *child = under(parent);
    EXPECT(MSV_SET_OWN_METHOD(parent, kind, three) && kind_of(child) == 3);

    msv_class *moved = under(MSV_CLASS(Red)), *below = under(moved);
    EXPECT(msv_set_parent(moved, under(MSV_CLASS(Blue))) && kind_of(below) == 2);

    msv_class *mixer = under(MSV_CLASS(Red)), *mixin = under(NULL);
    EXPECT(msv_add_mixin(mixer, mixin) && MSV_SET_OWN_METHOD(mixin, kind, three) && kind_of(under(mixer)) == 3);
}

static void check_questions(void) {
    EXPECT(msv_class_of(under(MSV_CLASS(Red))) == msv_class_of(MSV_CLASS(Red)));
    EXPECT(msv_is_kind_of(under(MSV_CLASS(Red)), msv_own_class(MSV_CLASS(Red))));
    EXPECT(!msv_is_kind_of(under(MSV_CLASS(Red)), msv_own_class(MSV_CLASS(Blue))));
    EXPECT(!msv_prototype(under(NULL)));
    EXPECT_REFUSED(msv_clone(under(NULL)), "cannot clone the class Made");
}

int main(void) {
    check_sends();
    check_changes();
    check_questions();
}

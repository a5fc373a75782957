// Private fields of classes and mixins: each has a place of its own, in every way of making an instance.
// RUN: %each_build %t %s
// RUN: %missive_cc -x c++ -O2 %s -lstdc++ -o %t && %t
#include "fixtures.h"

MSV_SELECTOR(int, width);
MSV_SELECTOR(void, set_width, int);
MSV_SELECTOR(double, angle);
MSV_SELECTOR(void, set_angle, double);
MSV_SELECTOR(long, count);

typedef struct {
    msv_object base;
    long shown;
} Widget;
MSV_DECLARE_CLASS(Widget);
MSV_DEFINE_CLASS(Widget, msv_object);
typedef struct {
    char flag;
    int width;
} WidgetFields;
MSV_DEFINE_PRIVATE(Widget, WidgetFields);
MSV_METHOD(Widget, int, width) { return MSV_PRIVATE(Widget, self)->width; }
MSV_METHOD(Widget, void, set_width, int width) { MSV_PRIVATE(Widget, self)->width = width; }

EMPTY_CLASS(Dial, Widget);
typedef struct __attribute__((aligned(256))) {
    double angle;
    char marks[300];
} DialFields;
MSV_DEFINE_STATIC_PRIVATE(Dial, DialFields);
MSV_METHOD(Dial, double, angle) { return MSV_PRIVATE(Dial, self)->angle; }
MSV_METHOD(Dial, void, set_angle, double angle) { MSV_PRIVATE(Dial, self)->angle = angle; }

#define CLASS_WITH_A_COUNT(Name, Parent) \
    EMPTY_CLASS(Name, Parent);           \
    MSV_DEFINE_PRIVATE(Name, long)
#define COUNT(Name, object) (*MSV_PRIVATE(Name, (Name *)(object)))

CLASS_WITH_A_COUNT(Clicked, Widget);
CLASS_WITH_A_COUNT(Drawn, msv_object);
CLASS_WITH_A_COUNT(Knob, Dial);
CLASS_WITH_A_COUNT(Label, Widget);
CLASS_WITH_A_COUNT(Late, Widget);
CLASS_WITH_A_COUNT(Lone, Widget);
MSV_METHOD(Clicked, long, count) { return ++COUNT(Clicked, self); }
MSV_MIXINS(Knob, Clicked, Drawn);
MSV_MIXINS(Label, Drawn, Clicked);
EMPTY_CLASS(Plain, Widget);

NOINLINE int width_of(void *widget) { return MSV_SEND(widget, width); }
NOINLINE void set_width_of(void *widget, int width) { MSV_SEND(widget, set_width, width); }

static void fill(Knob *knob) {
    DialFields *dial = MSV_PRIVATE(Dial, &knob->base);
    EXPECT((uintptr_t)dial % 256 == 0 && dial->angle == 0 && dial->marks[299] == 0 && width_of(knob) == 0);
    memset(dial, 'x', sizeof *dial);
    MSV_SEND(knob, set_angle, 1.5);
    set_width_of(knob, 2);
    COUNT(Knob, knob) = 3;
    COUNT(Drawn, knob) = 4;
    COUNT(Clicked, knob) = 5;
}

static bool is_filled(Knob *knob) {
    return MSV_SEND(knob, angle) == 1.5 && width_of(knob) == 2 && COUNT(Knob, knob) == 3 && COUNT(Drawn, knob) == 4 &&
           COUNT(Clicked, knob) == 5 && MSV_PRIVATE(Dial, &knob->base)->marks[299] == 'x';
}

static void check_each_way_of_making(void) {
    msv_class *created = msv_class_create("Created", MSV_CLASS(Knob), sizeof(Knob) + 40);
    Knob *knobs[] = {MSV_NEW(Knob), (Knob *)msv_new(created), (Knob *)msv_new_with_bytes(MSV_CLASS(Knob), 100)};
    for (size_t i = 0; i < 3; i++) {
        fill(knobs[i]);
        Knob *clone = (Knob *)msv_clone(knobs[i]), *blank = (Knob *)msv_new(msv_own_class(knobs[i]));
        fill(blank);
        EXPECT(is_filled(knobs[i]) && is_filled(clone) && is_filled(blank) && MSV_SEND(clone, count) == 6);
        msv_release(knobs[i]);
        msv_release(clone);
        msv_release(blank);
    }
    EXPECT(msv_class_dispose(created));

    Widget *widget = MSV_NEW(Widget, .shown = 9);
    EXPECT(widget->shown == 9 && width_of(widget) == 0);
    msv_release(widget);
}

/* Label is first used after its mixins have been placed for Knob. */
static void check_shared_mixins(void) {
    Label *label = MSV_NEW(Label);
    set_width_of(label, -1);
    COUNT(Label, label) = -2;
    COUNT(Drawn, label) = -3;
    EXPECT(MSV_SEND(label, count) == 1 && width_of(label) == -1 && COUNT(Label, label) == -2 &&
           COUNT(Drawn, label) == -3);
    EXPECT(msv_remove_mixin(MSV_CLASS(Label), MSV_CLASS(Clicked)) && !MSV_RESPONDS(label, count));
    EXPECT(msv_add_mixin(MSV_CLASS(Label), MSV_CLASS(Clicked)) && MSV_SEND(label, count) == 2);
    msv_release(label);

    msv_class *fresh = msv_class_create("Fresh", MSV_CLASS(Label), 0);
    EXPECT(msv_add_mixin(fresh, MSV_CLASS(Late)));
    void *object = msv_new(fresh);
    COUNT(Late, object) = -1;
    EXPECT(COUNT(Label, object) == 0 && COUNT(Drawn, object) == 0 && MSV_SEND(object, count) == 1);
    msv_release(object);
    EXPECT(msv_class_dispose(fresh));
}

static void check_refusals(void) {
    Plain *plain = MSV_NEW(Plain), placed = {};
    Lone *lone = MSV_NEW(Lone);
    const char *no_room = "cannot take on the private fields of";
    EXPECT_REFUSED(msv_add_mixin(MSV_CLASS(Plain), MSV_CLASS(Clicked)), no_room);
    EXPECT_REFUSED(msv_add_mixin(msv_own_class(plain), MSV_CLASS(Clicked)), no_room);
    EXPECT_REFUSED(msv_set_parent(msv_own_class(plain), MSV_CLASS(Lone)), no_room);
    EXPECT_REFUSED(msv_set_prototype(plain, lone), no_room);
    EXPECT_REFUSED(msv_init(&placed, MSV_CLASS(Plain)), "Plain has private fields");
    EXPECT_REFUSED(msv_set_tag_class(0, MSV_CLASS(Drawn)), "tagged values have no fields");

    COUNT(Lone, lone) = 8;
    EXPECT(msv_set_parent(msv_own_class(lone), MSV_CLASS(Plain)) &&
           msv_set_parent(msv_own_class(lone), MSV_CLASS(Lone)));
    EXPECT(COUNT(Lone, lone) == 8 && msv_set_prototype(lone, plain));
    msv_release(plain);
    msv_release(lone);
}

int main(void) {
    check_each_way_of_making();
    check_shared_mixins();
    check_refusals();
}

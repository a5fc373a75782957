// Super, next and optional sends are inlined too, and see every change.
// RUN: %missive_cc -O2 -Rpass=missive -DINLINES %s -o %t 2> %t.remarks
// RUN: %if !sanitized %{ FileCheck %s --check-prefix=TOOK < %t.remarks && %t %}
// RUN: %each_build %t %s
#include "Inputs/spy.h"
#include "fixtures.h"

MSV_SELECTOR(long, depth);
MSV_SELECTOR(long, bonus);
MSV_SELECTOR(long, both_bonuses);
typedef struct {
    msv_object base;
    long top;
} Top;
MSV_DEFINE_STATIC_CLASS(Top, msv_object);
EMPTY_CLASS(Middle, Top);
EMPTY_CLASS(Bottom, Middle);
EMPTY_CLASS(Mixin, msv_object);
EMPTY_CLASS(Stranger, msv_object);

MSV_METHOD(Top, long, depth) { return self->top * 2; }
MSV_METHOD(Top, long, bonus) { return self->top * 3; }

// TOOK-DAG: :[[@LINE+1]]:{{.*}} super send of depth: inlined the method of Top behind a guard
MSV_METHOD(Middle, long, depth) { return 10 + MSV_SUPER(depth); }

// TOOK-DAG: :[[@LINE+1]]:{{.*}} super send of depth: inlined the method of Middle behind a guard
MSV_METHOD(Bottom, long, depth) { return 100 + MSV_SUPER(depth); }

// The super send's guard says nothing of the plain send.
MSV_METHOD(Bottom, long, both_bonuses) {
    long inherited = MSV_SUPER(bonus);
    return inherited * 100 + MSV_SEND(self, bonus);
}

// TOOK-DAG: :[[@LINE+1]]:{{.*}} super send of bonus: inlined the method of Top behind a guard
MSV_FUNCTION(Top, long, plus_one) { return 1 + MSV_NEXT(bonus); }
MSV_FUNCTION(msv_object, long, unforeseen) { return (long)MSV_CONTEXT; }

// TOOK-DAG: :[[@LINE+1]]:{{.*}} send of bonus: inlined the method of Top behind a guard
NOINLINE long bonus_or_less(void *object) { return MSV_SEND_OR(-1, object, bonus); }

// TOOK-DAG: :[[@LINE+1]]:{{.*}} send of bonus: inlined the method of Top behind a guard
NOINLINE bool takes_bonus(void *object) { return MSV_TRY_SEND(object, bonus); }

NOINLINE long depth_of(void *object) { return MSV_SEND(object, depth); }

/* The second time, the guards have been filled. */
#define EXPECT_TWICE(condition) EXPECT((condition) && (condition))

/* A super send's key is an address. If that collides with another key, the table grows only once the send has proved hot. */
static void expect_no_calls(Bottom *bottom) {
#ifdef INLINES
    for (int i = 0; i < 1000; i++)
        EXPECT(depth_of(bottom) == 112 && takes_bonus(bottom));
    msv_method *depth = &record_for(MSV_CLASS(Top), MSV_SELECTOR_OF(depth))->method;
    msv_method *bonus = &record_for(MSV_CLASS(Top), MSV_SELECTOR_OF(bonus))->method;
    msv_code depth_code = depth->code, bonus_code = bonus->code;
    depth->code = bonus->code = (msv_code)spy;
    EXPECT(depth_of(bottom) == 112 && takes_bonus(bottom) && bonus_or_less(bottom) > 0 && spied_calls == 0);
    depth->code = depth_code;
    bonus->code = bonus_code;
#endif
    (void)bottom;
}

static void set(msv_class *cls, const msv_selector *selector, long result) {
    EXPECT(msv_set_method(cls, selector, MSV_CLOSURE(depth, unforeseen, (void *)result, NULL)));
}

int main(void) {
    Bottom *bottom = MSV_NEW(Bottom, .base.base.top = 1);
    Stranger *stranger = MSV_NEW(Stranger);
    EXPECT_TWICE(depth_of(bottom) == 112 && MSV_SEND(bottom, both_bonuses) == 303);
    EXPECT_TWICE(bonus_or_less(bottom) == 3 && takes_bonus(bottom));
    EXPECT_TWICE(bonus_or_less(stranger) == -1 && !takes_bonus(stranger) && !takes_bonus(NULL));
    expect_no_calls(bottom);

    set(MSV_CLASS(Bottom), MSV_SELECTOR_OF(bonus), 9);
    EXPECT_TWICE(MSV_SEND(bottom, both_bonuses) == 309);
    EXPECT(MSV_REMOVE_METHOD(MSV_CLASS(Bottom), bonus));

    msv_token wrapper = MSV_WRAP(MSV_CLASS(Top), bonus, plus_one);
    EXPECT_TWICE(bonus_or_less(bottom) == 4);
    expect_no_calls(bottom);
    set(MSV_CLASS(Top), MSV_SELECTOR_OF(bonus), 7);
    EXPECT_TWICE(bonus_or_less(bottom) == 8);
    EXPECT(msv_unwrap(wrapper) && MSV_REMOVE_METHOD(MSV_CLASS(Top), bonus));
    EXPECT_TWICE(bonus_or_less(bottom) == -1 && !takes_bonus(bottom));

    set(MSV_CLASS(Mixin), MSV_SELECTOR_OF(depth), 5);
    EXPECT(msv_add_mixin(MSV_CLASS(Middle), MSV_CLASS(Mixin)));
    EXPECT_TWICE(depth_of(bottom) == 115);
    EXPECT(msv_remove_mixin(MSV_CLASS(Middle), MSV_CLASS(Mixin)));
    EXPECT_TWICE(depth_of(bottom) == 112);
    set(MSV_CLASS(Top), MSV_SELECTOR_OF(depth), 6);
    EXPECT_TWICE(depth_of(bottom) == 116);
    msv_release(stranger);
    msv_release(bottom);
}

// A method that is saved and set again does what it did before, once, and keeps its context alive.
// RUN: %each_build %t %s
#include "fixtures.h"

MSV_SELECTOR(void, greet);
MSV_SELECTOR(void, old_greet);
EMPTY_CLASS(Top, msv_object);
EMPTY_CLASS(Middle, Top);
EMPTY_CLASS(Bottom, Middle);
EMPTY_CLASS(Stranger, msv_object);
MSV_METHOD(Top, void, greet) { trace("top"); }
MSV_METHOD(Middle, void, greet) {
    trace("middle ");
    MSV_SUPER(greet);
}
MSV_METHOD(Middle, void, dealloc) { trace("~middle "); }
MSV_FUNCTION(msv_object, void, mock) { trace("mock "); }
MSV_FUNCTION(msv_object, void, say_context) { trace("%s ", (char *)MSV_CONTEXT); }
MSV_FUNCTION(msv_object, void, announce) {
    trace("wrapper ");
    MSV_NEXT(greet);
}

#define GREET MSV_SELECTOR_OF(greet)
NOINLINE void greet(void *object) { MSV_SEND(object, greet); }
#define EXPECT_GREETING(object, text) (EXPECT_TRACE(greet(object), text), EXPECT_TRACE(greet(object), text))

static void check_setting_back(void *bottom, msv_class *cls) {
    msv_implementation saved = msv_get_method(cls, GREET);
    EXPECT(MSV_SET_METHOD(cls, greet, mock));
    EXPECT_GREETING(bottom, "mock ");
    EXPECT(msv_set_method(cls, GREET, saved) && msv_set_method(cls, GREET, saved));
    EXPECT_GREETING(bottom, "middle top");

    /* It is inherited again, so it follows its class. */
    msv_token token = MSV_WRAP(MSV_CLASS(Middle), greet, announce);
    EXPECT_GREETING(bottom, "wrapper middle top");
    EXPECT(msv_unwrap(token) && msv_list_methods(cls, NULL, 0) == 0);
}

static void check_setting_lower_down(void *bottom) {
    msv_implementation saved = msv_get_method(MSV_CLASS(Middle), GREET);
    EXPECT(msv_set_method(msv_own_class(bottom), GREET, saved));
    EXPECT(msv_set_method(MSV_CLASS(Bottom), MSV_SELECTOR_OF(old_greet), saved));
    EXPECT_GREETING(bottom, "middle top");
    EXPECT(MSV_SET_METHOD(MSV_CLASS(Middle), greet, mock));
    EXPECT_GREETING(bottom, "middle top");
    EXPECT_TRACE(MSV_SEND(bottom, old_greet), "middle top");

    /* A copy of the copy still knows where it came from. */
    EXPECT(msv_set_method(MSV_CLASS(Bottom), GREET, msv_get_method(msv_own_class(bottom), GREET)));
    EXPECT(MSV_REMOVE_OWN_METHOD(bottom, greet));
    msv_reclaim();
    EXPECT_GREETING(bottom, "middle top");
    EXPECT(MSV_REMOVE_METHOD(MSV_CLASS(Bottom), greet) && msv_set_method(MSV_CLASS(Middle), GREET, saved));
}

static void check_deallocs(void) {
    const msv_selector *dealloc = MSV_SELECTOR_OF(dealloc);
    msv_implementation saved = msv_get_method(MSV_CLASS(Middle), dealloc);
    EXPECT(MSV_SET_METHOD(MSV_CLASS(Bottom), dealloc, mock) && msv_set_method(MSV_CLASS(Bottom), dealloc, saved));
    EXPECT_TRACE(msv_release(MSV_NEW(Bottom)), "~middle ");

    msv_token token = MSV_WRAP(MSV_CLASS(Middle), dealloc, announce);
    EXPECT(MSV_SET_METHOD(MSV_CLASS(Bottom), dealloc, announce));
    for (int i = 0; i < 2; i++)
        EXPECT_TRACE(msv_release(MSV_NEW(Bottom)), "wrapper wrapper ~middle ");
    EXPECT(msv_unwrap(token) && MSV_REMOVE_METHOD(MSV_CLASS(Bottom), dealloc));
}

static void destroy(void *context) { trace("~%s ", (char *)context); }

static void check_shared_context(void) {
    void *first = MSV_NEW(Stranger), *second = MSV_NEW(Stranger);
    EXPECT(msv_set_method(msv_own_class(first), GREET, MSV_CLOSURE(greet, say_context, "shared", destroy)));
    msv_implementation saved = msv_get_method(msv_own_class(first), GREET);
    EXPECT(msv_set_method(msv_own_class(second), GREET, saved));
    EXPECT_TRACE((msv_release(first), msv_reclaim()), "");
    EXPECT_GREETING(second, "shared ");
    EXPECT_TRACE(msv_release(second), "~shared ");
    EXPECT_REFUSED(msv_set_method(MSV_CLASS(Stranger), GREET, saved), "its context has been destroyed");
}

int main(void) {
    void *bottom = MSV_NEW(Bottom);
    check_setting_back(bottom, MSV_CLASS(Bottom));
    check_setting_back(bottom, msv_own_class(bottom));
    check_setting_lower_down(bottom);
    check_deallocs();
    check_shared_context();
    msv_release(bottom);
}

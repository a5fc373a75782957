// A warm send takes no lock, even at a site with too many classes for its ways, and no user code runs under the lock.
// RUN: %missive_cc -O2 -static-libmissive -Wl,--wrap=msv_enter,--wrap=msv_leave %s -o %t && %t
// RUN: %plain_cc -O2 -static-libmissive -Wl,--wrap=msv_enter,--wrap=msv_leave %s -o %t && %t
#include "fixtures.h"

static volatile long entries, depth;
void __real_msv_enter(void);
void __real_msv_leave(void);
void __wrap_msv_enter(void) {
    entries++;
    depth++;
    __real_msv_enter();
}
void __wrap_msv_leave(void) {
    depth--;
    __real_msv_leave();
}

MSV_SELECTOR(int, value);
MSV_SELECTOR(int, missing);
EMPTY_CLASS(Base, msv_object);
EMPTY_CLASS(Middle, Base);
MSV_METHOD(Base, int, value) { return 1; }
MSV_METHOD(Middle, int, value) { return 1 + MSV_SUPER(value); }
MSV_FUNCTION(Base, int, zero) { return 0; }

/* Re-entering the runtime would also hang if the lock were held. */
static void unlocked(const char *what) {
    EXPECT(depth == 0 && msv_class_named("Base"));
    trace("%s ", what);
}
EMPTY_CLASS(Hooked, Base);
MSV_METHOD(Hooked, void, dealloc) { unlocked("dealloc"); }
MSV_METHOD(Hooked, msv_answer, msv_find, const msv_selector *selector) {
    unlocked(msv_selector_name(selector));
    return (msv_answer){.cacheable = true};
}
MSV_METHOD(Hooked, void *, msv_forward, const msv_selector *selector) {
    (void)selector;
    unlocked("forward");
    return NULL;
}
static void destroy(void *context) { unlocked(context); }
static void on_error(const char *message) { unlocked(message[0] ? "error" : ""); }
static void on_unhandled(void *receiver, const msv_selector *selector) {
    unlocked(receiver && selector ? "unhandled" : "");
}

static void check_user_code(void) {
    msv_set_error_handler(on_error);
    msv_set_unhandled_handler(on_unhandled);
    void *hooked = MSV_NEW(Hooked);
    EXPECT_TRACE(MSV_SEND(hooked, missing), "missing forward unhandled ");
    EXPECT_TRACE(msv_set_parent(MSV_CLASS(Base), MSV_CLASS(Hooked)), "error ");
    EXPECT(msv_set_method(msv_own_class(hooked), MSV_SELECTOR_OF(value), MSV_CLOSURE(value, zero, "old", destroy)));
    EXPECT(msv_set_method(msv_own_class(hooked), MSV_SELECTOR_OF(value), MSV_CLOSURE(value, zero, "new", destroy)));
    EXPECT_TRACE(msv_reclaim(), "old ");
    EXPECT_TRACE(msv_release(hooked), "dealloc new ");
}

int main(void) {
    /* A slot that shares its entry takes the lock once more, after some hundreds of sends, to be given its own. */
    enum { CLASSES = 16, UNTIL_WARM = 2000 * CLASSES };
    void *objects[CLASSES];
    for (int i = 0; i < CLASSES; i++)
        objects[i] = msv_new(msv_class_create("Kind", MSV_CLASS(Middle), 0));
    long warm = 0;
    for (int i = 0; i < 2 * UNTIL_WARM; i++) {
        warm = i == UNTIL_WARM ? entries : warm;
        EXPECT(MSV_SEND(objects[i % CLASSES], value) == 2 && !MSV_RESPONDS(objects[i % CLASSES], missing));
    }
    EXPECT(warm > 0 && entries == warm);
    for (int i = 0; i < CLASSES; i++)
        msv_release(objects[i]);
    check_user_code();
}

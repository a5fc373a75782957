// Lookup functions, forwarding, optional sends, and super sends with no next method.
// RUN: %each_build %t %s
#include "fixtures.h"

MSV_SELECTOR(int, written);
MSV_SELECTOR(int, inherited);
MSV_SELECTOR(int, stable);
MSV_SELECTOR(int, fickle);
MSV_SELECTOR(int, lazy);
MSV_SELECTOR(int, missing);
MSV_SELECTOR(int, add, int, int);
MSV_FAST_SELECTOR(0, int, quick);

EMPTY_CLASS(Base, msv_object);
EMPTY_CLASS(Magic, Base);
EMPTY_CLASS(Leaf, Magic);
MSV_METHOD(Base, int, inherited) { return 1; }
MSV_METHOD(Magic, int, written) { return 2; }
MSV_FUNCTION(msv_object, int, context_number) { return (int)(intptr_t)MSV_CONTEXT; }
MSV_FUNCTION(msv_object, int, next_plus_ten) { return 10 + MSV_SUPER(inherited); }

static intptr_t answer = 5;
static msv_implementation current_answer(void) { return MSV_CLOSURE(stable, context_number, (void *)answer, NULL); }

MSV_METHOD(Magic, msv_answer, msv_find, const msv_selector *selector) {
    trace("%s? ", msv_selector_name(selector));
    if (selector == MSV_SELECTOR_OF(stable) || selector == MSV_SELECTOR_OF(quick))
        return (msv_answer){current_answer(), true};
    if (selector == MSV_SELECTOR_OF(fickle))
        return (msv_answer){current_answer(), false};
    if (selector == MSV_SELECTOR_OF(add))
        return (msv_answer){current_answer(), true}; /* of the wrong signature */
    if (selector == MSV_SELECTOR_OF(lazy))
        EXPECT(msv_set_method(MSV_CLASS(Magic), selector, current_answer()));
    return (msv_answer){.cacheable = true};
}
MSV_FUNCTION(Leaf, msv_answer, pass, const msv_selector *selector) { return (msv_answer){.cacheable = selector}; }
MSV_FUNCTION(Leaf, msv_answer, intercept, const msv_selector *selector) {
    if (selector != MSV_SELECTOR_OF(inherited))
        return (msv_answer){.cacheable = true};
    return (msv_answer){MSV_IMPLEMENTATION(inherited, next_plus_ten), true};
}

#define SITE(selector) \
    NOINLINE int selector##_of(void *receiver) { return MSV_SEND(receiver, selector); }
SITE(written)
SITE(inherited)
SITE(stable)
SITE(fickle)
SITE(lazy)
SITE(quick)

static void check_answers(void *leaf) {
    EXPECT_TRACE(EXPECT(written_of(leaf) == 2), "");
    EXPECT_TRACE(EXPECT(inherited_of(leaf) == 1 && inherited_of(leaf) == 1), "inherited? ");
    EXPECT_TRACE(EXPECT(stable_of(leaf) == 5 && stable_of(leaf) == 5 && quick_of(leaf) == 5), "stable? quick? ");
    EXPECT_TRACE(EXPECT(fickle_of(leaf) == 5 && fickle_of(leaf) == 5), "fickle? fickle? ");
    EXPECT_TRACE(EXPECT(!MSV_RESPONDS(leaf, missing) && !MSV_RESPONDS(leaf, missing)), "missing? ");
    answer = 6;
    EXPECT_TRACE(EXPECT(stable_of(leaf) == 5 && fickle_of(leaf) == 6), "fickle? ");
    msv_invalidate(MSV_CLASS(Magic), MSV_SELECTOR_OF(stable));
    EXPECT_TRACE(EXPECT(stable_of(leaf) == 6 && quick_of(leaf) == 5), "stable? ");
    msv_invalidate(MSV_CLASS(Magic), NULL);
    EXPECT_TRACE(EXPECT(quick_of(leaf) == 6 && stable_of(leaf) == 6), "quick? stable? ");
    msv_reclaim();
    EXPECT_TRACE(EXPECT(quick_of(leaf) == 6 && stable_of(leaf) == 6), "");
    EXPECT_REFUSED(MSV_RESPONDS(leaf, add), "cannot be the method add");

    EXPECT(MSV_SET_OWN_METHOD(leaf, msv_find, pass));
    EXPECT_TRACE(EXPECT(lazy_of(leaf) == 6 && lazy_of(leaf) == 6), "lazy? ");
    EXPECT_TRACE(EXPECT(inherited_of(leaf) == 1), "inherited? ");
    EXPECT(MSV_SET_OWN_METHOD(leaf, msv_find, intercept));
    EXPECT_TRACE(EXPECT(inherited_of(leaf) == 11 && inherited_of(leaf) == 11), "inherited? ");
    EXPECT(MSV_REMOVE_OWN_METHOD(leaf, msv_find) && MSV_REMOVE_METHOD(MSV_CLASS(Magic), msv_find));
    EXPECT_TRACE(EXPECT(inherited_of(leaf) == 1 && !MSV_RESPONDS(leaf, stable) && !MSV_RESPONDS(leaf, quick)), "");
}

typedef struct {
    msv_object base;
    void *target;
} Proxy;
MSV_DECLARE_CLASS(Proxy);
MSV_DEFINE_CLASS(Proxy, msv_object);
MSV_METHOD(Proxy, void *, msv_forward, const msv_selector *selector) {
    trace("%s> ", msv_selector_name(selector));
    return self->target;
}
MSV_METHOD(Proxy, int, written) { return 100 + MSV_SUPER(written); }
MSV_METHOD(Base, int, add, int a, int b) { return msv_class_of(self) == MSV_CLASS(Leaf) ? a + b : -1; }

static void unhandled(void *receiver, const msv_selector *selector) {
    trace("%s.%s! ", msv_class_name(msv_class_of(receiver)), msv_selector_name(selector));
}

static void check_forwarding(void *leaf) {
    Proxy *inner = MSV_NEW(Proxy, .target = leaf), *outer = MSV_NEW(Proxy, .target = inner);
    msv_set_unhandled_handler(unhandled);
    EXPECT_TRACE(EXPECT(MSV_SEND(outer, add, 2, 3) == 5), "add> add> ");
    EXPECT_TRACE(EXPECT(MSV_RESPONDS(inner, inherited) && !MSV_RESPONDS(inner, missing)), "inherited> missing> ");
    EXPECT_TRACE(EXPECT(written_of(inner) == 102 && inherited_of(inner) == 1), "written> inherited> ");
    inner->target = NULL;
    EXPECT_TRACE(EXPECT(inherited_of(inner) == 0), "inherited> Proxy.inherited! ");
    EXPECT_TRACE(EXPECT(written_of(inner) == 100), "written> Proxy.written! ");
    inner->target = leaf;
    EXPECT_TRACE(EXPECT(MSV_SEND_OR(7, inner, missing) == 7 && MSV_SEND_OR(7, inner, add, 1, 1) == 2),
                 "missing> add> ");
    EXPECT_TRACE((msv_release(inner), msv_release(outer)), "");
}

MSV_FUNCTION(Base, void *, to_context, const msv_selector *selector) { return selector ? MSV_CONTEXT : NULL; }

static void check_forwarding_cycle(void) {
    void *pair[] = {MSV_NEW(Base), MSV_NEW(Base)};
    for (int i = 0; i < 2; i++)
        EXPECT(msv_set_method(msv_own_class(pair[i]), MSV_SELECTOR_OF(msv_forward),
                              MSV_CLOSURE(msv_forward, to_context, pair[1 - i], NULL)));
    EXPECT_REFUSED(MSV_TRY_SEND(pair[0], missing), "the forwarding has a cycle");
    msv_release(pair[0]);
    msv_release(pair[1]);
}

static int traced(int number) {
    trace("%d ", number);
    return number;
}

static void check_optional_sends(void *leaf) {
    EXPECT_TRACE(EXPECT(MSV_SEND_OR(traced(1), leaf, add, 0, traced(2)) == 2), "2 ");
    EXPECT_TRACE(EXPECT(MSV_SEND_OR(traced(3), leaf, missing) == 3), "3 ");
    EXPECT_TRACE(EXPECT(MSV_SEND_OR(traced(4), NULL, written) == 4), "4 ");
    EXPECT(MSV_SEND_OR(MSV_SEND_OR(9, leaf, quick), leaf, missing) == 9);
    EXPECT(MSV_TRY_SEND(leaf, written) && !MSV_TRY_SEND(leaf, missing) && !MSV_TRY_SEND(NULL, written));
    EXPECT(trace_was("", true));
}

int main(void) {
    void *leaf = MSV_NEW(Leaf);
    check_answers(leaf);
    check_forwarding(leaf);
    check_forwarding_cycle();
    check_optional_sends(leaf);
    msv_release(leaf);
}

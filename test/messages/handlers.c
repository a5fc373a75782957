// One function serves as the method, the wrapper or a lookup function's answer for any selector, and owns its context as a
// closure does.
// RUN: %each_build %t %s
#include "fixtures.h"

MSV_SELECTOR(long, twice, long);
MSV_SELECTOR(double, half, double);
MSV_SELECTOR(long, unwritten, long);

EMPTY_CLASS(Thing, msv_object);
MSV_METHOD(Thing, long, twice, long number) { return 2 * number; }
MSV_METHOD(Thing, double, half, double number) { return number / 2; }
MSV_METHOD(Thing, void, dealloc) { trace("dealloc "); }
EMPTY_CLASS(Child, Thing);

static void note(const msv_message *message, void *label) {
    trace("%s%s ", (const char *)label, msv_selector_name(message->selector));
    EXPECT(msv_pass_on(message));
}

static void add_one_to_argument(const msv_message *message, void *unused __attribute__((unused))) {
    ++*(long *)message->arguments[0];
    msv_pass_on(message);
}

static void redirect(const msv_message *message, void *other) {
    msv_message copy = *message;
    copy.receiver = other;
    EXPECT_REFUSED(msv_pass_on(&copy), "msv_pass_on cannot give twice to another receiver");
    *(long *)message->result = -1;
}

static void give_context(const msv_message *message, void *context) { *(long *)message->result = *(long *)context; }

static int live_contexts;
static void destroy(void *context) {
    live_contexts--;
    free(context);
}

static msv_implementation giving(msv_handler *handler, long value) {
    long *context = malloc(sizeof *context);
    *context = value;
    live_contexts++;
    return msv_handle(MSV_SELECTOR_OF(twice), handler, context, destroy);
}

static void test_wrapping_everything(void) {
    Child *child = MSV_NEW(Child), *other = MSV_NEW(Child);
    msv_class *own = msv_own_class(child);
    const msv_selector *selectors[3];
    EXPECT(msv_list_selectors(own, NULL, 0) == 2 && msv_list_selectors(own, selectors, 2) == 2);
    selectors[2] = MSV_SELECTOR_OF(dealloc);
    for (size_t i = 0; i < 3; i++)
        msv_wrap(own, selectors[i], msv_handle(selectors[i], note, "", NULL));
    msv_token outer =
        msv_wrap(own, MSV_SELECTOR_OF(twice), msv_handle(MSV_SELECTOR_OF(unwritten), note, "outer ", NULL));
    EXPECT_TRACE(EXPECT(MSV_SEND(child, twice, 4) == 8), "outer twice twice ");
    msv_unwrap(outer);
    EXPECT_TRACE(EXPECT(MSV_SEND(child, half, 3) == 1.5 && MSV_SEND(other, twice, 1) == 2), "half ");
    EXPECT_TRACE(msv_release(child), "dealloc dealloc ");
    EXPECT_TRACE(msv_release(other), "dealloc ");
}

static void note_unhandled(void *receiver __attribute__((unused)), const msv_selector *selector) {
    trace("no %s", msv_selector_name(selector));
}

static void test_overriding(Child *child) {
    msv_implementation adding = msv_handle(MSV_SELECTOR_OF(twice), add_one_to_argument, NULL, NULL);
    msv_set_method(MSV_CLASS(Child), MSV_SELECTOR_OF(twice), adding);
    EXPECT(MSV_SEND(child, twice, 4) == 10);
    msv_set_method(MSV_CLASS(Child), MSV_SELECTOR_OF(unwritten),
                   msv_get_method(MSV_CLASS(Child), MSV_SELECTOR_OF(twice)));
    msv_set_unhandled_handler(note_unhandled);
    EXPECT_TRACE(EXPECT(MSV_SEND(child, unwritten, 4) == 0), "no unwritten");
    MSV_REMOVE_METHOD(MSV_CLASS(Child), unwritten);

    msv_implementation redirecting = msv_handle(MSV_SELECTOR_OF(twice), redirect, MSV_CLASS(Thing), NULL);
    msv_set_method(MSV_CLASS(Child), MSV_SELECTOR_OF(twice), redirecting);
    EXPECT(MSV_SEND(child, twice, 4) == -1);

    EXPECT_REFUSED(msv_set_method(MSV_CLASS(Child), MSV_SELECTOR_OF(half), adding), "cannot be the method half");
    EXPECT_REFUSED(msv_handle(NULL, note, NULL, NULL).function, "msv_handle needs a selector and a handler");
    EXPECT_REFUSED(msv_handle(MSV_SELECTOR_OF(half), NULL, NULL, NULL).function, "needs a selector and a handler");
}

static void replace_itself(const msv_message *message, void *context) {
    msv_set_method(MSV_CLASS(Child), message->selector, giving(give_context, 2));
    msv_reclaim();
    EXPECT(live_contexts == 2);
    give_context(message, context);
}

static void test_reclaiming(Child *child) {
    msv_set_method(MSV_CLASS(Child), MSV_SELECTOR_OF(twice), giving(replace_itself, 1));
    EXPECT(MSV_SEND(child, twice, 0) == 1);
    msv_reclaim();
    EXPECT(live_contexts == 1 && MSV_SEND_OR(0, child, twice, 0) == 2);
    for (long i = 0; i < 1000; i++) {
        msv_set_method(MSV_CLASS(Child), MSV_SELECTOR_OF(twice), giving(give_context, i));
        EXPECT(MSV_SEND(child, twice, 0) == i && live_contexts < 100);
    }
}

MSV_FUNCTION(msv_object, msv_answer, answer_anew, const msv_selector *selector __attribute__((unused))) {
    static long answers;
    return (msv_answer){giving(give_context, ++answers), false};
}

static void test_answering(Child *child) {
    MSV_SET_METHOD(MSV_CLASS(Child), msv_find, answer_anew);
    for (long i = 1; i < 1000; i++)
        EXPECT(MSV_SEND(child, unwritten, 0) == i && live_contexts < 100);
}

int main(void) {
    static Child child = {{MSV_STATIC_HEADER(Child)}};
    test_wrapping_everything();
    test_overriding(&child);
    test_reclaiming(&child);
    test_answering(&child);
}

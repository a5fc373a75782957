// A replaced closure's context goes once no call is using it, and never sooner, however the call was reached or is left.
// RUN: %each_build %t %s
// RUN: %if sanitizers %{ %missive_cc -O1 -fsanitize=address %s -o %t && %t %}
#include "fixtures.h"
#include <setjmp.h>

MSV_SELECTOR(long, value);
MSV_SELECTOR(long, run, void (*)(void));
EMPTY_CLASS(Base, msv_object);
EMPTY_CLASS(Derived, Base);
MSV_METHOD(Derived, long, value) { return 1000 + MSV_SUPER(value); }

static long live_contexts;
static long *new_context(long number) {
    long *context = malloc(sizeof *context);
    *context = number;
    live_contexts++;
    return context;
}
static void destroy(void *context) {
    *(volatile long *)context = -1;
    free(context);
    live_contexts--;
}

MSV_FUNCTION(Base, long, read_context) { return *(long *)MSV_CONTEXT; }
MSV_FUNCTION(Base, long, context_itself) { return (long)MSV_CONTEXT; }
MSV_FUNCTION(Base, long, append_digit) { return 10 * MSV_SUPER(value) + *(long *)MSV_CONTEXT; }
MSV_FUNCTION(Base, long, read_afterwards, void (*meanwhile)(void)) {
    meanwhile();
    return *(long *)MSV_CONTEXT;
}

#define VALUE MSV_SELECTOR_OF(value)
static msv_implementation giving(long number) { return MSV_CLOSURE(value, read_context, new_context(number), destroy); }
static msv_token append(msv_class *cls, long digit) {
    return msv_wrap(cls, VALUE, MSV_CLOSURE(value, append_digit, new_context(digit), destroy));
}
static void set_runner(msv_class *cls, long number) {
    EXPECT(msv_set_method(cls, MSV_SELECTOR_OF(run), MSV_CLOSURE(run, read_afterwards, new_context(number), destroy)));
}

/* Each check has a class of its own, and leaves no context behind. */
static msv_class *cls;
static void *object;
static void check(void (*steps)(void)) {
    cls = msv_class_create("Subject", MSV_CLASS(Base), 0);
    object = msv_new(cls);
    steps();
    msv_release(object);
    EXPECT(msv_class_dispose(cls) && live_contexts == 0);
}

static void replace_and_reclaim(void) {
    set_runner(cls, 2);
    set_runner(cls, 3);
    msv_reclaim();
}

static void reclaiming_inside_the_method(void) {
    set_runner(cls, 1);
    EXPECT(MSV_SEND(object, run, replace_and_reclaim) == 1 && live_contexts == 2);
    msv_reclaim();
    EXPECT(live_contexts == 1);
}

static long depth;
static void go_deeper(void) {
    long mine = ++depth;
    set_runner(cls, mine);
    EXPECT(MSV_SEND(object, run, mine < 500 ? go_deeper : msv_reclaim) == mine);
}

static void reclaiming_under_many_calls(void) {
    go_deeper();
    msv_reclaim();
    EXPECT(live_contexts == 1);
}

static jmp_buf escape;
static void jump_out(void) { longjmp(escape, 1); }
NOINLINE void abandon_a_call(void) {
    if (!setjmp(escape))
        MSV_SEND(object, run, jump_out);
}

/* Nothing can tell such a call from one that a coroutine will go back to. */
static void leaving_by_longjmp(void) {
    set_runner(cls, 1);
    abandon_a_call();
    replace_and_reclaim();
    EXPECT(live_contexts == 2 && MSV_SEND(object, run, replace_and_reclaim) == 3);
    msv_reclaim();
    EXPECT(live_contexts == 2);
}

/* A sender that has found its method, and then stops before it calls it. */
static const msv_method *stop_before_calling(void *receiver) {
    uint64_t version;
    return msv_slot_lookup(receiver, VALUE, &version)->method;
}
MSV_CALLS_METHODS static long go_on(void *receiver, const msv_method *method) {
    return ((msv_signature_value *)method->code)(receiver, method);
}
static void note_unhandled(void *receiver, const msv_selector *selector) {
    trace("%s", receiver == object ? msv_selector_name(selector) : "");
}

static void late_senders(void) {
    EXPECT(msv_set_method(cls, VALUE, giving(1)));
    const msv_method *found = stop_before_calling(object);
    EXPECT(msv_set_method(cls, VALUE, giving(2)) && go_on(object, found) == 1);
    msv_reclaim();
    EXPECT(live_contexts == 1 && go_on(object, found) == 2);
    for (long i = 3; i < 100; i++)
        EXPECT(msv_set_method(cls, VALUE, giving(i)) && (msv_reclaim(), go_on(object, found) == i));

    EXPECT(msv_remove_method(cls, VALUE));
    msv_reclaim();
    msv_set_unhandled_handler(note_unhandled);
    EXPECT_TRACE(EXPECT(go_on(object, found) == 0), "value");
    msv_set_unhandled_handler(NULL);
}

/* The late one is a super send, so it must not start again from the receiver's class. */
static void late_super_senders(void) {
    EXPECT(msv_set_parent(MSV_CLASS(Derived), cls) && msv_set_method(cls, VALUE, giving(1)));
    void *derived = MSV_NEW(Derived);
    const msv_method *found = stop_before_calling(object);
    EXPECT(MSV_SEND(derived, value) == 1001 && msv_set_method(cls, VALUE, giving(2)));
    msv_reclaim();
    EXPECT(go_on(derived, found) == 2);
    msv_release(derived);
    EXPECT(msv_set_parent(MSV_CLASS(Derived), MSV_CLASS(Base)));
}

/* The outer wrapper has found the inner one, whose record must not become that of a wrapper outside it. */
static msv_token inner;
static const msv_method *found_inner;
MSV_FUNCTION(Base, long, stop_on_the_way_in) {
    EXPECT(msv_unwrap(inner));
    msv_reclaim();
    msv_token newest = append(cls, 9);
    long result = go_on(self, found_inner);
    EXPECT(msv_unwrap(newest));
    return result;
}

static void late_wrappers(void) {
    EXPECT(msv_set_method(cls, VALUE, giving(1)));
    inner = append(cls, 2);
    found_inner = stop_before_calling(object);
    msv_token outer = MSV_WRAP(cls, value, stop_on_the_way_in);
    EXPECT(MSV_SEND(object, value) == 12 && msv_unwrap(outer));
    msv_reclaim();
    EXPECT(live_contexts == 1);
}

static bool answers_are_cacheable;
static long answers;
MSV_FUNCTION(Base, msv_answer, answer_afresh, const msv_selector *selector) {
    return selector == VALUE ? (msv_answer){giving(++answers), answers_are_cacheable} : (msv_answer){0};
}

static void answers_of_lookup_functions(void) {
    EXPECT(MSV_SET_METHOD(cls, msv_find, answer_afresh));
    answers = 0;
    answers_are_cacheable = false;
    EXPECT(MSV_SEND(object, value) == 1 && MSV_SEND_OR(0, object, value) == 2 && MSV_RESPONDS(object, value));
    msv_reclaim();
    EXPECT(live_contexts == 0);
    answers_are_cacheable = true;
    EXPECT(MSV_SEND(object, value) == 4);
    msv_reclaim();
    EXPECT(MSV_SEND(object, value) == 4 && live_contexts == 1);
    msv_invalidate(cls, NULL);
    msv_reclaim();
    EXPECT(live_contexts == 0);
}

/* Only msv_reclaim destroys the context of a method that has been saved. */
static void saved_closures(void) {
    EXPECT(msv_set_method(cls, VALUE, giving(7)));
    msv_implementation saved = msv_get_method(cls, VALUE);
    for (long i = 0; i < 1000; i++)
        EXPECT(msv_set_method(cls, VALUE, giving(i)));
    EXPECT(live_contexts < 100 && msv_set_method(cls, VALUE, saved) && MSV_SEND(object, value) == 7);
}

MSV_FUNCTION(Base, long, run_then_go_on, void (*meanwhile)(void)) {
    meanwhile();
    return *(long *)MSV_CONTEXT + MSV_SUPER(value);
}
static void *heir;
static void disinherit(void) {
    EXPECT(msv_set_prototype(heir, NULL));
    msv_reclaim();
}

static void former_prototypes(void) {
    static long five = 5;
    EXPECT(msv_set_method(cls, VALUE, giving(1)));
    for (int counted = 0; counted < 2; counted++) {
        void *prototype = msv_new(cls);
        msv_weak weak = {0};
        EXPECT(msv_set_method(
            msv_own_class(prototype), MSV_SELECTOR_OF(run),
            MSV_CLOSURE(run, run_then_go_on, counted ? new_context(5) : &five, counted ? destroy : NULL)));
        heir = msv_clone(prototype);
        EXPECT(msv_weak_store(&weak, prototype));
        msv_release(prototype);
        EXPECT(MSV_SEND(heir, run, disinherit) == 6 && !msv_weak_load(&weak) && msv_weak_store(&weak, NULL));
        msv_reclaim();
        EXPECT(live_contexts == 1);
        msv_release(heir);
    }
}

/* What a forwarder or a lookup function hands out is used after it has returned, by a call that has no gate. */
static const msv_selector *lender;
static void remove_lender(void) {
    EXPECT(msv_remove_method(cls, lender));
    msv_reclaim();
}
static void release(void *owned) { msv_release(owned); }
MSV_FUNCTION(Base, void *, forward_to_context, const msv_selector *selector) { return selector ? MSV_CONTEXT : NULL; }
MSV_FUNCTION(Base, msv_answer, lend_context, const msv_selector *selector) {
    return (msv_answer){MSV_CLOSURE(run, read_afterwards, MSV_CONTEXT, NULL), selector != NULL};
}

static void lent_contexts(void) {
    void *target = MSV_NEW(Base);
    set_runner(msv_own_class(target), 4);
    lender = MSV_SELECTOR_OF(msv_forward);
    EXPECT(msv_set_method(cls, lender, MSV_CLOSURE(msv_forward, forward_to_context, target, release)));
    EXPECT(MSV_SEND(object, run, remove_lender) == 4 && live_contexts == 1);
    lender = MSV_SELECTOR_OF(msv_find);
    EXPECT(msv_set_method(cls, lender, MSV_CLOSURE(msv_find, lend_context, new_context(5), destroy)));
    EXPECT(MSV_SEND(object, run, remove_lender) == 5 && live_contexts == 2);
}

/* ---- Memory stays flat with no call of msv_reclaim ---- */

static void set_counted(long round) {
    EXPECT(msv_set_method(cls, VALUE, giving(round)) && MSV_SEND(object, value) == round);
}
static void set_uncounted(long round) {
    EXPECT(msv_set_method(cls, VALUE, MSV_CLOSURE(value, context_itself, (void *)round, NULL)));
    EXPECT(MSV_SEND(object, value) == round);
}
static void wrap_in_turn(long round) {
    static msv_token tokens[2];
    EXPECT(round > 1 ? msv_unwrap(tokens[round % 2]) : msv_set_method(cls, VALUE, giving(0)));
    tokens[round % 2] = append(cls, round % 10);
    EXPECT(MSV_SEND(object, value) == (round ? (round - 1) % 10 * 10 + round % 10 : 0));
}
static void ask(long round) {
    EXPECT(round || MSV_SET_METHOD(cls, msv_find, answer_afresh));
    answers_are_cacheable = round % 3;
    void *asker = round % 2 ? msv_retain(object) : msv_new(cls);
    EXPECT(msv_own_class(asker));
    msv_invalidate(cls, NULL);
    long answer = MSV_SEND(asker, value);
    EXPECT(answer == answers);
    msv_release(asker);
}
static void mock_and_restore(long round) {
    static msv_implementation saved;
    if (round == 0) {
        set_counted(1);
        saved = msv_get_method(cls, VALUE);
    }
    set_counted(round);
    EXPECT(msv_set_method(cls, VALUE, saved) && MSV_SEND(object, value) == 1);
}
static void abandon(long round) {
    if (round == 0)
        set_runner(cls, 1);
    for (int i = 0; i < (round < 1000 ? 100 : 1); i++)
        abandon_a_call();
}

static void (*step)(long round);
static void expect_flat(void) {
    long before = 0;
    for (long round = 0; round < 20000; round++) {
        before = round == 1000 ? heap_in_use() : before;
        step(round);
    }
    EXPECT(heap_in_use() - before < 16 << 10 && live_contexts < 200);
}

int main(void) {
    void (*const steps[])(long) = {set_counted, set_uncounted, wrap_in_turn, ask, mock_and_restore};
    for (size_t i = 0; i < sizeof steps / sizeof *steps; i++) {
        step = steps[i];
        check(expect_flat);
    }
    check(reclaiming_inside_the_method);
    check(reclaiming_under_many_calls);
    check(leaving_by_longjmp);
    check(late_senders);
    check(late_super_senders);
    check(late_wrappers);
    check(answers_of_lookup_functions);
    check(saved_closures);
    check(former_prototypes);
    check(lent_contexts);
    step = abandon;
    check(expect_flat);
}

// msv_receive takes what nothing else does, from every kind of send, and warm sites follow each change.
// RUN: %each_build %t %s
#include "fixtures.h"

MSV_SELECTOR(long, twice, long);
MSV_SELECTOR(long, declined, long);
MSV_SELECTOR(long, own);
MSV_FAST_SELECTOR(0, long, quick, long);

EMPTY_CLASS(Proxy, msv_object);
MSV_METHOD(Proxy, long, own) { return 1; }
MSV_METHOD(Proxy, bool, msv_receive, const msv_message *message) {
    EXPECT(message->count == 1 && message->receiver == self);
    *(long *)message->result = 2 * *(long *)message->arguments[0];
    return message->selector != MSV_SELECTOR_OF(declined);
}
MSV_CLASS_METHOD(Proxy, bool, msv_receive, const msv_message *message) {
    EXPECT_REFUSED(msv_pass_on(message), "msv_pass_on needs the message that a handler");
    *(long *)message->result = 77;
    return true;
}

EMPTY_CLASS(Honest, Proxy);
MSV_METHOD(Honest, bool, msv_accepts, const msv_selector *selector) { return selector != MSV_SELECTOR_OF(declined); }

EMPTY_CLASS(Child, Proxy);
MSV_METHOD(Child, long, twice, long number) { return MSV_SUPER(twice, number) + 1; }
MSV_METHOD(Child, long, declined, long number) { return MSV_SUPER(declined, number) + 1; }

EMPTY_CLASS(Deferring, msv_object);
MSV_METHOD(Deferring, bool, msv_receive, const msv_message *message) { return MSV_SUPER(msv_receive, message); }
MSV_METHOD(Deferring, bool, msv_accepts, const msv_selector *selector) { return MSV_SUPER(msv_accepts, selector); }

EMPTY_CLASS(Real, msv_object);
MSV_METHOD(Real, long, twice, long number) { return -number; }

static void *forward_to;
EMPTY_CLASS(Forwarding, Proxy);
MSV_METHOD(Forwarding, void *, msv_forward, const msv_selector *selector __attribute__((unused))) { return forward_to; }

MSV_FUNCTION(msv_object, long, thrice, long number) { return 3 * number; }
MSV_FUNCTION(msv_object, void *, forward, const msv_selector *selector __attribute__((unused))) { return forward_to; }
MSV_FUNCTION(msv_object, bool, take_all, const msv_message *message __attribute__((unused))) { return true; }

static void note_unhandled(void *receiver, const msv_selector *selector) {
    trace("%s lacks %s", msv_class_name(msv_class_of(receiver)), msv_selector_name(selector));
}

NOINLINE long warm_twice(void *receiver) {
    long sum = 0;
    for (volatile int i = 0; i < 5; i++)
        sum += MSV_SEND(receiver, twice, 2);
    return sum;
}

static void test_kinds_of_send(void *proxy, void *child) {
    EXPECT(MSV_SEND(proxy, own) == 1 && warm_twice(proxy) == 20 && MSV_SEND(proxy, quick, 4) == 8);
    EXPECT(MSV_SEND(MSV_CLASS(Child), twice, 1) == 77 && warm_twice(child) == 25);
    EXPECT(MSV_TRY_SEND(proxy, twice, 1) && !MSV_TRY_SEND(proxy, declined, 1));
    EXPECT(MSV_SEND_OR(-1, proxy, twice, 4) == 8 && MSV_SEND_OR(-1, proxy, declined, 4) == -1);
    MSV_CACHE(twice) cache;
    MSV_CACHE_INIT(&cache, twice, msv_intern("made", MSV_SELECTOR_OF(twice)));
    EXPECT(MSV_SEND_CACHED(proxy, &cache, twice, 5) == 10);
    EXPECT_TRACE(EXPECT(MSV_SEND(proxy, declined, 4) == 0), "Proxy lacks declined");
    EXPECT_TRACE(EXPECT(MSV_SEND(child, declined, 4) == 1), "Child lacks declined");

    long result = 5;
    msv_message message = {.receiver = proxy, MSV_SELECTOR_OF(declined), (void *[]){&result}, &result};
    EXPECT_REFUSED(msv_send_message(&message), "an instance of Proxy does not take the message declined");
    result = 5;
    message.selector = MSV_SELECTOR_OF(twice);
    EXPECT(msv_send_message(&message) && result == 10);
}

static void test_responding(void *proxy, void *honest) {
    EXPECT(warm_twice(proxy) == 20 && warm_twice(honest) == 20);
    EXPECT(MSV_RESPONDS(proxy, own) && !MSV_RESPONDS(proxy, twice) && !MSV_RESPONDS(proxy, declined));
    EXPECT(MSV_RESPONDS(honest, own) && MSV_RESPONDS(honest, twice) && !MSV_RESPONDS(honest, declined));
    EXPECT(msv_find_selector(honest, "twice") == MSV_SELECTOR_OF(twice) && !msv_find_selector(honest, "declined"));

    long before = heap_in_use();
    for (int i = 0; i < 10000; i++) {
        char name[32];
        (void)snprintf(name, sizeof name, "unknown%d", i);
        EXPECT(!msv_find_selector(honest, name));
    }
    EXPECT(heap_in_use() == before);
}

static void test_forwarding_comes_first(void *real, void *child) {
    Forwarding *forwarding = MSV_NEW(Forwarding);
    forward_to = NULL;
    EXPECT(warm_twice(forwarding) == 20);
    forward_to = real;
    EXPECT(warm_twice(forwarding) == -10 && MSV_SEND(forwarding, quick, 1) == 2);
    void *forwarder = msv_new(MSV_CLASS(msv_object));
    MSV_SET_OWN_METHOD(forwarder, msv_forward, forward);
    forward_to = child;
    EXPECT(MSV_SEND(forwarder, quick, 3) == 6);
    msv_release(forwarder);
    msv_release(forwarding);
}

static void test_changes(void *proxy, void *real) {
    msv_class *cls = MSV_CLASS(Proxy);
    MSV_SET_METHOD(cls, twice, thrice);
    EXPECT(warm_twice(proxy) == 30 && MSV_RESPONDS(proxy, twice));
    MSV_REMOVE_METHOD(cls, twice);
    EXPECT(warm_twice(proxy) == 20);
    forward_to = real;
    MSV_SET_METHOD(cls, msv_forward, forward);
    EXPECT(warm_twice(proxy) == -10);
    MSV_REMOVE_METHOD(cls, msv_forward);
    EXPECT(warm_twice(proxy) == 20);

    EXPECT(!MSV_TRY_SEND(real, declined, 1));
    MSV_SET_METHOD(MSV_CLASS(Real), msv_receive, take_all);
    EXPECT(MSV_TRY_SEND(real, declined, 1) && MSV_SEND(real, declined, 1) == 0);
    MSV_REMOVE_METHOD(MSV_CLASS(Real), msv_receive);
    EXPECT_TRACE(MSV_SEND(real, declined, 1), "Real lacks declined");
}

static void test_deferring_to_nobody(void) {
    Deferring deferring = {MSV_STATIC_HEADER(Deferring)};
    EXPECT_TRACE(EXPECT(MSV_SEND_OR(-1, &deferring, twice, 1) == -1 && !MSV_RESPONDS(&deferring, twice)), "");
}

int main(void) {
    void *proxy = MSV_NEW(Proxy), *honest = MSV_NEW(Honest), *child = MSV_NEW(Child), *real = MSV_NEW(Real);
    msv_set_unhandled_handler(note_unhandled);
    for (int round = 0; round < 3; round++) {
        test_kinds_of_send(proxy, child);
        test_responding(proxy, honest);
        test_forwarding_comes_first(real, child);
        test_changes(proxy, real);
        test_deferring_to_nobody();
    }
    msv_release(proxy);
    msv_release(honest);
    msv_release(child);
    msv_release(real);
}

// msv_send_message finds what a typed send finds, and refuses what is wrong with a reason.
// RUN: %each_build %t %s
#include "fixtures.h"

typedef struct {
    long words[4];
} Four;
MSV_SELECTOR(long, add, int, long);
MSV_SELECTOR(void, poke);
MSV_SELECTOR(void, absent);
MSV_SELECTOR(Four, reversed);

typedef struct {
    msv_object base;
    Four four;
} Thing;
MSV_DEFINE_STATIC_CLASS(Thing, msv_object);
MSV_METHOD(Thing, long, add, int a, long b) { return a + b; }
MSV_METHOD(Thing, void, poke) { trace("poked"); }
MSV_CLASS_METHOD(Thing, void, poke) { trace("class poked"); }
MSV_METHOD(Thing, Four, reversed) {
    Four result;
    for (int i = 0; i < 4; i++)
        result.words[i] = ((volatile long *)self->four.words)[3 - i];
    return result;
}
MSV_FUNCTION(Thing, long, subtract, int a, long b) { return a - b; }

static Thing thing = {MSV_STATIC_HEADER(Thing), {{1, 2, 3, 4}}};

EMPTY_CLASS(Forwarder, msv_object);
MSV_METHOD(Forwarder, void *, msv_forward, const msv_selector *selector __attribute__((unused))) { return &thing; }
EMPTY_CLASS(Small, msv_object);
MSV_METHOD(Small, long, add, int a, long b) { return msv_payload(self) + a + b; }

static long add_in(void *receiver) {
    long result = 0;
    void *arguments[] = {&(int){-2}, &(long){10}};
    EXPECT(msv_send_message(&(msv_message){.receiver = receiver, MSV_SELECTOR_OF(add), arguments, &result}));
    return result;
}

static void test_receivers(void) {
    Forwarder *forwarder = MSV_NEW(Forwarder);
    msv_set_tag_class(1, MSV_CLASS(Small));
    for (int i = 0; i < 2; i++)
        EXPECT(add_in(&thing) == 8 && add_in(forwarder) == 8 && add_in(msv_tagged(1, 100)) == 108);
    MSV_SET_METHOD(MSV_CLASS(Thing), add, subtract);
    EXPECT(add_in(&thing) == -12 && add_in(forwarder) == -12);
    EXPECT_TRACE(msv_send_message(&(msv_message){.receiver = MSV_CLASS(Thing), MSV_SELECTOR_OF(poke)}), "class poked");
    msv_release(forwarder);
}

static void test_result_over_what_the_method_reads(void) {
    EXPECT(msv_send_message(&(msv_message){.receiver = &thing, MSV_SELECTOR_OF(reversed), .result = &thing.four}));
    EXPECT(memcmp(&thing.four, &(Four){{4, 3, 2, 1}}, sizeof(Four)) == 0);
}

#define EXPECT_REFUSED_WITH(change, reason)                 \
    do {                                                    \
        msv_message message = good;                         \
        message.change;                                     \
        EXPECT_REFUSED(msv_send_message(&message), reason); \
        EXPECT(result == 7);                                \
    } while (0)

static void test_refusals(void) {
    long result = 7;
    void *arguments[] = {&(int){1}, &(long){2}}, *with_null[] = {&(int){1}, NULL};
    msv_message good = {.receiver = &thing, MSV_SELECTOR_OF(add), arguments, &result, .count = 2};
    EXPECT_REFUSED(msv_send_message(NULL), "a message was expected, but NULL was given");
    EXPECT_REFUSED_WITH(selector = NULL, "a message has no selector");
    EXPECT_REFUSED_WITH(receiver = NULL, "the message add has no receiver");
    EXPECT_REFUSED_WITH(count = 3, "add takes 2 arguments, but the message has 3");
    EXPECT_REFUSED_WITH(selector = MSV_SELECTOR_OF(poke), "poke takes 0 arguments, but the message has 2");
    EXPECT_REFUSED_WITH(arguments = NULL, "add takes 2 arguments, but the message has none");
    EXPECT_REFUSED_WITH(arguments = with_null, "the message add has NULL for the address of argument 1");
    EXPECT_REFUSED_WITH(result = NULL, "the message add has no room for its result");
    EXPECT_REFUSED_WITH(receiver = MSV_CLASS(Thing), "the class Thing does not take the message add");
    EXPECT_REFUSED_WITH(receiver = msv_tagged(2, 0), "add was sent to a value with tag 2, which has no class");
    EXPECT_REFUSED(msv_send_message(&(msv_message){.receiver = &thing, MSV_SELECTOR_OF(absent)}),
                   "an instance of Thing does not take the message absent");
    EXPECT_REFUSED(msv_pass_on(&good), "msv_pass_on needs the message that a handler of add was given");
}

int main(void) {
    test_refusals();
    test_receivers();
    test_refusals(); /* now that the method is cached */
    test_result_over_what_the_method_reads();
}

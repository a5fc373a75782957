// A tagged receiver takes a guard, alone or merged with the next. NULL, which has no test of its own there, yields zero.
// UNSUPPORTED: sanitized
// RUN: %missive_cc -O2 %s -o %t && %t
// RUN: %missive_cc -O2 -g -flto %s -o %t && %t
#include "Inputs/spy.h"
#include "fixtures.h"

typedef struct {
    long words[4];
} Large;
MSV_SELECTOR(long, value);
MSV_SELECTOR(long, negated);
MSV_SELECTOR(Large, spread);
EMPTY_CLASS(Small, msv_object);
MSV_METHOD(Small, long, value) { return msv_payload(self); }
MSV_METHOD(Small, long, negated) { return -msv_payload(self); }
MSV_METHOD(Small, Large, spread) { return (Large){{1, 2, 3, msv_payload(self)}}; }
MSV_FUNCTION(Small, long, unforeseen) { return (long)MSV_CONTEXT; }

NOINLINE long product(void *number) { return MSV_SEND(number, value) * MSV_SEND(number, negated); }
NOINLINE long last_word(void *number) { return MSV_SEND(number, spread).words[3]; }

int main(void) {
    EXPECT(msv_set_tag_class(2, MSV_CLASS(Small)));
    void *volatile three = msv_tagged(2, 3), *volatile nothing = NULL;
    EXPECT(product(three) == -9 && last_word(three) == 3);
    EXPECT(product(nothing) == 0 && last_word(nothing) == 0);

    spy_on(MSV_CLASS(Small), MSV_SELECTOR_OF(value));
    spy_on(MSV_CLASS(Small), MSV_SELECTOR_OF(negated));
    EXPECT(product(three) == -9 && spied_calls == 0);
    EXPECT(msv_set_method(MSV_CLASS(Small), MSV_SELECTOR_OF(value), MSV_CLOSURE(value, unforeseen, (void *)5, NULL)));
    EXPECT(
        msv_set_method(MSV_CLASS(Small), MSV_SELECTOR_OF(negated), MSV_CLOSURE(negated, unforeseen, (void *)6, NULL)));
    EXPECT(product(three) == 30);
}

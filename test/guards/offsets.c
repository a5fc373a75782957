// One site reads a field of more classes than it has ways, each at its own offset, with no call. A class whose entry is
// for some other selector's accessor is not mistaken for one of them.
// UNSUPPORTED: sanitized
// RUN: %missive_cc -O2 -DSENDER -c %s -o %t.o
// RUN: %missive_cc -O2 %s %t.o -o %t && %t
// RUN: %missive_cc -O2 -DSENDER -DCOLD -Rpass=missive -c %s -o %t.o 2>&1 | grep 'in place, with no call for an accessor'
// RUN: %missive_cc -O2 %s %t.o -o %t && %t
#include "expect.h"
#include <missive.h>

MSV_SELECTOR(long, weight);
MSV_SELECTOR(long, padding);
long weight_of(void *thing);

#ifdef SENDER
#include "Inputs/repeated.h"
long weight_of(void *thing) { return REPEATED(MSV_SEND(thing, weight)); }
#else
#include "Inputs/spy.h"

#define WEIGHT_AFTER(Name, words)                           \
    typedef struct {                                        \
        msv_object base;                                    \
        long padding[words], weight;                        \
    } Name;                                                 \
    MSV_DEFINE_STATIC_CLASS(Name, msv_object);              \
    MSV_METHOD(Name, long, weight) { return self->weight; } \
    MSV_METHOD(Name, long, padding) { return self->padding[0]; }
WEIGHT_AFTER(One, 1)
WEIGHT_AFTER(Two, 2)
WEIGHT_AFTER(Three, 3)
WEIGHT_AFTER(Four, 4)

enum { KINDS = 4 };

int main(void) {
    msv_class *classes[KINDS] = {MSV_CLASS(One), MSV_CLASS(Two), MSV_CLASS(Three), MSV_CLASS(Four)};
    void *things[KINDS];
    for (int i = 0; i < KINDS; i++) {
        things[i] = msv_new(classes[i]);
        long *words = (long *)((msv_object *)things[i] + 1);
        words[i + 1] = 10 + i;
        EXPECT(MSV_SEND(things[i], padding) == 0 && weight_of(things[i]) == 10 + i);
    }
    for (int i = 0; i < KINDS; i++)
        spy_on(classes[i], MSV_SELECTOR_OF(weight));
    for (int turn = 0; turn < 3 * KINDS; turn++)
        EXPECT(weight_of(things[turn % KINDS]) == 10 + turn % KINDS);
    EXPECT(spied_calls == 0);
    for (int i = 0; i < KINDS; i++)
        msv_release(things[i]);
}
#endif

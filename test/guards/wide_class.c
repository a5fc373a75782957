// No count limits a class: with 100 guarded methods and 100 accessors, no warm send makes a call.
// UNSUPPORTED: sanitized
// RUN: %missive_cc -O2 -DACCESSORS -c %s -o %t.o
// RUN: %missive_cc -O2 %s %t.o -o %t && %t
#include "expect.h"
#include <missive.h>

#define TEN(F, n) F(n##0) F(n##1) F(n##2) F(n##3) F(n##4) F(n##5) F(n##6) F(n##7) F(n##8) F(n##9)
#define FIFTY(F, a, b, c, d, e) TEN(F, a) TEN(F, b) TEN(F, c) TEN(F, d) TEN(F, e)
#define HUNDRED(F) FIFTY(F, 10, 11, 12, 13, 14) FIFTY(F, 15, 16, 17, 18, 19)
enum { FIRST = 100, END = 200 };

typedef struct {
    msv_object base;
    long fields[END];
} Wide;
MSV_DECLARE_CLASS(Wide);

#define DECLARE(n)                \
    MSV_SELECTOR(long, field##n); \
    MSV_SELECTOR(long, doubled##n);
HUNDRED(DECLARE)

#ifdef ACCESSORS
#define ACCESSOR(n) \
    MSV_METHOD(Wide, long, field##n) { return self->fields[n]; }
HUNDRED(ACCESSOR)
#else
#include "Inputs/spy.h"

MSV_DEFINE_CLASS(Wide, msv_object);
#define GUARDED(n)                                                     \
    MSV_METHOD(Wide, long, doubled##n) { return 2 * self->fields[n]; } \
    __attribute__((noinline)) static long tripled##n(Wide *wide) {     \
        return MSV_SEND(wide, doubled##n) + MSV_SEND(wide, field##n);  \
    }
HUNDRED(GUARDED)

#define NAME(n) tripled##n,
static long (*const volatile senders[])(Wide *) = {HUNDRED(NAME)};

static void send_all(Wide *wide) {
    for (long i = FIRST; i < END; i++)
        EXPECT(senders[i - FIRST](wide) == 3 * i);
}

int main(void) {
    Wide *wide = MSV_NEW(Wide);
    for (int i = FIRST; i < END; i++)
        wide->fields[i] = i;
    send_all(wide);
#define SPY(n)                                          \
    spy_on(MSV_CLASS(Wide), MSV_SELECTOR_OF(field##n)); \
    spy_on(MSV_CLASS(Wide), MSV_SELECTOR_OF(doubled##n));
    HUNDRED(SPY)
    send_all(wide);
    EXPECT(spied_calls == 0);
    msv_release(wide);
}
#endif

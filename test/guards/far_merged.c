// A class has more merged guards than near ones. All of them hold, and each sees a change to its own companion alone.
// UNSUPPORTED: sanitized
// RUN: %missive_cc -O2 -Rpass=missive %s -o %t 2>&1 | grep 'remark.*merged with an earlier one' | count 80
// RUN: %t
#include "Inputs/spy.h"
#include "fixtures.h"

#define TEN(F, n) F(n##0) F(n##1) F(n##2) F(n##3) F(n##4) F(n##5) F(n##6) F(n##7) F(n##8) F(n##9)
#define EIGHTY(F) TEN(F, 1) TEN(F, 2) TEN(F, 3) TEN(F, 4) TEN(F, 5) TEN(F, 6) TEN(F, 7) TEN(F, 8)
enum { FIRST = 10, COUNT = 80, BASE = 1000 };

typedef struct {
    msv_object base;
    long start;
} Wide;
MSV_DEFINE_STATIC_CLASS(Wide, msv_object);

#define PAIR(n)                                                      \
    MSV_SELECTOR(long, leader##n);                                   \
    MSV_SELECTOR(long, companion##n);                                \
    MSV_METHOD(Wide, long, leader##n) { return self->start + (n); }  \
    MSV_METHOD(Wide, long, companion##n) { return self->start * 2; } \
    NOINLINE long both##n(Wide *wide) {                              \
        long first = MSV_SEND(wide, leader##n);                      \
        return first + MSV_SEND(wide, companion##n);                 \
    }
EIGHTY(PAIR)
MSV_FUNCTION(Wide, long, unforeseen) { return (long)MSV_CONTEXT; }

#define SENDER(n) both##n,
static long (*const volatile senders[])(Wide *) = {EIGHTY(SENDER)};

static void expect_replaced_below(Wide *wide, long replaced) {
    for (long i = 0; i < COUNT; i++)
        EXPECT(senders[i](wide) == BASE + FIRST + i + (i < replaced ? 1 : 2 * BASE));
}

int main(void) {
#define LEADER(n) MSV_SELECTOR_OF(leader##n),
#define COMPANION(n) MSV_SELECTOR_OF(companion##n),
    const msv_selector *leaders[] = {EIGHTY(LEADER)}, *companions[] = {EIGHTY(COMPANION)};
    msv_class *cls = MSV_CLASS(Wide);
    Wide *wide = MSV_NEW(Wide, .start = BASE);
    expect_replaced_below(wide, 0);
    EXPECT(near_guards_in_use(cls) == MSV_NEAR_GUARDS);

    msv_code leaders_code[COUNT];
    for (int i = 0; i < COUNT; i++) {
        leaders_code[i] = record_for(cls, leaders[i])->method.code;
        spy_on(cls, leaders[i]);
    }
    for (int i = 0; i < COUNT; i++) {
        record_for(cls, leaders[i])->method.code = leaders_code[i];
        EXPECT(msv_set_method(cls, companions[i], MSV_CLOSURE(companion10, unforeseen, (void *)1, NULL)));
        expect_replaced_below(wide, i + 1);
    }
    EXPECT(spied_calls == 0);
    msv_release(wide);
}

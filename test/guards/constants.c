// A method that only returns a constant costs no call, even from another file. One site takes constants and fields alike.
// UNSUPPORTED: sanitized
// RUN: %missive_cc -O2 -DSENDER -c %s -o %t.o
// RUN: %missive_cc -O2 %s %t.o -o %t && %t
// RUN: %missive_cc -O2 -DSENDER -DCOLD -Rpass=missive -c %s -o %t.o 2>&1 | grep 'in place, with no call for an accessor'
// RUN: %missive_cc -O2 %s %t.o -o %t && %t
#include "expect.h"
#include <missive.h>

#define EACH_TYPE(F)       \
    F(bool, is_solid)      \
    F(signed char, charge) \
    F(int, kind)           \
    F(uint64_t, identity)  \
    F(float, friction)     \
    F(double, density)     \
    F(const char *, label) \
    F(const void *, nothing)

#define DECLARE(Type, name)   \
    MSV_SELECTOR(Type, name); \
    Type name##_of(void *thing);
EACH_TYPE(DECLARE)

#ifdef SENDER
#include "Inputs/repeated.h"
#define SENDER_OF(Type, name) \
    Type name##_of(void *thing) { return REPEATED(MSV_SEND(thing, name)); }
EACH_TYPE(SENDER_OF)
#else
#include "Inputs/spy.h"
#include "fixtures.h"

static const char labels[] = "ab";
typedef struct {
    msv_object base;
    int kind;
} Varied;
MSV_DEFINE_STATIC_CLASS(Varied, msv_object);
EMPTY_CLASS(Rock, msv_object);
EMPTY_CLASS(Sand, msv_object);
EMPTY_CLASS(Clay, msv_object);

MSV_METHOD(Rock, bool, is_solid) { return true; }
MSV_METHOD(Rock, signed char, charge) { return -3; }
MSV_METHOD(Rock, int, kind) { return -1; }
MSV_METHOD(Rock, uint64_t, identity) { return 0xfedcba9876543210U; }
MSV_METHOD(Rock, float, friction) { return 0.25F; }
MSV_METHOD(Rock, double, density) { return 2.7; }
MSV_METHOD(Rock, const char *, label) { return labels + 1; }
MSV_METHOD(Rock, const void *, nothing) { return NULL; }
MSV_METHOD(Sand, int, kind) { return 0; }
MSV_METHOD(Clay, int, kind) { return 2; }
MSV_METHOD(Varied, int, kind) { return self->kind; }
MSV_FUNCTION(Rock, int, ninth_kind) { return 9; }
MSV_FUNCTION(Rock, int, unforeseen) { return (int)(intptr_t)MSV_CONTEXT; }

static void expect_every_type(Rock *rock) {
    EXPECT(is_solid_of(rock) && charge_of(rock) == -3 && kind_of(rock) == -1);
    EXPECT(identity_of(rock) == 0xfedcba9876543210U && friction_of(rock) == 0.25F && density_of(rock) == 2.7);
    EXPECT(label_of(rock) == labels + 1 && nothing_of(rock) == NULL);
}

static Rock rock = {MSV_STATIC_HEADER(Rock)};
static Sand sand = {MSV_STATIC_HEADER(Sand)};
static Clay clay = {MSV_STATIC_HEADER(Clay)};
static Varied varied = {MSV_STATIC_HEADER(Varied), 7};

static void expect_kinds(int of_rock) {
    EXPECT(kind_of(&rock) == of_rock && kind_of(&sand) == 0 && kind_of(&clay) == 2 && kind_of(&varied) == 7);
}

int main(void) {
    expect_every_type(&rock);
    expect_kinds(-1);
#define SPY(Type, name) spy_on(MSV_CLASS(Rock), MSV_SELECTOR_OF(name));
    EACH_TYPE(SPY)
    spy_on(MSV_CLASS(Sand), MSV_SELECTOR_OF(kind));
    spy_on(MSV_CLASS(Clay), MSV_SELECTOR_OF(kind));
    spy_on(MSV_CLASS(Varied), MSV_SELECTOR_OF(kind));
    expect_every_type(&rock);
    expect_kinds(-1);

    EXPECT(MSV_SET_METHOD(MSV_CLASS(Rock), kind, ninth_kind));
    expect_kinds(9);
    expect_kinds(9);
    EXPECT(msv_set_method(MSV_CLASS(Rock), MSV_SELECTOR_OF(kind), MSV_CLOSURE(kind, unforeseen, (void *)4, NULL)));
    expect_kinds(4);
    expect_kinds(4);
    EXPECT(spied_calls == 0 && kind_of(NULL) == 0);
}
#endif

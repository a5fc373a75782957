// What may travel in an AVX register, or in memory where a long double would not, is refused, and never guessed at.
// REQUIRES: x86-64-host
// RUN: %plain_cc -O2 -mavx -DIS_IN_DOUBT=1 -c %s -o %t.o -DDECLARING && %plain_cc -DIS_IN_DOUBT=1 %s %t.o -o %t && %t
// RUN: %plain_cc -O2 -Wno-psabi -c %s -o %t.o -DDECLARING && %plain_cc -DIS_IN_DOUBT=0 %s %t.o -o %t && %t
#include "fixtures.h"

extern msv_declaration *const declarations[2];

#ifdef DECLARING
typedef float floats8 __attribute__((vector_size(32)));
typedef struct {
    floats8 lanes;
} Wrapped;
MSV_SELECTOR(void, bare, floats8);
MSV_SELECTOR(void, wrapped, Wrapped);
msv_declaration *const declarations[2] = {MSV_DECLARATION(bare), MSV_DECLARATION(wrapped)};
#else
#ifndef IS_IN_DOUBT
#define IS_IN_DOUBT 0
#endif

typedef _Complex __float128 complex_quad;
MSV_SELECTOR(complex_quad, quad);

static void ignore(const msv_message *message __attribute__((unused)), void *context __attribute__((unused))) {}
static bool can_handle(int index) {
    return msv_handle(msv_declared_selector(declarations[index]), ignore, NULL, NULL).function;
}

int main(void) {
    EXPECT_REFUSED(msv_handle(MSV_SELECTOR_OF(quad), ignore, NULL, NULL).function, "may be a complex __float128");
    EXPECT_REFUSED(can_handle(0), "cannot be a message: its argument 0 is wider than 16 bytes");
    if (IS_IN_DOUBT)
        EXPECT_REFUSED(can_handle(1), "its argument 0 may be in an AVX register");
    else
        EXPECT(can_handle(1));
}
#endif

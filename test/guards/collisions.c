// A class with more inlined methods than it has near guards sees a change to each one.
// RUN: %each_build %t %s
#include "fixtures.h"

#define TEN(F, n) F(n##0) F(n##1) F(n##2) F(n##3) F(n##4) F(n##5) F(n##6) F(n##7) F(n##8) F(n##9)
#define FORTY(F) TEN(F, 1) TEN(F, 2) TEN(F, 3) TEN(F, 4)

typedef struct {
    msv_object base;
    int fields[50];
} Wide;
MSV_DEFINE_STATIC_CLASS(Wide, msv_object);

#define GETTER(n)                \
    MSV_SELECTOR(int, field##n); \
    MSV_METHOD(Wide, int, field##n) { return self->fields[n]; }
FORTY(GETTER)
MSV_FUNCTION(Wide, int, negated) { return -*(int *)MSV_CONTEXT; }

// The opaque call keeps each guard from being merged with the last.
NOINLINE void separate(void) { __asm__ volatile("" ::: "memory"); }

NOINLINE void check(Wide *wide, int replaced, int turns) {
#define READ(n) \
    separate(); \
    EXPECT(MSV_SEND(wide, field##n) == ((n) == replaced ? -(n) : (n)));
    for (int turn = 0; turn < turns; turn++) {
        FORTY(READ)
    }
}

int main(void) {
    Wide *wide = MSV_NEW(Wide);
    for (int i = 0; i < 50; i++)
        wide->fields[i] = i;
    for (int i = 10; i < 50; i++) {
        char name[32];
        (void)snprintf(name, sizeof name, "field%d", i);
        const msv_selector *selector = msv_intern(name, MSV_SELECTOR_OF(field10));
        msv_implementation original = msv_get_method(MSV_CLASS(Wide), selector);
        check(wide, 0, 3);
        EXPECT(msv_set_method(MSV_CLASS(Wide), selector, MSV_CLOSURE(field10, negated, &wide->fields[i], NULL)));
        check(wide, i, 3);
        EXPECT(msv_set_method(MSV_CLASS(Wide), selector, original));
    }
    msv_release(wide);
}

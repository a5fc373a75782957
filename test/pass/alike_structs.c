// Selectors that differ only in how a struct of one size is passed stay apart when the linker sees both.
// UNSUPPORTED: sanitized
// RUN: %missive_cc -O2 -flto -c %s -o %t.main.o
// RUN: %missive_cc -O2 -flto -DOTHER='struct { double first, second; }' -c %s -o %t.floating.o
// RUN: %missive_cc -O2 -flto %t.floating.o %t.main.o -o %t && %t
// RUN: %missive_cc -O2 -flto -DOTHER='struct { _Alignas(16) long first; long second; }' -c %s -o %t.aligned.o
// RUN: %missive_cc -O2 -flto %t.aligned.o %t.main.o -o %t && %t
#include "fixtures.h"

#ifdef OTHER
typedef OTHER Pair;
#else
typedef struct {
    long first, second;
} Pair;
#endif
MSV_SELECTOR(long, combine, Pair);
typedef struct {
    msv_object base;
} Mixer;
MSV_DECLARE_CLASS(Mixer);

// Once through a shared sender, and then behind a guard.
#define DEFINE_SENDS(name)                                                                                     \
    NOINLINE __attribute__((cold)) long seldom(void *mixer) { return MSV_SEND(mixer, combine, (Pair){5, 3}); } \
    long name(void *mixer, int times) {                                                                        \
        long total = seldom(mixer);                                                                            \
        for (int i = 0; i < times; i++)                                                                        \
            total += MSV_SEND(mixer, combine, (Pair){5, 3});                                                   \
        return total;                                                                                          \
    }
long multiply(void *mixer, int times), subtract(void *mixer, int times);

#ifdef OTHER
MSV_FUNCTION(Mixer, long, product, Pair pair) { return (long)(pair.first * pair.second); }
__attribute__((constructor)) static void add_product(void) { MSV_SET_METHOD(MSV_CLASS(Mixer), combine, product); }
DEFINE_SENDS(multiply)
#else
MSV_DEFINE_CLASS(Mixer, msv_object);
MSV_METHOD(Mixer, long, combine, Pair pair) { return pair.first - pair.second; }
DEFINE_SENDS(subtract)

int main(void) {
    Mixer *mixer = MSV_NEW(Mixer);
    for (volatile int times = 1; times < 4; times++) {
        EXPECT(subtract(mixer, times) == 2L * (times + 1));
        EXPECT(multiply(mixer, times) == 15L * (times + 1));
    }
    msv_release(mixer);
}
#endif

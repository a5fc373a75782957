// A send is an ordinary typed C call: its operands are evaluated once, before the lookup, and NULL yields zero.
// RUN: %each_build %t %s
// RUN: %missive_cc -Os %s -o %t && %t
#include "fixtures.h"
#include <complex.h>

typedef struct {
    float x, y;
} Pair;
typedef struct {
    long items[9];
} Large;
typedef struct {
    double real;
    char letter;
} Mixed;
typedef const volatile double Reading;
typedef const Pair FixedPair;
typedef int Callback(int);

MSV_SELECTOR(int, add, int, int);
MSV_SELECTOR(void *, itself);
MSV_SELECTOR(float, halve, float);
MSV_SELECTOR(double, measure);
MSV_SELECTOR(long double, precise, long double, int, long double);
MSV_SELECTOR(double complex, rotate, double complex);
MSV_SELECTOR(Pair, flip, Pair);
MSV_SELECTOR(Large, scale, Large, long);
MSV_SELECTOR(Mixed, mix, char, Mixed);
MSV_SELECTOR(Reading, reading);
MSV_SELECTOR(FixedPair, fixed_pair);
MSV_SELECTOR(signed char, narrow, short, bool);
MSV_SELECTOR(int, apply, Callback *, const int *);
MSV_SELECTOR(double, twelve, int, double, char, float, long, Pair, short, long double, void *, Large, bool, double);
MSV_FAST_SELECTOR(0, Large, fast_large);
MSV_FAST_SELECTOR(15, long double, fast_precise);

EMPTY_CLASS(Tool, msv_object);
MSV_METHOD(Tool, int, add, int a, int b) { return a + b; }
MSV_METHOD(Tool, void *, itself) { return self; }
MSV_METHOD(Tool, float, halve, float x) { return x / 2; }
MSV_METHOD(Tool, double, measure) { return 2.5; }
MSV_METHOD(Tool, long double, precise, long double a, int n, long double b) { return a * n + b; }
MSV_METHOD(Tool, double complex, rotate, double complex z) { return z * I; }
MSV_METHOD(Tool, Pair, flip, Pair pair) { return (Pair){pair.y, pair.x}; }
MSV_METHOD(Tool, Large, scale, Large large, long factor) {
    large.items[8] *= factor;
    return large;
}
MSV_METHOD(Tool, Mixed, mix, char letter, Mixed mixed) { return (Mixed){mixed.real + mixed.letter, letter}; }
MSV_METHOD(Tool, Reading, reading) { return 7; }
MSV_METHOD(Tool, FixedPair, fixed_pair) { return (Pair){1, 2}; }
MSV_METHOD(Tool, signed char, narrow, short n, bool negate) { return (signed char)(negate ? -n : n); }
MSV_METHOD(Tool, int, apply, Callback *callback, const int *numbers) { return callback(numbers[1]); }
MSV_METHOD(Tool, double, twelve, int a, double b, char c, float d, long e, Pair f, short g, long double h, void *i,
           Large j, bool k, double l) {
    trace("%d %g %c %g %ld %g %d %Lg %d %ld %d", a, b, c, d, e, f.y, g, h, i == self, j.items[8], k);
    return l;
}
MSV_METHOD(Tool, Large, fast_large) { return (Large){.items[8] = 8}; }
MSV_METHOD(Tool, long double, fast_precise) { return 1.5L; }
MSV_FUNCTION(Tool, int, multiply, int a, int b) { return a * b; }

static int twice(int n) { return 2 * n; }

/* `unit` is 1 for a tool and 0 for NULL. Each site serves both. */
NOINLINE void check_results(Tool *tool, int unit) {
    Large large = {.items = {1, [8] = 5}};
    EXPECT(MSV_SEND(tool, add, 2, 3) == 5 * unit);
    EXPECT(MSV_SEND(tool, itself) == tool);
    EXPECT(MSV_SEND(tool, halve, 3) == 1.5F * (float)unit);
    EXPECT(MSV_SEND(tool, measure) == 2.5 * unit);
    EXPECT(MSV_SEND(tool, precise, 0x1p-60L, 2, 1) == (1 + 0x1p-59L) * unit);
    EXPECT(MSV_SEND(tool, rotate, 1 + 2 * I) == (-2 + I) * unit);
    Pair pair = MSV_SEND(tool, flip, (Pair){1, 2});
    EXPECT(pair.x == 2 * unit && pair.y == unit);
    Large scaled = MSV_SEND(tool, scale, large, 3);
    EXPECT(scaled.items[0] == unit && scaled.items[8] == 15L * unit && large.items[8] == 5);
    Mixed mixed = MSV_SEND(tool, mix, 'a', (Mixed){0.5, 2});
    EXPECT(mixed.real == 2.5 * unit && mixed.letter == 'a' * unit);
    EXPECT(MSV_SEND(tool, reading) == 7 * unit);
    EXPECT(MSV_SEND(tool, fixed_pair).y == 2 * unit);
    EXPECT(MSV_SEND(tool, narrow, 100, 256) == -100 * unit);
    EXPECT(MSV_SEND(tool, apply, twice, (int[]){1, 21}) == 42 * unit);
    EXPECT(MSV_SEND(tool, twelve, 1, 2, 'c', 4, 5, (Pair){0, 6}, -7, 8, tool, large, true, 12) == 12 * unit);
    EXPECT(trace_was(unit ? "1 2 c 4 5 6 -7 8 1 5 1" : "", true));
    EXPECT(MSV_SEND(tool, fast_large).items[8] == 8L * unit);
    EXPECT(MSV_SEND(tool, fast_precise) == 1.5L * unit);
}

static int replace_add(void) { return MSV_SET_METHOD(MSV_CLASS(Tool), add, multiply) ? 4 : 0; }
static int keep_add(void) { return 4; }
NOINLINE int add_after(Tool *tool, int (*argument)(void)) { return MSV_SEND(tool, add, 3, argument()); }

static void check_evaluation(Tool *tool) {
    Tool *tools[] = {tool, NULL};
    int receivers = 0, first = 0, second = 0;
    for (int i = 0; i < 2; i++)
        MSV_SEND(tools[receivers++], add, first++, second++);
    EXPECT(receivers == 2 && first == 2 && second == 2);
    EXPECT(MSV_SEND(MSV_SEND(tool, itself), add, MSV_SEND(tool, add, 1, MSV_SEND(tool, add, 2, 3)), 4) == 10);
    EXPECT(MSV_SEND((void *)tool, add, 1, 1) == 2);
    EXPECT(add_after(tool, keep_add) == 7 && add_after(tool, keep_add) == 7);
    EXPECT(add_after(tool, replace_add) == 12);
}

int main(void) {
    Tool *tool = MSV_NEW(Tool);
    for (int round = 0; round < 3; round++) {
        check_results(NULL, 0);
        check_results(tool, 1);
    }
    EXPECT(!MSV_RESPONDS(NULL, add));
    check_evaluation(tool);
    msv_release(tool);
}

// Under ThinLTO, with no option, each file gets what it would under full LTO.
// DEFINE: %{cc} = %missive_cc -O2 -gline-tables-only -flto=thin
// DEFINE: %{link} = %{cc} -Rpass=missive -Rpass-missed=missive -Wl,--threads=1 main.o
// DEFINE: %{check} = -o app 2>&1 | FileCheck %s --implicit-check-not=warning --check-prefixes
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %{cc} -c %s -o main.o -Rpass=missive 2>&1 | count 0
// RUN: %{cc} -c %s -DOTHER -o other.o
// RUN: %{link} other.o %{check}=CHECK,SURE && ./app
// RUN: llvm-nm app | not grep -e unlowered -e '\.copy' -e 'msv_declaration_.*value'
//
// The link might have done without an archive's member, so its word on what is final is not taken.
// RUN: llvm-ar rcs libother.a other.o && %{link} libother.a %{check}=CHECK,UNSURE && ./app
// RUN: %{link} -Wl,--start-lib other.o -Wl,--end-lib %{check}=CHECK,UNSURE && ./app
//
// RUN: %{link} other.o -O0 %{check}=CHECK,SURE && ./app
// RUN: %{cc} -O0 -c %s -o main.o && %{cc} -O0 main.o other.o -o app 2>&1 | count 0
// RUN: ./app
//
// A link that does not run the pass still gives a program that works.
// RUN: %{cc} -c %s -o main.o && clang -flto=thin -fuse-ld=lld main.o other.o %build/lib/libmissive.a -o app 2>&1 \
// RUN:     | grep "did not run Missive's pass"
// RUN: ./app
#include "expect.h"
#include <missive.h>

MSV_SELECTOR(long, value);
MSV_SELECTOR(long, rank);
MSV_SELECTOR(long, listed);
MSV_SELECTOR(long, unlisted);
MSV_SELECTOR(long, secretive);
MSV_SELECTOR(long, amount);

typedef struct {
    msv_object base;
    long cents;
} Coin;
MSV_DECLARE_CLASS(Coin);
MSV_DECLARE_FINAL(Coin, listed);
typedef struct {
    Coin base;
} Penny;
MSV_DECLARE_CLASS(Penny);
MSV_DECLARE_FINAL(Penny);

#define Counted_REQUIRES amount
MSV_PROTOCOL(Counted);
MSV_GENERIC(Counted, long, total, MSV_T *item);
long rank_of(void *object);

#ifdef OTHER
MSV_DEFINE_CLASS(Coin, msv_object);
MSV_DEFINE_CLASS(Penny, Coin);
long sends; /* no other file names it, until a body is imported */
static long secret;
MSV_METHOD(Coin, long, value) { return self->cents + ++sends; }
MSV_METHOD(Coin, long, rank) { return 2 * self->cents; }
MSV_FINAL_METHOD(Coin, long, listed) { return 10 * self->cents; }
MSV_FINAL_METHOD(Coin, long, unlisted) { return 100 * self->cents + sends; }
MSV_FINAL_METHOD(Coin, long, secretive) { return ++secret * (MSV_CURRENT_SELECTOR == MSV_SELECTOR_OF(secretive)); }

/* ThinLTO inlines this in main, whose file has no relay for the selector. */
long rank_of(void *object) { return MSV_SEND(object, rank); }

/* These are far larger than what ThinLTO would import. */
#define TEN(text) text text text text text text text text text text
static volatile long sum;
__attribute__((noinline)) static MSV_GENERIC(Counted, void, add_up, MSV_T *item) {
    TEN(TEN(sum += MSV_T_CALL(item, amount);))
}
MSV_GENERIC(Counted, long, total, MSV_T *item) {
    TEN(TEN(sum += MSV_T_CALL(item, amount);))
    MSV_T_APPLY(Counted, add_up, item);
    return sum;
}
#else
typedef struct {
    long count;
} Pile;
MSV_VALUE_TYPE(Pile);
MSV_VALUE_METHOD(Pile, long, amount) { return self->count; }
MSV_CONFORM(Pile, Counted);

static volatile int turns = 3;

int main(void) {
    Penny *penny = MSV_NEW(Penny, .base.cents = 1);
    Coin *coin = &penny->base;
    long values = 0, ranks = 0, finals = 0;
    for (int turn = 0; turn < turns; turn++) {
        // CHECK-DAG: thin.c:[[@LINE+1]]:{{.*}} send of value: inlined the method of Coin behind a guard; its body came from {{.*}}other.o
        values += MSV_SEND(coin, value);
        // CHECK-DAG: send of rank: inlined the method of Coin behind a guard; its body came from
        ranks += rank_of(coin);
        // CHECK-DAG: thin.c:[[@LINE+1]]:{{.*}} send of listed: direct call of the final method of Coin
        finals += MSV_SEND(coin, listed);
        // SURE-DAG: thin.c:[[@LINE+2]]:{{.*}} send of unlisted: direct call of the final method of Coin
        // UNSURE-DAG: thin.c:[[@LINE+1]]:{{.*}} send of unlisted: inlined the method of Coin behind a guard
        finals += MSV_SEND(penny, unlisted);
        // SURE-DAG: thin.c:[[@LINE+2]]:{{.*}} send of secretive: direct call of the final method of Coin
        // UNSURE-DAG: thin.c:[[@LINE+1]]:{{.*}} send of secretive: inline cache
        finals += MSV_SEND(coin, secretive);
    }
    EXPECT(values == 9 && ranks == 6 && finals == 30 + 306 + 6);

    // CHECK-DAG: : specialised total for Pile
    // CHECK-DAG: : specialised add_up{{.*}} for Pile
    Pile pile = {turns};
    EXPECT(MSV_APPLY(Counted, Pile, total, &pile) == 600);
}
#endif

// Under ThinLTO, a small function that applies a generic is not taken away from its type's witnesses.
// DEFINE: %{cc} = %missive_cc -O2 -flto=thin
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %{cc} -c %s -DGENERIC -o generic.o && %{cc} -c %s -DTYPE -o type.o && %{cc} -c %s -o main.o
// RUN: %{cc} -Rpass=missive generic.o type.o main.o -o app 2>&1 | grep -c 'specialised total for Pile' | grep -x 1
// RUN: ./app
// RUN: llvm-objdump -d app | not grep -E '(call|bl).*msv_witness_Pile'
#include "expect.h"
#include <missive.h>

MSV_SELECTOR(long, amount);
#define Counted_REQUIRES amount
MSV_PROTOCOL(Counted);
MSV_GENERIC(Counted, long, total, MSV_T *items, long count);

typedef struct {
    long count;
} Pile;
long total_of_piles(Pile *piles, long count);

#if defined(GENERIC)
MSV_GENERIC(Counted, long, total, MSV_T *items, long count) {
    long sum = 0;
    for (long i = 0; i < count; i++)
        sum += MSV_T_CALL(MSV_T_AT(items, i), amount);
    return sum;
}
#elif defined(TYPE)
MSV_VALUE_TYPE(Pile);
MSV_VALUE_METHOD(Pile, long, amount) { return self->count; }
MSV_CONFORM(Pile, Counted);
long total_of_piles(Pile *piles, long count) { return MSV_APPLY(Counted, Pile, total, piles, count); }
#else
static volatile long count = 3;

int main(void) {
    Pile piles[] = {{1}, {2}, {4}};
    EXPECT(total_of_piles(piles, count) == 7);
}
#endif

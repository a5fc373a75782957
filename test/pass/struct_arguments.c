// A method owns its copy of a struct argument on every path, whatever LLVM can tell from the relay's body.
// RUN: %each_build %t %s
// RUN: %missive_cc -O2 -flto=thin %s -o %t.thin && %t.thin
#include "fixtures.h"

typedef struct {
    long cells[6];
} Row;
MSV_SELECTOR(long, spend, Row);
MSV_FAST_SELECTOR(0, long, spend_fast, Row);
MSV_SELECTOR(Row, shifted, Row);
EMPTY_CLASS(Ledger, msv_object);

static void add_ten(Row *row) { row->cells[0] += 10; }
static void (*volatile change)(Row *) = add_ten;

static long gain(Row *row) {
    long before = row->cells[0];
    change(row);
    return 100 * before + row->cells[0];
}
MSV_METHOD(Ledger, long, spend, Row row) { return gain(&row); }
MSV_METHOD(Ledger, long, spend_fast, Row row) { return gain(&row); }
MSV_METHOD(Ledger, Row, shifted, Row row) {
    change(&row);
    return row;
}

NOINLINE __attribute__((cold)) long seldom(void *ledger, const Row *row) { return MSV_SEND(ledger, spend, *row); }

NOINLINE void in_a_loop(void *ledger, int times) {
    Row row = {{1}};
    for (int i = 0; i < times; i++)
        EXPECT(MSV_SEND(ledger, spend, row) == 111);
    for (int i = 0; i < times; i++)
        EXPECT(MSV_SEND(ledger, spend_fast, row) == 111);
    for (int i = 0; i < times; i++)
        EXPECT(MSV_SEND(ledger, shifted, row).cells[0] == 11);
}

int main(void) {
    static const Row constant = {{2}};
    static volatile int times = 4;
    Ledger *ledger = MSV_NEW(Ledger);
    in_a_loop(ledger, times);
    for (int i = 0; i < times; i++)
        EXPECT(seldom(ledger, &constant) == 212);
    msv_release(ledger);
}

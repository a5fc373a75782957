// Plain accessors in another file run with no call, and near misses still give the right value.
// UNSUPPORTED: sanitized
// RUN: %each_build %t %s %S/Inputs/fields.c
// RUN: %missive_cc -O2 -DCOUNT_CALLS %s %S/Inputs/fields.c -o %t && %t
#include "Inputs/fields.h"

enum { TURNS = 4 };

NOINLINE void check_values(Record *record, Other *other, int turns) {
    for (int turn = 0; turn < turns; turn++) {
#define ROUND_TRIP(receiver, name, value, expected) \
    MSV_SEND(receiver, set_##name, value);          \
    EXPECT(MSV_SEND(receiver, name) == (expected))
        record->other_bits = 33;
        ROUND_TRIP(record, word, -300, -300);
        ROUND_TRIP(record, byte_as_int, 0x1f0, 0xf0);
        ROUND_TRIP(record, narrow_as_long, 0x180, -128);
        ROUND_TRIP(record, narrow, -5, -5);
        ROUND_TRIP(record, flag, turn & 1, turn & 1);
        ROUND_TRIP(record, single, 1.5F, 1.5F);
        ROUND_TRIP(record, pointer, other, other);
        ROUND_TRIP(record, far, -7L - turn, -7L - turn);
        ROUND_TRIP(record, skewed, 1L << 40, 1L << 40);
        ROUND_TRIP(record, bits, -3, -3);
        ROUND_TRIP(record, device, 8, 8);
        ROUND_TRIP(record, shared, 9, 9);
        ROUND_TRIP(record, counted, 10, 11 * (turn + 1));
        record->not_bool = 2;
        EXPECT(MSV_SEND(record, not_bool));
        EXPECT(record->byte == 0xf0 && record->word == -300 && record->other_bits == 33);
    }
    for (int turn = 0; turn < 3 * turns; turn++) {
        void *either = turn % 3 == 0 ? (void *)record : turn % 3 == 1 ? (void *)other : NULL;
        ROUND_TRIP(either, word, (short)(turn + 1), either ? turn + 1 : 0);
        EXPECT(MSV_SEND(either, word) == (either ? turn + 1 : 0) && other->pad == 0);
    }
}

#ifdef COUNT_CALLS
#include "Inputs/spy.h"

#define CALLS_OF(name)                                         \
    NOINLINE long calls_of_##name(Record *record, int turns) { \
        spied_calls = 0;                                       \
        for (int turn = 0; turn < turns; turn++)               \
            (void)MSV_SEND(record, name);                      \
        return spied_calls;                                    \
    }
CALLS_OF(pointer)
CALLS_OF(far)
CALLS_OF(device)
CALLS_OF(shared)

MSV_FUNCTION(Record, void *, counted_pointer) {
    spied_calls++;
    return MSV_CONTEXT;
}

static void check_calls(Record *record) {
    spy_on(MSV_CLASS(Record), MSV_SELECTOR_OF(pointer));
    spy_on(MSV_CLASS(Record), MSV_SELECTOR_OF(far));
    spy_on(MSV_CLASS(Record), MSV_SELECTOR_OF(device));
    spy_on(MSV_CLASS(Record), MSV_SELECTOR_OF(shared));
    EXPECT(calls_of_pointer(record, 100) == 1); // the miss
    EXPECT(calls_of_far(record, 100) == 1);
    EXPECT(calls_of_device(record, 100) == 100);
    EXPECT(calls_of_shared(record, 100) == 100);

    msv_implementation original = msv_get_method(MSV_CLASS(Record), MSV_SELECTOR_OF(pointer));
    MSV_SET_METHOD(MSV_CLASS(Record), pointer, counted_pointer);
    EXPECT(calls_of_pointer(record, 100) == 100);
    msv_set_method(MSV_CLASS(Record), MSV_SELECTOR_OF(pointer), original);
    EXPECT(calls_of_pointer(record, 100) == 1);
}
#endif

int main(void) {
    Record *record = MSV_NEW(Record);
    Other *other = MSV_NEW(Other);
    check_values(record, other, TURNS);
#ifdef COUNT_CALLS
    check_calls(record);
#endif
    msv_release(record);
    msv_release(other);
}

/* How a struct is passed, found by watching a probe take one from a list of known arguments.
 * The list has more integers and doubles than there are registers for. Whichever of each comes out next shows how many
 * the struct took, and its first byte shows which kind it took first. Every integer is an address too, since AArch64
 * passes a large struct by reference. */
#include "support.h"

enum { INTEGER_MARK = 0x10, DOUBLE_MARK = 0x20 }; /* in the low byte of each argument, with its number added */

static int low_byte_of(double value) {
    unsigned char first;
    memcpy(&first, &value, sizeof first);
    return first;
}

static uint16_t watch(msv_type_probe *probe, int place, ...) {
    va_list list;
    va_start(list, place);
    int first = probe(place, &list);
    uintptr_t next_integer = (uintptr_t)va_arg(list, const void *);
    double next_double = va_arg(list, double);
    va_end(list);
    return first << 8 | (next_integer & 0xf) << 4 | (low_byte_of(next_double) & 0xf);
}

static double marked_double(int number) {
    uint64_t bits = 0x3ff0000000000000U | (DOUBLE_MARK + number);
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

uint16_t msv_passing_of(msv_type_probe *probe, int place) {
    static const _Alignas(256) unsigned char memory[256];
    /* A struct by reference needs its alignment, so the first integer is not marked. */
    const unsigned char *integer = memory + INTEGER_MARK;
    return watch(probe, place, memory, integer + 1, integer + 2, integer + 3, marked_double(0), marked_double(1),
                 marked_double(2), marked_double(3), marked_double(4),
                 /* What is passed in memory comes from these. */
                 memory, memory, memory, memory, memory, memory, memory, memory, memory, memory, memory, memory);
}

bool msv_passed_alike(const msv_type *a, const msv_type *b) {
    if (a->alignment != b->alignment)
        return false;
    return !a->probe || !b->probe || msv_passing_of(a->probe, 0) == msv_passing_of(b->probe, 0);
}

// Sends that go through a shared sender, in a file whose flags differ from the rest of the program's.
#include "gauge.h"

__attribute__((cold, noinline)) double read_elsewhere(void *gauge, double input) {
    return MSV_SEND(gauge, reading, input);
}

__attribute__((noinline)) double smallest_elsewhere(void *gauge) { return MSV_SEND(gauge, smallest); }

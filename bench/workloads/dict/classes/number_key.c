#include "../dict.h"

DEFINE_CLASS(NumberKey, Key);

METHOD(NumberKey, int, get_kind) { return NUMBER_KEY; }
METHOD(NumberKey, long, get_number) { return self->number; }
METHOD(NumberKey, uint64_t, hash) { return scramble(SEND(self, get_number)); }

METHOD(NumberKey, bool, equals, Key *other) {
    return SEND(other, get_kind) == NUMBER_KEY && SEND((NumberKey *)other, get_number) == SEND(self, get_number);
}

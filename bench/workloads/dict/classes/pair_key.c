#include "../dict.h"

DEFINE_CLASS(PairKey, Key);

METHOD(PairKey, int, get_kind) { return PAIR_KEY; }
METHOD(PairKey, long, get_first) { return self->first; }
METHOD(PairKey, long, get_second) { return self->second; }
METHOD(PairKey, uint64_t, hash) { return scramble(SEND(self, get_first) * 31 + SEND(self, get_second)); }

METHOD(PairKey, bool, equals, Key *other) {
    if (SEND(other, get_kind) != PAIR_KEY)
        return false;
    PairKey *pair = (PairKey *)other;
    return SEND(pair, get_first) == SEND(self, get_first) && SEND(pair, get_second) == SEND(self, get_second);
}

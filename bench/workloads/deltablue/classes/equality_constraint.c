#include "../deltablue.h"

DEFINE_CLASS(EqualityConstraint, BinaryConstraint);

METHOD(EqualityConstraint, void, execute) {
    long value = SEND(SEND(self, input), get_value);
    SEND(SEND(self, output), set_value, value);
}

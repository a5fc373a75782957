// A function that is given a copy of a type's table may change that copy, so it is not specialised for the table.
// RUN: %each_build %t %s
#include "fixtures.h"
#include <missive/value.h>

typedef struct {
    int digits[5];
} Code;
MSV_VALUE_TYPE(Code);

static void widen(msv_type *type) { type->size += 4; }
static void (*volatile adjust)(msv_type *) = widen;

NOINLINE size_t padded(msv_type type) {
    adjust(&type);
    return type.size;
}

NOINLINE size_t padding(const msv_type *original, msv_type copy, ...) {
    adjust(&copy);
    return copy.size - original->size;
}

int main(void) {
    for (int i = 0; i < 2; i++) {
        EXPECT(padded(*MSV_TYPE(Code)) == sizeof(Code) + 4);
        EXPECT(padding(MSV_TYPE(Code), *MSV_TYPE(Code), i) == 4);
    }
}

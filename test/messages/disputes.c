// A binding is not told what two files disagree on.
// RUN: %each_build %t %s %S/Inputs/other_declarations.c
#include "fixtures.h"

MSV_SELECTOR(long, disputed, const char *, int);
void use_other_declarations(void);

int main(void) {
    const msv_selector *disputed = MSV_SELECTOR_OF(disputed);
    use_other_declarations();
    EXPECT(msv_result_type(disputed).kind == MSV_TYPE_INTEGER);
    EXPECT(msv_argument_type(disputed, 0).kind == MSV_TYPE_POINTER);
    EXPECT(msv_argument_type(disputed, 1).kind == MSV_TYPE_SIGNED);
}

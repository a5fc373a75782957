// On AArch64 a relay only reads the struct whose address it is given, but the method that replaces it may write. So LLVM
// must not learn that; and if it has, because the plugin was not there, the sends are left alone.
// UNSUPPORTED: sanitized
// REQUIRES: aarch64
// RUN: %missive_cc --target=aarch64-linux-gnu -O2 -S -emit-llvm %s -o - | FileCheck --check-prefix=OPAQUE %s
// RUN: %plain_cc --target=aarch64-linux-gnu -O2 -S -emit-llvm %s -o - | %opt -passes=missive -S \
// RUN:     | FileCheck --check-prefix=LATE --implicit-check-not=missive.site %s
#include <missive.h>

typedef struct {
    long cells[6];
} Row;
MSV_SELECTOR(long, spend, Row);

// OPAQUE: @missive.site
// OPAQUE: define internal i64 @msv_send_{{[0-9]+}}_spend(
// OPAQUE-NOT: {{readonly|captur}}
// OPAQUE-SAME: {{[{]$}}
// LATE: define internal i64 @msv_send_{{[0-9]+}}_spend({{.*}}readonly
long pay(void *ledger, Row *row) { return MSV_SEND(ledger, spend, *row); }

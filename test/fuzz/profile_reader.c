// The profile reader takes any bytes: it gives a sorted, merged profile or an error, and neither crashes nor leaks.
// REQUIRES: sanitizers
// RUN: clang -O1 -g -D_GNU_SOURCE -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all -I%S/../Inputs \
// RUN:     %s %root/msvprof/reader.c -o %t
// RUN: rm -rf %t.corpus && mkdir %t.corpus
// RUN: %missive_cc -fmissive-profile-generate %root/examples/shapes.c -o %t.shapes
// RUN: env MISSIVE_PROFILE=%t.corpus/two-runs sh -c '"$0" && "$0"' %t.shapes
// RUN: %t -seed=1 -runs=$((20000 * ${MISSIVE_EFFORT:-1})) -artifact_prefix=%t. %t.corpus
#include "../../msvprof/reader.h"
#include "expect.h"
#include <string.h>

static void check_site(const profile_site *site, const profile *whole) {
    EXPECT(site == whole->sites || compare_profile_sites(site - 1, site) < 0);
    EXPECT(site->sends <= whole->sends && site->file && site->selector && site->spelling);
    for (size_t i = 0; i < site->class_count; i++) {
        EXPECT(site->classes[i].name[0] == '-' || site->classes[i].name[0] == '+');
        EXPECT(i == 0 || site->classes[i - 1].sends >= site->classes[i].sends);
        EXPECT(i == 0 || strcmp(site->classes[i - 1].name, site->classes[i].name) != 0);
    }
}

int LLVMFuzzerTestOneInput(const char *data, size_t size) {
    profile result;
    if (parse_profile(&result, data, size)) {
        for (size_t i = 0; i < result.site_count; i++)
            check_site(&result.sites[i], &result);
    } else {
        EXPECT(strncmp(result.error, "line ", strlen("line ")) == 0);
    }
    free_profile(&result);
    return 0;
}

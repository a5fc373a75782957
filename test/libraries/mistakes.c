// What cannot be the object is an error in MSV_CONSTRUCT, MSV_CAST and MSV_PRIVATE.
// RUN: %gcc -c %s -o %t.o
// RUN: for mistake in 1 2 3; do not %gcc -DMISTAKE=$mistake -c %s -o %t.o || exit; done
// RUN: %missive_cc -c %s -o %t.o
// RUN: for mistake in 1 2 3; do not %missive_cc -DMISTAKE=$mistake -c %s -o %t.o || exit; done
// RUN: %missive_cc -x c++ -c %s -o %t.o
// RUN: for mistake in 1 2 3; do not %missive_cc -x c++ -DMISTAKE=$mistake -c %s -o %t.o || exit; done
#include "fixtures.h"

EMPTY_CLASS(Box, msv_object);
MSV_DEFINE_PRIVATE(Box, int);
MSV_INIT_SELECTOR(init_box);

void *use(Box *box) {
#if MISTAKE == 1
    return MSV_CONSTRUCT(&box, init_box);
#elif MISTAKE == 2
    return MSV_CAST(Box, &box);
#elif MISTAKE == 3
    return MSV_PRIVATE(Box, (char *)box);
#else
    return MSV_PRIVATE(Box, MSV_CAST(Box, MSV_CONSTRUCT(box, init_box)));
#endif
}

/* What send-costs.c sends to. Both classes are fieldless, so that an instance may be on the heap or tagged. */
#ifndef COUNTED_H
#define COUNTED_H

#include <missive.h>

typedef struct {
    msv_object base;
} Parent;
MSV_DECLARE_CLASS(Parent);

typedef struct {
    Parent base;
} Child;
MSV_DECLARE_CLASS(Child);

/* counted.c has Parent's methods for these, out of the senders' sight. Each yields 1. */
MSV_SELECTOR(long, unseen);
MSV_SELECTOR(long, overridden);
MSV_FAST_SELECTOR(0, long, fast);

#endif

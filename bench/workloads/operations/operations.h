/* The classes that the operations work on. Their methods are in classes.c, where no send can inline them. */
#ifndef BENCH_OPERATIONS_H
#define BENCH_OPERATIONS_H

#include "../probes.h"

MSV_SELECTOR(long, next, long);
MSV_SELECTOR(long, other, long);
MSV_SELECTOR(long, missing, long);
MSV_SELECTOR(long, value);
MSV_SELECTOR(void, set_value, long);
MSV_FAST_SELECTOR(0, long, quick, long);

typedef struct {
    msv_object base;
    long value;
} Cell;
typedef struct {
    Cell base;
} Heir, Mixed, Asker, Mortal, Changing;
typedef struct {
    msv_object base;
} Mixin, Small;
typedef struct {
    msv_object base;
    void *target;
} Proxy;
MSV_DECLARE_CLASS(Cell);
MSV_DECLARE_CLASS(Heir);     /* makes a super send */
MSV_DECLARE_CLASS(Mixed);    /* gets `next` from Mixin */
MSV_DECLARE_CLASS(Asker);    /* has a lookup function, whose answer for `other` may not be cached */
MSV_DECLARE_CLASS(Mortal);   /* has a dealloc */
MSV_DECLARE_CLASS(Changing); /* is there to be changed */
MSV_DECLARE_CLASS(Mixin);
MSV_DECLARE_CLASS(Small); /* for tagged values */
MSV_DECLARE_CLASS(Proxy);

/* Two functions for `next`, and a wrapper for it. All answer as Cell's method does. */
msv_implementation next_function(long which);
msv_implementation next_wrapper(void);
msv_token observe(Cell *cell, long *place);

#endif

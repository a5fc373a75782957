/* What the loader's tests share with their plugin. */
#include "expect.h"
#include <missive.h>
#include <stdatomic.h>

MSV_SELECTOR(long, version);
MSV_SELECTOR(long, twin);    /* answers as version does */
MSV_SELECTOR(long, dropped); /* only odd versions have it */
MSV_SELECTOR(long, layered);
MSV_SELECTOR(long, run, void (*)(void));
MSV_SELECTOR(void *, make, const char *);
MSV_SELECTOR(long, sealed);
MSV_FAST_SELECTOR(0, long, quick);
#define Versioned_REQUIRES version
MSV_PROTOCOL(Versioned);

typedef struct {
    msv_object base;
#ifdef OTHER_STRUCT
    long added;
#endif
} Service;
MSV_DECLARE_CLASS(Service);

/* The host's. */
extern atomic_long constructed, destructed, live_contexts;
extern void (*in_constructor)(void);

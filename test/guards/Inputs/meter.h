/* One selector for each shortcut. meter.c holds the methods that the sender should not see. */
#include "fixtures.h"

MSV_SELECTOR(long, by_offset);
MSV_SELECTOR(void, set_by_offset, long);
MSV_SELECTOR(long, by_guard);
MSV_SELECTOR(long, by_companion);
MSV_SELECTOR(long, by_one_of_many);
MSV_SELECTOR(long, by_shared_sender);
MSV_FAST_SELECTOR(0, long, by_fast_guard);
MSV_SELECTOR(void, perform, void (*)(void));

typedef struct {
    msv_object base;
    long reading;
} Meter;
MSV_DECLARE_CLASS(Meter);

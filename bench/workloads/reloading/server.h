/* What the reloading benchmark's server shares with its plugin. */
#include <missive.h>

MSV_SELECTOR(long, handle, void *, long);
MSV_SELECTOR(void *, open_session);
MSV_SELECTOR(long, price, long);
MSV_SELECTOR(long, charge, long);
MSV_SELECTOR(long, total);

typedef struct {
    msv_object base;
} Service;
MSV_DECLARE_CLASS(Service);

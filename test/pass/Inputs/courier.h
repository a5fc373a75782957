#include <missive.h>

MSV_SELECTOR(int, deliver, void *, int);
MSV_SELECTOR(int, inspect, int);
MSV_SELECTOR(int, accept_parcel, int);
MSV_DECLARE_CLASS(Courier);

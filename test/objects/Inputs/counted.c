#include "counted.h"

MSV_DEFINE_CLASS(Parent, msv_object);

MSV_METHOD(Parent, long, unseen) { return 1; }
MSV_METHOD(Parent, long, overridden) { return 1; }
MSV_METHOD(Parent, long, fast) { return 1; }

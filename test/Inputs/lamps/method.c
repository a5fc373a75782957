#include "lamps.h"

#ifndef WATTS
#define WATTS 3
#endif
MSV_METHOD(Torch, int, watts) { return WATTS; }

#ifdef WITH_LUMENS
MSV_METHOD(Torch, int, lumens) { return 200; }
#endif

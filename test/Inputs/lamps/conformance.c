#include "lamps.h"

#define Bright_REQUIRES lumens
MSV_PROTOCOL(Bright);
MSV_DEFAULT_METHOD(Bright, int, lumens) { return 100; }
MSV_CONFORM_CLASS(Torch, Bright);

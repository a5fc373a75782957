#include "lamps.h"

MSV_CLASS_METHOD(Torch, int, stock) { return 7; }

#include "lamps.h"

MSV_DEFINE_CLASS(Lantern, Lamp);

#include "lamps.h"

MSV_MIXINS(Torch, Dimmer);

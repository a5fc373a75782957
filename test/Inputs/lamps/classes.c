#include "lamps.h"

int registered;

MSV_DEFINE_CLASS(Lamp, msv_object);
MSV_DEFINE_CLASS(Dimmer, msv_object);
MSV_DEFINE_CLASS(Torch, Lamp);
MSV_METHOD(Lamp, int, watts) { return 60; }
MSV_METHOD(Lamp, int, dims) { return 0; }
MSV_METHOD(Dimmer, int, dims) { return 1; }
MSV_CLASS_METHOD(Lamp, int, stock) { return 0; }

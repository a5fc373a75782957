/* A library that a plugin links. */
#include "service.h"

MSV_METHOD(Service, long, layered) { return 2; }

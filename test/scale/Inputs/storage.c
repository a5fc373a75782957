/* A library with room for objects. */
#include <missive.h>

long storage[1 << 16];

#include "expect.h"
#include <missive.h>

MSV_SELECTOR(double, reading, double);
MSV_SELECTOR(double, smallest);

MSV_EXTERN double read_elsewhere(void *gauge, double input);
MSV_EXTERN double smallest_elsewhere(void *gauge);

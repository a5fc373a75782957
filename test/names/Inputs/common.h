/* With no include guard, so that each inclusion declares these again. */
#include <missive.h>

#ifndef POINT_DEFINED
#define POINT_DEFINED
typedef struct {
    double x, y;
} Point;
#endif

MSV_CONST_SELECTOR(double, area);
MSV_SELECTOR(Point, move, (Point, by), (int, times));
MSV_FAST_SELECTOR(3, long, count);
MSV_FAST_CONST_SELECTOR(4, int, delete);

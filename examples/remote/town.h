/* The types that both programs here carry. Each includes this in one file. */
#ifndef TOWN_H
#define TOWN_H

#include <missive.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    double x, y;
} Point;
MSV_DESCRIBE(Point, x, y);

typedef struct Town {
    msv_object base;
    char *name;
    Point at;
    struct Town *roads[2];
    struct Town *capital;
} Town;
MSV_DECLARE_CLASS(Town);
MSV_DEFINE_CLASS(Town, msv_object);
MSV_DESCRIBE_CLASS(Town, MSV_OWNED(name), MSV_NESTED(at, Point), MSV_OWNED(roads, Town), MSV_BORROWED(capital, Town));

/* Takes over a reference to each town that it has a road to. */
static inline Town *new_town(const char *name, Point at, Town *first, Town *second) {
    Town *town = MSV_NEW(Town, .at = at, .roads = {first, second});
    if (!town)
        abort();
    town->name = strdup(name);
    return town;
}

#endif

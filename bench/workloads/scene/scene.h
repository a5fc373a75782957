/* A library of shapes with small methods. The loops over them are the program's. */
#pragma once
#include "../../layer/objects.h"

SELECTOR(long, get_left);
SELECTOR(long, get_top);
SELECTOR(long, get_width);
SELECTOR(long, get_height);
SELECTOR(bool, is_visible);
SELECTOR(void, set_visible, bool);
SELECTOR(void, set_frame, long, long, long, long);
SELECTOR(void, move_by, long, long);
SELECTOR(long, area);
SELECTOR(bool, contains, long, long);
SELECTOR(int, get_layer);

CLASS(Shape, Root)
    long left, top, width, height;
    bool visible;
    ABSTRACT(area);
    ABSTRACT(contains);
METHODS(Shape, get_left, get_top, get_width, get_height, is_visible, set_visible, set_frame, move_by, get_layer)

CLASS(Box, Shape)
METHODS(Box, area, contains)

CLASS(Disc, Shape)
METHODS(Disc, area, contains)

/* Lies above the other shapes. */
CLASS(Label, Box)
METHODS(Label, get_layer)

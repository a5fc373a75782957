/* A widget toolkit: measuring, placing and hit testing a tree of boxes. */
#pragma once
#include "../../layer/objects.h"

FORWARD(Widget);

SELECTOR(int, get_x);
SELECTOR(int, get_y);
SELECTOR(int, get_width);
SELECTOR(int, get_height);
SELECTOR(bool, is_hidden);
SELECTOR(Widget *, get_next);
SELECTOR(void, set_x, int);
SELECTOR(void, set_y, int);
SELECTOR(void, set_width, int);
SELECTOR(void, set_height, int);
SELECTOR(void, set_hidden, bool);
SELECTOR(void, set_next, Widget *);
SELECTOR(void, measure, int);
SELECTOR(void, place, int, int);
SELECTOR(bool, contains, int, int);
SELECTOR(Widget *, widget_at, int, int);
SELECTOR(long, click);
SELECTOR(int, get_letters);
SELECTOR(int, get_margin);
SELECTOR(Widget *, get_first);
SELECTOR(int, get_gap);
SELECTOR(void, adopt, Widget *);

CLASS(Widget, Root)
    int x, y, width, height;
    bool hidden;
    Widget *next;
    ABSTRACT(measure);
METHODS(Widget, get_x, get_y, get_width, get_height, is_hidden, get_next, set_x, set_y, set_width, set_height,
        set_hidden, set_next, place, contains, widget_at, click)

CLASS(Label, Widget)
    int letters;
METHODS(Label, get_letters, get_margin, measure)

CLASS(Button, Label)
    long clicks;
METHODS(Button, get_margin, click)

CLASS(Icon, Widget)
METHODS(Icon, measure)

CLASS(Container, Widget)
    Widget *first;
    int gap;
METHODS(Container, get_first, get_gap, adopt, widget_at)

CLASS(Row, Container)
METHODS(Row, measure, place)

CLASS(Column, Container)
METHODS(Column, measure, place)

enum { ICON_SIZE = 16 };

static inline int larger(int a, int b) { return a > b ? a : b; }

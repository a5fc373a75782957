/* A library whose methods can tell whether they ran in it, or as a copy in the program. */
#include <missive.h>

typedef struct {
    double x, y;
} Point;
typedef struct {
    double width, height;
} Size;
typedef struct {
    long edges[6];
} Frame;

MSV_SELECTOR(long, weight);
MSV_SELECTOR(long, depth);
MSV_SELECTOR(long, serial);
MSV_SELECTOR(Point, origin);
MSV_SELECTOR(Size, extent);
MSV_SELECTOR(Frame, inset, Frame);

typedef struct Widget Widget;
MSV_DECLARE_CLASS(Widget);
Widget *new_widget(long depth);

/* Returns 0, and notes where it was called from. */
long mark(void);
extern void *last_caller;

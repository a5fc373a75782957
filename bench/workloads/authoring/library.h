/* The public header of a small library, as a user of each system would write it.
 *
 *     Point    public fields                Stone    another kind of Widget
 *     Pooled   a Point from a free list     Level1 to Level8, each a subclass of the last, and the first of Widget
 *     Widget   private fields               Button   a Widget with more of them
 *
 * C++ has its fields in the header, where they cannot change, unless BENCH_PIMPL puts each class's behind a pointer. */
#ifndef BENCH_AUTHORING_LIBRARY_H
#define BENCH_AUTHORING_LIBRARY_H

#include "../probes.h"

#define EACH_LEVEL(DO) \
    DO(Level1, Widget) \
    DO(Level2, Level1) \
    DO(Level3, Level2) DO(Level4, Level3) DO(Level5, Level4) DO(Level6, Level5) DO(Level7, Level6) DO(Level8, Level7)

typedef struct {
    long width, height;
} WidgetFields;
typedef struct {
    long presses;
} ButtonFields;

#if defined(__cplusplus)
#include <memory>

#ifdef BENCH_PIMPL
template <class Fields> using Private = std::unique_ptr<Fields>;
#else
template <class Fields> struct Private : Fields {
    Fields *operator->() { return this; }
};
#endif

struct Point {
    Point(long x, long y);
    virtual ~Point();
    long x, y;
};
struct Pooled : Point {
    using Point::Point;
    static void *operator new(size_t size);
    static void operator delete(void *block);
};
struct Widget {
    Widget(long width = 0, long height = 0);
    virtual ~Widget();
    virtual long width();
    virtual long area();
    Private<WidgetFields> widget;
};
struct Button : Widget {
    Button(long width, long presses);
    ~Button() override;
    Private<ButtonFields> button;
};
#define DECLARE_PLAIN(Name, Parent) \
    struct Name : Parent {          \
        ~Name() override;           \
    };
DECLARE_PLAIN(Stone, Widget)

#elif defined(BENCH_GOBJECT)
typedef struct {
    GObject base;
    long x, y;
} Point;
typedef GObjectClass PointClass;
G_GNUC_CONST GType Point_get_type(void);
void point_set_up(Point *point, long x, long y);

typedef GObject Widget;
typedef struct {
    GObjectClass base;
    long (*width)(Widget *);
    long (*area)(Widget *);
} WidgetClass;
G_GNUC_CONST GType Widget_get_type(void);
void widget_set_up(Widget *widget, long width, long height);

#define DECLARE_PLAIN(Name, Parent)  \
    typedef Parent Name;             \
    typedef WidgetClass Name##Class; \
    G_GNUC_CONST GType Name##_get_type(void);
DECLARE_PLAIN(Button, Widget)
void button_set_up(Button *button, long width, long presses);
DECLARE_PLAIN(Stone, Widget)

#else
MSV_INIT_SELECTOR(init_point, long, long);
MSV_INIT_SELECTOR(init_widget, long, long);
MSV_INIT_SELECTOR(init_button, long, long);
MSV_SELECTOR(long, width);
MSV_SELECTOR(long, area);

typedef struct {
    msv_object base;
    long x, y;
} Point;
MSV_DECLARE_CLASS(Point);

#define DECLARE_PLAIN(Name, Parent) \
    typedef struct {                \
        Parent base;                \
    } Name;                         \
    MSV_DECLARE_CLASS(Name);
DECLARE_PLAIN(Pooled, Point)
DECLARE_PLAIN(Widget, msv_object)
DECLARE_PLAIN(Button, Widget)
DECLARE_PLAIN(Stone, Widget)
#endif

EACH_LEVEL(DECLARE_PLAIN)

#endif

/* A program that uses and subclasses a library's classes. One step is one operation, and the checksum sums what it gives.
 * The option is an Operation. */
#include "library.h"

typedef enum {
    MAKE_POINT,
    MAKE_TOGGLE,
    MAKE_POOLED,
    GET_FIELD,
    USE_FIELDS,
    SHALLOW_HIT,
    DEEP_HIT,
    SHALLOW_MISS,
    DEEP_MISS
} Operation;

/* A Toggle is the program's own kind of Button. */
#if defined(__cplusplus)
struct Toggle : Button {
    Toggle(long width, long state) : Button(width, 1), state(state) {}
    long state;
};

#define new_point(x, y) new Point(x, y)
#define new_pooled(x, y) new Pooled(x, y)
#define new_toggle(width, state) new Toggle(width, state)
#define DROP(object) delete (object)
#define ASK(widget, selector) (widget)->selector()
#define IS_A(Class, widget) (dynamic_cast<Class *>(widget) != nullptr)

#elif defined(BENCH_GOBJECT)
typedef struct {
    Button base;
    long state;
} Toggle;
typedef ButtonClass ToggleClass;
G_DEFINE_TYPE(Toggle, Toggle, Button_get_type())
static void Toggle_init(Toggle *self) { (void)self; }
static void Toggle_class_init(ToggleClass *class) { (void)class; }

static inline Point *new_point(long x, long y) {
    Point *point = NEW(Point);
    point_set_up(point, x, y);
    return point;
}

static inline Toggle *new_toggle(long width, long state) {
    Toggle *toggle = NEW(Toggle);
    button_set_up(&toggle->base, width, 1);
    toggle->state = state;
    return toggle;
}

#define DROP(object) g_object_unref(object)
#define ASK(widget, selector) ((WidgetClass *)G_OBJECT_GET_CLASS(widget))->selector(widget)
#define IS_A(Class, widget) G_TYPE_CHECK_INSTANCE_TYPE(widget, Class##_get_type())

#else
MSV_INIT_SELECTOR(init_toggle, long, long);
typedef struct {
    Button base;
    long state;
} Toggle;
MSV_DEFINE_STATIC_CLASS(Toggle, Button);
MSV_INIT_METHOD(Toggle, init_toggle, long width, long state) {
    self->state = state;
    return MSV_SUPER_INIT(init_button, width, 1);
}

#define new_point(x, y) MSV_CREATE(Point, init_point, x, y)
#define new_pooled(x, y) (Point *)MSV_CREATE(Pooled, init_point, x, y)
#define new_toggle(width, state) MSV_CREATE(Toggle, init_toggle, width, state)
#define DROP(object) msv_release(object)
#define ASK(widget, selector) MSV_SEND(widget, selector)
#define IS_A(Class, widget) (MSV_CAST(Class, widget) != NULL)
#endif

enum { WIDGETS = 64 };
static Widget *toggles[WIDGETS], *shallow[WIDGETS], *deep[WIDGETS];

void workload_set_up(void) {
    for (int i = 0; i < WIDGETS; i++) {
        toggles[i] = (Widget *)new_toggle(i, 0);
        shallow[i] = (Widget *)NEW(Level2);
        deep[i] = (Widget *)NEW(Level8);
    }
}

#define USE_AND_DROP(Class, made, field)  \
    ({                                    \
        Class *object = made;             \
        require(object, "out of memory"); \
        escape(object);                   \
        long result = object->field;      \
        DROP(object);                     \
        result;                           \
    })

#define CASE(OPERATION, result)                   \
    case OPERATION:                               \
        for (long step = 0; step < steps; step++) \
            total += (result);                    \
        return total

uint64_t workload_run(long steps) {
    uint64_t total = 0;
    switch (option(0)) {
        CASE(MAKE_POINT, USE_AND_DROP(Point, new_point(1, step), y));
        CASE(MAKE_TOGGLE, USE_AND_DROP(Toggle, new_toggle(1, step), state));
#ifndef BENCH_GOBJECT
        CASE(MAKE_POOLED, USE_AND_DROP(Point, new_pooled(1, step), y));
#endif
        CASE(GET_FIELD, ASK(toggles[step % WIDGETS], width));
        CASE(USE_FIELDS, ASK(toggles[step % WIDGETS], area));
        CASE(SHALLOW_HIT, IS_A(Level1, shallow[step % WIDGETS]));
        CASE(DEEP_HIT, IS_A(Level1, deep[step % WIDGETS]));
        CASE(SHALLOW_MISS, !IS_A(Stone, shallow[step % WIDGETS]));
        CASE(DEEP_MISS, !IS_A(Stone, deep[step % WIDGETS]));
    default:
        fail("this contender has no such operation");
    }
}

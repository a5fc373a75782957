/* The library's classes, in each system. */
#include "../library.h"

#ifndef BENCH_GOBJECT
static void *free_blocks;

static void *take_block(size_t size) {
    void *block = free_blocks;
    if (!block)
        return allocate(1, size);
    free_blocks = *(void **)block;
    return block;
}

static void give_block(void *block) {
    *(void **)block = free_blocks;
    free_blocks = block;
}
#endif

#if defined(__cplusplus)
#ifdef BENCH_PIMPL
#define PRIVATE(Fields, ...) std::make_unique<Fields>(Fields{__VA_ARGS__})
#else
#define PRIVATE(Fields, ...) \
    Private<Fields> {        \
        {                    \
            __VA_ARGS__      \
        }                    \
    }
#endif

Point::Point(long x, long y) : x(x), y(y) {}
Point::~Point() = default;
void *Pooled::operator new(size_t size) { return take_block(size); }
void Pooled::operator delete(void *block) { give_block(block); }

Widget::Widget(long width, long height) : widget(PRIVATE(WidgetFields, width, height)) {}
Widget::~Widget() = default;
long Widget::width() { return widget->width; }
long Widget::area() { return widget->width * widget->height; }

Button::Button(long width, long presses) : Widget(width, 2), button(PRIVATE(ButtonFields, presses)) {}
Button::~Button() = default;

#define DEFINE_PLAIN(Name, Parent) Name::~Name() = default;

#elif defined(BENCH_GOBJECT)
/* Functions set the fields, which is far quicker than construct properties. */
#define NOTHING_TO_INITIALISE(Name)                     \
    static void Name##_init(Name *self) { (void)self; } \
    static void Name##_class_init(Name##Class *class) { (void)class; }

G_DEFINE_TYPE(Point, Point, G_TYPE_OBJECT)
NOTHING_TO_INITIALISE(Point)
void point_set_up(Point *point, long x, long y) {
    point->x = x;
    point->y = y;
}

typedef WidgetFields WidgetPrivate;
G_DEFINE_TYPE_WITH_PRIVATE(Widget, Widget, G_TYPE_OBJECT)
static long widget_width(Widget *self) { return ((WidgetFields *)Widget_get_instance_private(self))->width; }
static long widget_area(Widget *self) {
    const WidgetFields *fields = Widget_get_instance_private(self);
    return fields->width * fields->height;
}
static void Widget_init(Widget *self) { (void)self; }
static void Widget_class_init(WidgetClass *class) {
    class->width = widget_width;
    class->area = widget_area;
}
void widget_set_up(Widget *widget, long width, long height) {
    *(WidgetFields *)Widget_get_instance_private(widget) = (WidgetFields){width, height};
}

typedef ButtonFields ButtonPrivate;
G_DEFINE_TYPE_WITH_PRIVATE(Button, Button, Widget_get_type())
NOTHING_TO_INITIALISE(Button)
void button_set_up(Button *button, long width, long presses) {
    widget_set_up(button, width, 2);
    ((ButtonFields *)Button_get_instance_private(button))->presses = presses;
}

#define DEFINE_PLAIN(Name, Parent) G_DEFINE_TYPE(Name, Name, Parent##_get_type()) NOTHING_TO_INITIALISE(Name)

#else
MSV_DEFINE_CLASS(Point, msv_object);
MSV_INIT_METHOD(Point, init_point, long x, long y) {
    self->x = x;
    self->y = y;
    return true;
}

MSV_DEFINE_CLASS(Pooled, Point);
MSV_CLASS_METHOD(Pooled, void *, msv_allocate, size_t size, size_t alignment) {
    (void)alignment;
    return take_block(size);
}
MSV_CLASS_METHOD(Pooled, void, msv_deallocate, void *block, size_t size) {
    (void)size;
    give_block(block);
}

MSV_DEFINE_CLASS(Widget, msv_object);
MSV_DEFINE_PRIVATE(Widget, WidgetFields);
MSV_INIT_METHOD(Widget, init_widget, long width, long height) {
    *MSV_PRIVATE(Widget, self) = (WidgetFields){width, height};
    return true;
}
MSV_METHOD(Widget, long, width) { return MSV_PRIVATE(Widget, self)->width; }
MSV_METHOD(Widget, long, area) { return MSV_PRIVATE(Widget, self)->width * MSV_PRIVATE(Widget, self)->height; }

MSV_DEFINE_CLASS(Button, Widget);
MSV_DEFINE_PRIVATE(Button, ButtonFields);
MSV_INIT_METHOD(Button, init_button, long width, long presses) {
    MSV_PRIVATE(Button, self)->presses = presses;
    return MSV_SUPER_INIT(init_widget, width, 2);
}

#define DEFINE_PLAIN(Name, Parent) MSV_DEFINE_CLASS(Name, Parent);
#endif

DEFINE_PLAIN(Stone, Widget)
EACH_LEVEL(DEFINE_PLAIN)

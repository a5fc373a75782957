/* An application that is built apart from the toolkit, and subclasses it. Its argument, if any, is a plugin to load. */
#include "toolkit.h"
#include <stdio.h>

/* A subclass with a public field. */
typedef struct {
    Widget base;
    int level;
} Gauge;
MSV_DEFINE_STATIC_CLASS(Gauge, Widget);

MSV_INIT_SELECTOR(init_gauge, int, int);
MSV_INIT_METHOD(Gauge, init_gauge, int width, int level) {
    self->level = level;
    return MSV_SUPER_INIT(init_widget, width) && level <= width;
}

MSV_METHOD(Gauge, void, draw) {
    printf("%d/%d", self->level, MSV_SEND(self, width));
    MSV_SUPER(draw);
}

/* One with a private field of its own, and a mixin that has some. */
typedef struct {
    Label base;
} Button;
MSV_DEFINE_STATIC_CLASS(Button, Label);
MSV_DEFINE_STATIC_PRIVATE(Button, Gauge *);
MSV_MIXINS(Button, Clickable);

MSV_INIT_SELECTOR(init_button, const char *, Gauge *);
MSV_INIT_METHOD(Button, init_button, const char *title, Gauge *gauge) {
    if (!MSV_SUPER_INIT(init_label, title))
        return false;
    *MSV_PRIVATE(Button, self) = msv_retain(gauge);
    return true;
}

MSV_METHOD(Button, void, dealloc) { msv_release(*MSV_PRIVATE(Button, self)); }

MSV_METHOD(Button, void, click) {
    MSV_SUPER(click);
    (*MSV_PRIVATE(Button, self))->level = MSV_SEND(self, clicks);
}

static void show(Row *row) {
    MSV_SEND(row, draw);
    printf(" %d wide\n", MSV_SEND(row, width));
}

int main(int argc, char **argv) {
    Row *row = MSV_CREATE(Row, init_row);
    Gauge *gauge = MSV_CREATE(Gauge, init_gauge, 4, 0);
    Button *button = MSV_CREATE(Button, init_button, "More", gauge);
    if (!MSV_SEND(row, add, MSV_CREATE(Label, init_label, "Volume")) || !MSV_SEND(row, add, gauge) ||
        !MSV_SEND(row, add, button))
        return 1;
    if (!MSV_CREATE(Gauge, init_gauge, 4, 5) && !MSV_CREATE(Button, init_button, "", gauge))
        puts("no gauge is overfull, and no button is blank");
    show(row);

    msv_library *plugin = argc > 1 ? msv_library_open(argv[1], 0) : NULL;
    for (int i = 0; i < 4; i++)
        MSV_SEND(button, click);
    show(row);
    msv_library_close(plugin);
    show(row);

    msv_release(row);
    printf("%d widgets are left\n", toolkit_live_widgets());
}

/* The library. With -DVERSION=2, three of its classes have more fields, and draw or count in other ways. */
#include "toolkit.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifndef VERSION
#define VERSION 1
#endif

/* ---- Widget ---- */

typedef struct {
#if VERSION >= 2
    char blank;
    char tooltip[100];
#endif
    int width;
} WidgetFields;
MSV_DEFINE_CLASS(Widget, msv_object);
MSV_DEFINE_PRIVATE(Widget, WidgetFields);

static int live_widgets;
int toolkit_live_widgets(void) { return live_widgets; }

MSV_CLASS_METHOD(Widget, void, msv_initialise) { printf("toolkit %d\n", VERSION); }

MSV_INIT_METHOD(Widget, init_widget, int width) {
    if (width <= 0)
        return false;
    MSV_PRIVATE(Widget, self)->width = width;
#if VERSION >= 2
    MSV_PRIVATE(Widget, self)->blank = '.';
#endif
    live_widgets++;
    return true;
}

MSV_METHOD(Widget, void, dealloc) { live_widgets--; }
MSV_METHOD(Widget, int, width) { return MSV_PRIVATE(Widget, self)->width; }

MSV_METHOD(Widget, void, draw) {
    for (int i = 0; i < MSV_SEND(self, width); i++)
#if VERSION >= 2
        putchar(MSV_PRIVATE(Widget, self)->blank);
#else
        putchar('_');
#endif
}

/* ---- Label ---- */

typedef struct {
    char *text;
#if VERSION >= 2
    const char *quote;
#endif
} LabelFields;
MSV_DEFINE_CLASS(Label, Widget);
MSV_DEFINE_PRIVATE(Label, LabelFields);

MSV_INIT_METHOD(Label, init_label, const char *text) {
    LabelFields *fields = MSV_PRIVATE(Label, self);
    if (!MSV_SUPER_INIT(init_widget, (int)strlen(text)))
        return false;
#if VERSION >= 2
    fields->quote = "'";
#endif
    fields->text = strdup(text);
    return fields->text != NULL;
}

MSV_METHOD(Label, void, dealloc) { free(MSV_PRIVATE(Label, self)->text); }

MSV_METHOD(Label, void, draw) {
    const LabelFields *fields = MSV_PRIVATE(Label, self);
#if VERSION >= 2
    printf("%s%s%s", fields->quote, fields->text, fields->quote);
#else
    printf("%s", fields->text);
#endif
}

/* ---- Row ---- */

enum { MOST_CHILDREN = 8 };
typedef struct {
    Widget *children[MOST_CHILDREN];
    int count;
} RowFields;
MSV_DEFINE_CLASS(Row, Widget);
MSV_DEFINE_PRIVATE(Row, RowFields);

MSV_INIT_METHOD(Row, init_row) { return MSV_SUPER_INIT(init_widget, 1); }

MSV_METHOD(Row, void, dealloc) {
    const RowFields *fields = MSV_PRIVATE(Row, self);
    for (int i = 0; i < fields->count; i++)
        msv_release(fields->children[i]);
}

MSV_METHOD(Row, bool, add, void *child) {
    RowFields *fields = MSV_PRIVATE(Row, self);
    Widget *widget = MSV_CAST(Widget, child);
    if (!widget || fields->count == MOST_CHILDREN) {
        msv_release(child);
        return false;
    }
    fields->children[fields->count++] = widget;
    MSV_PRIVATE(Widget, &self->base)->width += MSV_SEND(widget, width) + 1;
    return true;
}

MSV_METHOD(Row, void, draw) {
    const RowFields *fields = MSV_PRIVATE(Row, self);
    putchar('|');
    for (int i = 0; i < fields->count; i++) {
        MSV_SEND(fields->children[i], draw);
        putchar('|');
    }
}

/* ---- Clickable ---- */

typedef struct {
#if VERSION >= 2
    long presses; /* two of which make a click */
#endif
    int clicks;
} ClickableFields;
MSV_DEFINE_CLASS(Clickable, Widget);
MSV_DEFINE_PRIVATE(Clickable, ClickableFields);

MSV_METHOD(Clickable, int, clicks) { return MSV_PRIVATE(Clickable, self)->clicks; }

MSV_METHOD(Clickable, void, click) {
    ClickableFields *fields = MSV_PRIVATE(Clickable, self);
#if VERSION >= 2
    if (++fields->presses % 2)
        return;
#endif
    fields->clicks++;
}

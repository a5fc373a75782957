/* A toolkit of widgets that draw themselves as text. This header is the same for every version of the library: it shows no
 * field, so the library may add any. */
#ifndef TOOLKIT_H
#define TOOLKIT_H

#include <missive.h>

/* A widget is blank unless a subclass draws more. Its initialiser fails if the width is not positive. */
typedef struct {
    msv_object base;
} Widget;
MSV_DECLARE_CLASS(Widget);
MSV_INIT_SELECTOR(init_widget, int);
MSV_SELECTOR(int, width);
MSV_SELECTOR(void, draw);

/* A label copies its text, and is as wide as that. */
typedef struct {
    Widget base;
} Label;
MSV_DECLARE_CLASS(Label);
MSV_INIT_SELECTOR(init_label, const char *);

/* A row draws its children side by side. `add` takes over a reference, and refuses NULL or a child too many. */
typedef struct {
    Widget base;
} Row;
MSV_DECLARE_CLASS(Row);
MSV_INIT_SELECTOR(init_row);
MSV_SELECTOR(bool, add, void *);

/* A mixin for any kind of Widget, which counts clicks. */
typedef struct {
    Widget base;
} Clickable;
MSV_DECLARE_CLASS(Clickable);
MSV_SELECTOR(void, click);
MSV_SELECTOR(int, clicks);

/* How many widgets have been initialised and not yet freed. */
int toolkit_live_widgets(void);

#endif

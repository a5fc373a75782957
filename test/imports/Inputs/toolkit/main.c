/* Prints what each send gives, and whether the method ran "here" or in the "library". */
#include "toolkit.h"
#include <stdio.h>

extern char __executable_start[], etext[];

static const char *place(void) {
    char *caller = last_caller;
    return caller >= __executable_start && caller < etext ? "here" : "library";
}

/* The first turns fill the class's guards. */
static volatile int turns = 3;
#define SHOW(name, ...)                           \
    do {                                          \
        long result = 0;                          \
        for (int turn = 0; turn < turns; turn++)  \
            result = (long)(__VA_ARGS__);         \
        printf(name "=%ld,%s ", result, place()); \
    } while (0)

int main(void) {
    Widget *widget = new_widget(7);
    Frame frame = {{[5] = 10}};
    SHOW("weight", MSV_SEND(widget, weight));
    SHOW("depth", MSV_SEND(widget, depth));
    SHOW("serial", MSV_SEND(widget, serial));
    SHOW("extent", MSV_SEND(widget, extent).width);
    SHOW("inset", MSV_SEND(widget, inset, frame).edges[5]);
    puts("");
    msv_release(widget);
}

/* A plugin that knows only the toolkit's header. While it is loaded, every label that can be clicked shows its count. */
#include "toolkit.h"
#include <stdio.h>

MSV_FUNCTION(Label, void, draw_with_clicks) {
    MSV_SUPER(draw);
    if (MSV_CAST(Clickable, self))
        printf("(%d)", MSV_SEND(self, clicks));
}

/* The wrapper goes when the plugin does. */
__attribute__((constructor)) static void wrap_labels(void) { MSV_WRAP(MSV_CLASS(Label), draw, draw_with_clicks); }

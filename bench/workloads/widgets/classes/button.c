#include "../widgets.h"

DEFINE_CLASS(Button, Label);

METHOD(Button, int, get_margin) { return 4; }
METHOD(Button, long, click) { return ++self->clicks; }

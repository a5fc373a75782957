#include "../scene.h"

DEFINE_CLASS(Label, Box);

METHOD(Label, int, get_layer) { return 1; }

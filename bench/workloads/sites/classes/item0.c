#include "../sites.h"

DEFINE_CLASS(Item0, Item);

METHOD(Item0, long, weigh, long total) { return total + self->weight + 0; }

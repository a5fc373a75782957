#include "../sites.h"

DEFINE_CLASS(Item1, Item);

METHOD(Item1, long, weigh, long total) { return total + self->weight + 1; }

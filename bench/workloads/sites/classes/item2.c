#include "../sites.h"

DEFINE_CLASS(Item2, Item);

METHOD(Item2, long, weigh, long total) { return total + self->weight + 2; }

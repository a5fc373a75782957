#include "../sites.h"

DEFINE_CLASS(Item4, Item);

METHOD(Item4, long, weigh, long total) { return total + self->weight + 4; }

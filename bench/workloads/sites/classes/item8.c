#include "../sites.h"

DEFINE_CLASS(Item8, Item);

METHOD(Item8, long, weigh, long total) { return total + self->weight + 8; }

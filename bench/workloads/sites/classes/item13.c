#include "../sites.h"

DEFINE_CLASS(Item13, Item);

METHOD(Item13, long, weigh, long total) { return total + self->weight + 13; }

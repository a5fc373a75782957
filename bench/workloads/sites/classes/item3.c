#include "../sites.h"

DEFINE_CLASS(Item3, Item);

METHOD(Item3, long, weigh, long total) { return total + self->weight + 3; }

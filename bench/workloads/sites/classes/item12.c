#include "../sites.h"

DEFINE_CLASS(Item12, Item);

METHOD(Item12, long, weigh, long total) { return total + self->weight + 12; }

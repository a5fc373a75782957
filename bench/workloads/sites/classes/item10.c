#include "../sites.h"

DEFINE_CLASS(Item10, Item);

METHOD(Item10, long, weigh, long total) { return total + self->weight + 10; }

#include "../sites.h"

DEFINE_CLASS(Item7, Item);

METHOD(Item7, long, weigh, long total) { return total + self->weight + 7; }

#include "../sites.h"

DEFINE_CLASS(Item14, Item);

METHOD(Item14, long, weigh, long total) { return total + self->weight + 14; }

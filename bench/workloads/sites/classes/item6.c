#include "../sites.h"

DEFINE_CLASS(Item6, Item);

METHOD(Item6, long, weigh, long total) { return total + self->weight + 6; }

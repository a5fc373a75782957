#include "../sites.h"

DEFINE_CLASS(Item15, Item);

METHOD(Item15, long, weigh, long total) { return total + self->weight + 15; }

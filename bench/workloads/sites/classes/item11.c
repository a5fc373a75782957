#include "../sites.h"

DEFINE_CLASS(Item11, Item);

METHOD(Item11, long, weigh, long total) { return total + self->weight + 11; }

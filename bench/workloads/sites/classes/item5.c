#include "../sites.h"

DEFINE_CLASS(Item5, Item);

METHOD(Item5, long, weigh, long total) { return total + self->weight + 5; }

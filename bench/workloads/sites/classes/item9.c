#include "../sites.h"

DEFINE_CLASS(Item9, Item);

METHOD(Item9, long, weigh, long total) { return total + self->weight + 9; }

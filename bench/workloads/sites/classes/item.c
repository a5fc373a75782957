#include "../sites.h"

DEFINE_CLASS(Item, Root);

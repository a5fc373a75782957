#include "../json.h"

DEFINE_CLASS(Visitor, Root);

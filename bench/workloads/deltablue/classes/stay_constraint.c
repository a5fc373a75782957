#include "../deltablue.h"

DEFINE_CLASS(StayConstraint, UnaryConstraint);

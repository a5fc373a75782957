#include "../deltablue.h"

DEFINE_CLASS(EditConstraint, UnaryConstraint);

METHOD(EditConstraint, bool, is_input) { return true; }

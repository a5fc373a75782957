#include "../json.h"

DEFINE_CLASS(Value, Root);

METHOD(Value, void, dispose) {}

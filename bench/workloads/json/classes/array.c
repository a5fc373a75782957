#include "../json.h"

DEFINE_CLASS(Array, Container);

METHOD(Array, void, accept_visitor, Visitor *visitor) { SEND(visitor, visit_array, self); }

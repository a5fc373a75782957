#include "../json.h"

DEFINE_CLASS(Number, Scalar);

METHOD(Number, void, accept_visitor, Visitor *visitor) { SEND(visitor, visit_number, self); }

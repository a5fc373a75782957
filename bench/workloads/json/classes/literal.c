#include "../json.h"

DEFINE_CLASS(Literal, Scalar);

METHOD(Literal, void, accept_visitor, Visitor *visitor) { SEND(visitor, visit_literal, self); }

#include "../json.h"

DEFINE_CLASS(String, Scalar);

METHOD(String, void, accept_visitor, Visitor *visitor) { SEND(visitor, visit_string, self); }

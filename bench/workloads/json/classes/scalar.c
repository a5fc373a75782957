#include "../json.h"

DEFINE_CLASS(Scalar, Value);

METHOD(Scalar, Span, get_text) { return self->text; }
METHOD(Scalar, void, set_text, Span text) { self->text = text; }

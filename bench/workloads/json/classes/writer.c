#include "../json.h"

#include <string.h>

DEFINE_CLASS(Writer, Visitor);

METHOD(Writer, void, put_char, char c) { *self->end++ = c; }

METHOD(Writer, void, put_span, Span span) {
    memcpy(self->end, span.start, span.length);
    self->end += span.length;
}

METHOD(Writer, void, visit_literal, Literal *literal) { SEND(self, put_span, SEND(literal, get_text)); }
METHOD(Writer, void, visit_number, Number *number) { SEND(self, put_span, SEND(number, get_text)); }

METHOD(Writer, void, visit_string, String *string) {
    SEND(self, put_char, '"');
    SEND(self, put_span, SEND(string, get_text));
    SEND(self, put_char, '"');
}

METHOD(Writer, void, visit_array, Array *array) {
    SEND(self, put_char, '[');
    for (int i = 0; i < SEND(array, get_count); i++) {
        if (i > 0)
            SEND(self, put_char, ',');
        SEND(SEND(array, value_at, i), accept_visitor, (Visitor *)self);
    }
    SEND(self, put_char, ']');
}

METHOD(Writer, void, visit_record, Record *record) {
    SEND(self, put_char, '{');
    for (int i = 0; i < SEND(record, get_count); i++) {
        if (i > 0)
            SEND(self, put_char, ',');
        SEND(self, visit_string, SEND(record, name_at, i));
        SEND(self, put_char, ':');
        SEND(SEND(record, value_at, i), accept_visitor, (Visitor *)self);
    }
    SEND(self, put_char, '}');
}

#include "../json.h"

DEFINE_CLASS(Census, Visitor);

METHOD(Census, void, visit_literal, Literal *literal) {
    (void)literal;
    self->literals++;
}

METHOD(Census, void, visit_number, Number *number) {
    (void)number;
    self->numbers++;
}

METHOD(Census, void, visit_string, String *string) {
    (void)string;
    self->strings++;
}

static void visit_values(Container *container, Visitor *visitor) {
    for (int i = 0; i < SEND(container, get_count); i++)
        SEND(SEND(container, value_at, i), accept_visitor, visitor);
}

METHOD(Census, void, visit_array, Array *array) {
    self->arrays++;
    visit_values((Container *)array, (Visitor *)self);
}

METHOD(Census, void, visit_record, Record *record) {
    self->records++;
    visit_values((Container *)record, (Visitor *)self);
}

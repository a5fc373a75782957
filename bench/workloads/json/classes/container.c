#include "../json.h"

DEFINE_CLASS(Container, Value);

METHOD(Container, int, get_count) { return self->values.count; }
METHOD(Container, Value *, value_at, int index) { return (Value *)self->values.items[index]; }
METHOD(Container, void, add_value, Value *value) { list_add(&self->values, value); }

void delete_values(List *values) {
    EACH_ITEM (Value, value, values) {
        SEND(value, dispose);
        DELETE(value);
    }
    list_free(values);
}

METHOD(Container, void, dispose) { delete_values(&self->values); }

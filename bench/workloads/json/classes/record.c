#include "../json.h"

DEFINE_CLASS(Record, Container);

METHOD(Record, String *, name_at, int index) { return (String *)self->names.items[index]; }
METHOD(Record, void, add_name, String *name) { list_add(&self->names, name); }
METHOD(Record, void, accept_visitor, Visitor *visitor) { SEND(visitor, visit_record, self); }

METHOD(Record, void, dispose) {
    delete_values(&self->names);
    SUPER(Container, dispose);
}

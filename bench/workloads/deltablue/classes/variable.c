#include "../deltablue.h"

DEFINE_CLASS(Variable, Root);

METHOD(Variable, long, get_value) { return self->value; }
METHOD(Variable, void, set_value, long value) { self->value = value; }
METHOD(Variable, Constraint *, get_source) { return self->source; }
METHOD(Variable, void, set_source, Constraint *source) { self->source = source; }
METHOD(Variable, int, get_mark) { return self->mark; }
METHOD(Variable, void, set_mark, int mark) { self->mark = mark; }
METHOD(Variable, Strength, get_walkabout) { return self->walkabout; }
METHOD(Variable, void, set_walkabout, Strength walkabout) { self->walkabout = walkabout; }
METHOD(Variable, bool, is_stay) { return self->stay; }
METHOD(Variable, void, set_stay, bool stay) { self->stay = stay; }
METHOD(Variable, List *, get_constraints) { return &self->constraints; }
METHOD(Variable, void, attach, Constraint *constraint) { list_add(&self->constraints, constraint); }

METHOD(Variable, void, detach, Constraint *constraint) {
    list_remove(&self->constraints, constraint);
    if (self->source == constraint)
        self->source = NULL;
}

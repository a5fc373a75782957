#include "../deltablue.h"

DEFINE_CLASS(UnaryConstraint, Constraint);

METHOD(UnaryConstraint, void, set_variable, Variable *variable) { self->variable = variable; }
METHOD(UnaryConstraint, bool, is_satisfied) { return self->satisfied; }
METHOD(UnaryConstraint, void, mark_unsatisfied) { self->satisfied = false; }
METHOD(UnaryConstraint, Variable *, output) { return self->variable; }
METHOD(UnaryConstraint, void, execute) {}
METHOD(UnaryConstraint, void, mark_inputs, int mark) { (void)mark; }

METHOD(UnaryConstraint, bool, inputs_known, int mark) {
    (void)mark;
    return true;
}

METHOD(UnaryConstraint, void, add_to_graph) {
    SEND(self->variable, attach, (Constraint *)self);
    SEND(self, mark_unsatisfied);
}

METHOD(UnaryConstraint, void, remove_from_graph) {
    SEND(self->variable, detach, (Constraint *)self);
    SEND(self, mark_unsatisfied);
}

METHOD(UnaryConstraint, void, choose_method, int mark) {
    self->satisfied = can_take(self->variable, SEND(self, get_strength), mark);
}

METHOD(UnaryConstraint, void, recalculate) {
    SEND(self->variable, set_walkabout, SEND(self, get_strength));
    SEND(self->variable, set_stay, !SEND(self, is_input));
    if (SEND(self->variable, is_stay))
        SEND(self, execute);
}

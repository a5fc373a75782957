#include "../deltablue.h"

DEFINE_CLASS(BinaryConstraint, Constraint);

METHOD(BinaryConstraint, void, set_variables, Variable *first, Variable *second) {
    self->first = first;
    self->second = second;
}

METHOD(BinaryConstraint, Direction, get_direction) { return self->direction; }
METHOD(BinaryConstraint, bool, is_satisfied) { return self->direction != UNSATISFIED; }
METHOD(BinaryConstraint, void, mark_unsatisfied) { self->direction = UNSATISFIED; }
METHOD(BinaryConstraint, Variable *, input) { return self->direction == FORWARDS ? self->first : self->second; }
METHOD(BinaryConstraint, Variable *, output) { return self->direction == FORWARDS ? self->second : self->first; }

METHOD(BinaryConstraint, void, add_to_graph) {
    SEND(self->first, attach, (Constraint *)self);
    SEND(self->second, attach, (Constraint *)self);
    SEND(self, mark_unsatisfied);
}

METHOD(BinaryConstraint, void, remove_from_graph) {
    SEND(self->first, detach, (Constraint *)self);
    SEND(self->second, detach, (Constraint *)self);
    SEND(self, mark_unsatisfied);
}

/* Of the variables that it may take, a constraint takes the more weakly held. */
METHOD(BinaryConstraint, void, choose_method, int mark) {
    Strength strength = SEND(self, get_strength);
    bool forwards = can_take(self->second, strength, mark);
    bool backwards = can_take(self->first, strength, mark);
    if (forwards && backwards)
        forwards = SEND(self->second, get_walkabout) <= SEND(self->first, get_walkabout);
    self->direction = forwards ? FORWARDS : backwards ? BACKWARDS : UNSATISFIED;
}

METHOD(BinaryConstraint, void, mark_inputs, int mark) { SEND(SEND(self, input), set_mark, mark); }

METHOD(BinaryConstraint, bool, inputs_known, int mark) {
    Variable *from = SEND(self, input);
    return SEND(from, get_mark) == mark || SEND(from, is_stay) || !SEND(from, get_source);
}

void pass_downstream(BinaryConstraint *constraint, bool other_inputs_stay) {
    Variable *from = SEND(constraint, input), *to = SEND(constraint, output);
    Strength own = SEND(constraint, get_strength), upstream = SEND(from, get_walkabout);
    SEND(to, set_walkabout, own < upstream ? own : upstream);
    SEND(to, set_stay, other_inputs_stay && SEND(from, is_stay));
    if (SEND(to, is_stay))
        SEND(constraint, execute);
}

METHOD(BinaryConstraint, void, recalculate) { pass_downstream(self, true); }

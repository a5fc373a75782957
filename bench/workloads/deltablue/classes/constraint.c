#include "../deltablue.h"

DEFINE_CLASS(Constraint, Root);

METHOD(Constraint, Strength, get_strength) { return self->strength; }
METHOD(Constraint, void, set_strength, Strength strength) { self->strength = strength; }
METHOD(Constraint, bool, is_input) { return false; }

/* Tries to take over an unmarked variable, and returns the constraint that this displaces, if any. */
METHOD(Constraint, Constraint *, satisfy, Planner *planner, int mark) {
    SEND(self, choose_method, mark);
    if (!SEND(self, is_satisfied)) {
        require(SEND(self, get_strength) != REQUIRED, "a required constraint cannot be satisfied");
        return NULL;
    }
    SEND(self, mark_inputs, mark);
    Variable *target = SEND(self, output);
    Constraint *displaced = SEND(target, get_source);
    if (displaced)
        SEND(displaced, mark_unsatisfied);
    SEND(target, set_source, self);
    require(SEND(planner, propagate_addition, self, mark), "the constraints form a cycle");
    SEND(target, set_mark, mark);
    return displaced;
}

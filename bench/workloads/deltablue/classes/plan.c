#include "../deltablue.h"

DEFINE_CLASS(Plan, Root);

METHOD(Plan, List *, get_steps) { return &self->steps; }

METHOD(Plan, void, execute) {
    List *steps = SEND(self, get_steps);
    EACH_ITEM (Constraint, constraint, steps)
        SEND(constraint, execute);
}

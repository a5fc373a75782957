/* Keeping the solution up to date as constraints come and go, and making plans from it. */
#include "../deltablue.h"

DEFINE_CLASS(Planner, Root);

METHOD(Planner, int, new_mark) { return ++self->last_mark; }

/* Adds the satisfied constraints that read the variable. */
static void add_consumers(Variable *variable, List *consumers) {
    Constraint *source = SEND(variable, get_source);
    List *constraints = SEND(variable, get_constraints);
    EACH_ITEM (Constraint, constraint, constraints) {
        if (constraint != source && SEND(constraint, is_satisfied))
            list_add(consumers, constraint);
    }
}

METHOD(Planner, void, add_incrementally, Constraint *constraint) {
    int mark = SEND(self, new_mark);
    while (constraint)
        constraint = SEND(constraint, satisfy, self, mark);
}

METHOD(Planner, void, add_constraint, Constraint *constraint, Strength strength) {
    SEND(constraint, set_strength, strength);
    SEND(constraint, add_to_graph);
    SEND(self, add_incrementally, constraint);
}

/* Recalculates everything downstream. False if that reaches one of the constraint's own inputs. */
METHOD(Planner, bool, propagate_addition, Constraint *added, int mark) {
    List pending = {NULL, 0, 0};
    list_add(&pending, added);
    bool acyclic = true;
    while (acyclic && pending.count > 0) {
        Constraint *constraint = (Constraint *)list_pop(&pending);
        Variable *target = SEND(constraint, output);
        acyclic = SEND(target, get_mark) != mark;
        SEND(constraint, recalculate);
        add_consumers(target, &pending);
    }
    list_free(&pending);
    return acyclic;
}

/* Recalculates everything downstream of a freed variable, and collects the constraints that might now be satisfied. */
METHOD(Planner, void, propagate_removal, Variable *freed, List *unsatisfied) {
    SEND(freed, set_source, NULL);
    SEND(freed, set_walkabout, WEAKEST);
    SEND(freed, set_stay, true);
    List pending = {NULL, 0, 0};
    list_add(&pending, freed);
    while (pending.count > 0) {
        Variable *variable = (Variable *)list_pop(&pending);
        List *constraints = SEND(variable, get_constraints);
        EACH_ITEM (Constraint, constraint, constraints) {
            if (!SEND(constraint, is_satisfied)) {
                list_add(unsatisfied, constraint);
            } else if (constraint != SEND(variable, get_source)) {
                SEND(constraint, recalculate);
                list_add(&pending, SEND(constraint, output));
            }
        }
    }
    list_free(&pending);
}

METHOD(Planner, void, remove_constraint, Constraint *removed) {
    Variable *freed = SEND(removed, is_satisfied) ? SEND(removed, output) : NULL;
    SEND(removed, remove_from_graph);
    if (!freed)
        return;
    List unsatisfied = {NULL, 0, 0};
    SEND(self, propagate_removal, freed, &unsatisfied);
    for (int strength = REQUIRED; strength > WEAKEST; strength--) {
        EACH_ITEM (Constraint, constraint, &unsatisfied) {
            if ((int)SEND(constraint, get_strength) == strength && !SEND(constraint, is_satisfied))
                SEND(self, add_incrementally, constraint);
        }
    }
    list_free(&unsatisfied);
}

/* Orders the constraints downstream of an edit so that each runs after its inputs are computed. */
METHOD(Planner, Plan *, plan_from, Constraint *edit) {
    Plan *plan = NEW(Plan);
    int mark = SEND(self, new_mark);
    List pending = {NULL, 0, 0};
    if (SEND(edit, is_input) && SEND(edit, is_satisfied))
        list_add(&pending, edit);
    while (pending.count > 0) {
        Constraint *constraint = (Constraint *)list_pop(&pending);
        Variable *target = SEND(constraint, output);
        if (SEND(target, get_mark) != mark && SEND(constraint, inputs_known, mark)) {
            list_add(SEND(plan, get_steps), constraint);
            SEND(target, set_mark, mark);
            add_consumers(target, &pending);
        }
    }
    list_free(&pending);
    return plan;
}

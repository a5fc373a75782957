/* DeltaBlue, the incremental solver for one-way constraints of Freeman-Benson, Maloney and Borning.
 *
 * A satisfied constraint has chosen one of its variables as its output. A variable's walkabout strength is that of the
 * weakest constraint upstream which could be revoked to free it. A "stay" variable is constant while a plan runs. */
#pragma once
#include "../../layer/objects.h"
#include "../collections.h"

FORWARD(Variable);
FORWARD(Constraint);
FORWARD(Planner);
FORWARD(Plan);

/* Stronger is greater. */
typedef enum { WEAKEST, WEAK_DEFAULT, NORMAL, STRONG_DEFAULT, PREFERRED, REQUIRED } Strength;
typedef enum { UNSATISFIED, FORWARDS, BACKWARDS } Direction;

SELECTOR(long, get_value);
SELECTOR(void, set_value, long);
SELECTOR(Constraint *, get_source);
SELECTOR(void, set_source, Constraint *);
SELECTOR(int, get_mark);
SELECTOR(void, set_mark, int);
SELECTOR(Strength, get_walkabout);
SELECTOR(void, set_walkabout, Strength);
SELECTOR(bool, is_stay);
SELECTOR(void, set_stay, bool);
SELECTOR(List *, get_constraints);
SELECTOR(void, attach, Constraint *);
SELECTOR(void, detach, Constraint *);

SELECTOR(Strength, get_strength);
SELECTOR(void, set_strength, Strength);
SELECTOR(bool, is_input);
SELECTOR(bool, is_satisfied);
SELECTOR(void, mark_unsatisfied);
SELECTOR(Variable *, input);
SELECTOR(Variable *, output);
SELECTOR(Direction, get_direction);
SELECTOR(void, set_variable, Variable *);
SELECTOR(void, set_variables, Variable *, Variable *);
SELECTOR(void, add_to_graph);
SELECTOR(void, remove_from_graph);
SELECTOR(void, choose_method, int);
SELECTOR(void, mark_inputs, int);
SELECTOR(bool, inputs_known, int);
SELECTOR(void, recalculate);
SELECTOR(void, execute);
SELECTOR(Constraint *, satisfy, Planner *, int);

SELECTOR(int, new_mark);
SELECTOR(void, add_constraint, Constraint *, Strength);
SELECTOR(void, remove_constraint, Constraint *);
SELECTOR(void, add_incrementally, Constraint *);
SELECTOR(bool, propagate_addition, Constraint *, int);
SELECTOR(void, propagate_removal, Variable *, List *);
SELECTOR(Plan *, plan_from, Constraint *);
SELECTOR(List *, get_steps);

CLASS(Variable, Root)
    long value;
    List constraints;
    Constraint *source; /* the constraint whose output this is, or NULL */
    int mark;
    Strength walkabout;
    bool stay;
METHODS(Variable, get_value, set_value, get_source, set_source, get_mark, set_mark, get_walkabout, set_walkabout,
        is_stay, set_stay, get_constraints, attach, detach)

CLASS(Constraint, Root)
    Strength strength;
    ABSTRACT(is_satisfied);
    ABSTRACT(mark_unsatisfied);
    ABSTRACT(output);
    ABSTRACT(add_to_graph);
    ABSTRACT(remove_from_graph);
    ABSTRACT(choose_method);
    ABSTRACT(mark_inputs);
    ABSTRACT(inputs_known);
    ABSTRACT(recalculate);
    ABSTRACT(execute);
METHODS(Constraint, get_strength, set_strength, is_input, satisfy)

CLASS(UnaryConstraint, Constraint)
    Variable *variable;
    bool satisfied;
METHODS(UnaryConstraint, set_variable, is_satisfied, mark_unsatisfied, output, add_to_graph, remove_from_graph,
        choose_method, mark_inputs, inputs_known, recalculate, execute)

/* The variable should keep its value. */
CLASS(StayConstraint, UnaryConstraint)
METHODS(StayConstraint)

/* The variable is set from outside. */
CLASS(EditConstraint, UnaryConstraint)
METHODS(EditConstraint, is_input)

CLASS(BinaryConstraint, Constraint)
    Variable *first, *second;
    Direction direction;
METHODS(BinaryConstraint, set_variables, get_direction, is_satisfied, mark_unsatisfied, input, output, add_to_graph,
        remove_from_graph, choose_method, mark_inputs, inputs_known, recalculate)

/* second = first */
CLASS(EqualityConstraint, BinaryConstraint)
METHODS(EqualityConstraint, execute)

/* second = first * scale + offset, where scale and offset are only ever read */
CLASS(ScaleConstraint, BinaryConstraint)
    Variable *scale, *offset;
METHODS(ScaleConstraint, add_to_graph, remove_from_graph, mark_inputs, recalculate, execute)

CLASS(Plan, Root)
    List steps;
METHODS(Plan, get_steps, execute)

CLASS(Planner, Root)
    int last_mark;
METHODS(Planner, new_mark, add_constraint, remove_constraint, add_incrementally, propagate_addition, propagate_removal,
        plan_from)

static inline bool can_take(Variable *variable, Strength strength, int mark) {
    return SEND(variable, get_mark) != mark && strength > SEND(variable, get_walkabout);
}

/* Recalculates the output from the input. */
void pass_downstream(BinaryConstraint *constraint, bool other_inputs_stay);

#include "../deltablue.h"

DEFINE_CLASS(ScaleConstraint, BinaryConstraint);

METHOD(ScaleConstraint, void, add_to_graph) {
    SUPER(BinaryConstraint, add_to_graph);
    SEND(self->scale, attach, (Constraint *)self);
    SEND(self->offset, attach, (Constraint *)self);
}

METHOD(ScaleConstraint, void, remove_from_graph) {
    SUPER(BinaryConstraint, remove_from_graph);
    SEND(self->scale, detach, (Constraint *)self);
    SEND(self->offset, detach, (Constraint *)self);
}

METHOD(ScaleConstraint, void, mark_inputs, int mark) {
    SUPER(BinaryConstraint, mark_inputs, mark);
    SEND(self->scale, set_mark, mark);
    SEND(self->offset, set_mark, mark);
}

METHOD(ScaleConstraint, void, recalculate) {
    pass_downstream((BinaryConstraint *)self, SEND(self->scale, is_stay) && SEND(self->offset, is_stay));
}

METHOD(ScaleConstraint, void, execute) {
    long value = SEND(SEND(self, input), get_value);
    long scale = SEND(self->scale, get_value), offset = SEND(self->offset, get_value);
    require(scale != 0, "a scale of zero cannot be reversed");
    long result = SEND(self, get_direction) == FORWARDS ? value * scale + offset : (value - offset) / scale;
    SEND(SEND(self, output), set_value, result);
}

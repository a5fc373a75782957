#include "../ast.h"

DEFINE_CLASS(Binary, Node);

METHOD(Binary, Node *, get_left) { return self->left; }
METHOD(Binary, Node *, get_right) { return self->right; }

METHOD(Binary, void, set_operands, Node *left, Node *right) {
    self->left = left;
    self->right = right;
}

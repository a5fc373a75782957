#include "../ast.h"

DEFINE_CLASS(Node, Root);

#include "../scene.h"

DEFINE_CLASS(Shape, Root);

METHOD(Shape, long, get_left) { return self->left; }
METHOD(Shape, long, get_top) { return self->top; }
METHOD(Shape, long, get_width) { return self->width; }
METHOD(Shape, long, get_height) { return self->height; }
METHOD(Shape, bool, is_visible) { return self->visible; }
METHOD(Shape, void, set_visible, bool visible) { self->visible = visible; }
METHOD(Shape, int, get_layer) { return 0; }

METHOD(Shape, void, set_frame, long left, long top, long width, long height) {
    self->left = left;
    self->top = top;
    self->width = width;
    self->height = height;
}

METHOD(Shape, void, move_by, long right, long down) {
    self->left += right;
    self->top += down;
}

#include "../widgets.h"

enum { LETTER_WIDTH = 7, LINE_HEIGHT = 12 };

DEFINE_CLASS(Label, Widget);

METHOD(Label, int, get_letters) { return self->letters; }
METHOD(Label, int, get_margin) { return 1; }

METHOD(Label, void, measure, int room) {
    int margins = 2 * SEND(self, get_margin), text = SEND(self, get_letters) * LETTER_WIDTH;
    int line = larger(room - margins, LETTER_WIDTH);
    SEND(self, set_width, (text < line ? text : line) + margins);
    SEND(self, set_height, (text + line - 1) / line * LINE_HEIGHT + margins);
}

#include "../widgets.h"

DEFINE_CLASS(Icon, Widget);

METHOD(Icon, void, measure, int room) {
    SEND(self, set_width, room < ICON_SIZE ? room : ICON_SIZE);
    SEND(self, set_height, ICON_SIZE);
}

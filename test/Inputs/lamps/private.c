/* It is linked twice, and its copies have no symbol that tells them apart. */
#include "lamps.h"

typedef struct {
    Lamp base;
} Spare;
MSV_DEFINE_STATIC_CLASS(Spare, Lamp);
MSV_METHOD(Spare, int, watts) { return 1; }

__attribute__((constructor)) static void register_spare(void) {
    Spare *spare = MSV_NEW(Spare);
    registered += MSV_SEND(spare, watts);
    msv_release(spare);
}

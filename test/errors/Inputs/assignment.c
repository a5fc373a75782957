#include <missive.h>

typedef struct {
    msv_object base;
    int size;
} Box;

void copy_box(Box *to, const Box *from) {
#ifdef WHOLE
    *to = *from;
#endif
    to->size = from->size;
}

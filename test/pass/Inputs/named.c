/* The values, existentials and counts whose symbols names.test looks for. */
#include <missive.h>

MSV_SELECTOR(long, size);
MSV_SELECTOR(long, doubled);
#define Sized_REQUIRES size, doubled
MSV_PROTOCOL(Sized);
MSV_DEFAULT_METHOD(Sized, long, doubled) { return 2; }

typedef struct {
    long size;
} Box;
MSV_VALUE_TYPE(Box);
MSV_VALUE_METHOD(Box, long, size) { return self->size; }
MSV_CONFORM(Box, Sized);

long use(const Box *box, msv_object *object) {
    MSV_AUTO(msv_object, held, msv_retain(object));
    MSV_ANY(Sized) any = MSV_BOX_COPY(Sized, Box, box);
    long size = MSV_CALL(&any, size);
    MSV_DESTROY(&any);
    msv_release(msv_retain(held.object));
    return size + MSV_TRY_SEND(object, size);
}

MSV_FUNCTION(msv_object, long, passing_on) { return MSV_NEXT(size); }
void wrap(void) { MSV_WRAP(MSV_CLASS(msv_object), size, passing_on); }

typedef struct {
    msv_object base;
} Secretive;
MSV_DEFINE_CLASS(Secretive, msv_object);
MSV_DEFINE_PRIVATE(Secretive, int);

MSV_SELECTOR(int, MSV_FROM(library, renamed));
msv_declaration *renamed = MSV_DECLARATION(MSV_FROM(library, renamed));

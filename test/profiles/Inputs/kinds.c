/* Every kind of send. kinds.msvprof was written for these functions, so their sends must stay as they are. */
#include "fixtures.h"

MSV_SELECTOR(long, plain, long);
MSV_SELECTOR(long, maybe);
MSV_FAST_SELECTOR(0, long, quick);
EMPTY_CLASS(Base, msv_object);
EMPTY_CLASS(Middle, Base);
EMPTY_CLASS(Leaf, Middle);

MSV_FUNCTION(Base, long, added, long value) { return value + (long)MSV_CONTEXT; }
MSV_METHOD(Base, long, quick) { return 1; }
MSV_METHOD(Middle, long, quick) { return MSV_SUPER(quick) + MSV_SUPER(plain, 1); }
MSV_FUNCTION(Leaf, long, around) { return MSV_NEXT(quick) + MSV_SEND(self, plain, 1); }

NOINLINE long mixture(void *thing) {
    return MSV_SEND(thing, quick) + MSV_SEND_OR(0, thing, maybe) + MSV_SEND(thing, plain, 1);
}

int main(void) {
    MSV_SET_METHOD(MSV_CLASS(Base), plain, added);
    MSV_SET_METHOD(MSV_CLASS(Leaf), quick, around);
    void *things[] = {MSV_NEW(Base), MSV_NEW(Middle), MSV_NEW(Leaf)};
    for (int turn = 0; turn < 300; turn++)
        EXPECT(mixture(things[turn % 3]) == 2 + turn % 3);
    for (int i = 0; i < 3; i++)
        msv_release(things[i]);
}

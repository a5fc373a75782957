// Large frames that only the linker can see from frames.c.
#include "large_frames.h"

void fill_elsewhere(void) { USE_STACK(20000); }

MSV_DEFINE_CLASS(Vault, msv_object);
MSV_FINAL_METHOD(Vault, void, finally) { USE_STACK(20000); }

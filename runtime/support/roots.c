/* The two root classes, and the empty tables that every class starts with. classes/start.c readies them. */
#include "support.h"

/* Files refer to msv_load weakly, which takes nothing from an archive. Every other member of the static runtime needs this one. */
__asm__(".globl msv_load, msv_unload");

const msv_entry msv_no_entries[1] = {MSV_EMPTY_ENTRY};
const msv_method *const msv_no_fast_methods[MSV_FAST_ENTRIES];

msv_class msv_cls_msv_object = MSV_CLASS_INITIALISER("msv_object", msv_object, NULL, 0);
msv_class msv_cls_msv_class = MSV_CLASS_INITIALISER("msv_class", msv_class, NULL, MSV_CLASS_META | MSV_CLASS_PRIVATE);

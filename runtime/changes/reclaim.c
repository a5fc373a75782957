/* msv_reclaim: closures (classes/gates.c), former prototypes (reshape.c) and libraries (loading/retired.c). */
#include "changes.h"

void (*msv_reclaim_libraries)(void);

static void release_former_prototypes(void) {
    EACH_NODE (node, msv_reclaimable) {
        msv_method *keeper = &ITEM_OF(node, msv_allocated_method)->method;
        if (keeper->flags & MSV_METHOD_KEEPER)
            msv_forget_method(keeper);
    }
}

void msv_reclaim(void) {
    msv_enter();
    if (msv_reclaimable) {
        msv_reclaim_closures(MSV_ASKED);
        release_former_prototypes();
    }
    void (*reclaim_libraries)(void) = msv_reclaim_libraries;
    msv_leave_and_collect();
    if (reclaim_libraries)
        reclaim_libraries();
}

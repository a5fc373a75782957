/* The runtime's memory: libc's, unless the program has defined msv_process_heap. That is chosen by linking, since the runtime allocates before
 * any of the program's code can run, and so no block ever goes back to a heap that it did not come from. */
#include "support.h"

void *msv_calloc(size_t count, size_t size) {
    if (!msv_heap_is_redirected())
        return calloc(count, size);
    size_t total;
    return __builtin_mul_overflow(count, size, &total) ? NULL : msv_zeroed(total);
}

void *msv_enlarge(void *block, size_t size, size_t new_size) {
    void *larger = msv_malloc(new_size);
    if (larger && block) {
        memcpy(larger, block, size);
        msv_free(block);
    }
    return larger;
}

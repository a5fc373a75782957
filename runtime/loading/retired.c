/* Versions that have been withdrawn, until they can be unloaded.
 * - A thread can come to be inside one only by what it found before the withdrawal, or through an instance that has kept it.
 * - So it goes once it has no instances, and every scope has ended that began before the last of those reasons did.
 * - Its own code may still give it new reasons. Each marks it as having been in use, which starts the wait again.
 * - The thread that unloads it need not be in a scope, and looks at its own stack instead. */
#include "loading.h"
#include <dlfcn.h>
#include <unistd.h>
#include <unwind.h>

static size_t retired_count; /* it may be read with no lock */

static void count_retired(int change) { __atomic_store_n(&retired_count, retired_count + change, __ATOMIC_RELAXED); }

static bool take_mark(msv_version *version) {
    return __atomic_exchange_n(&version->image.has_been_in_use, false, __ATOMIC_SEQ_CST);
}

/* Whatever it withdraws, a scope that begins afterwards cannot find. */
static void start_waiting(msv_version *version) {
    msv_withdraw_leftovers(version);
    take_mark(version);
    if (msv_has_instances(version))
        msv_mark_in_use(&version->image);
    version->epoch = msv_start_epoch();
}

void msv_retire_version(msv_version *version) {
    close(version->descriptor);
    version->image.state = MSV_IMAGE_WITHDRAWN;
    start_waiting(version);
    count_retired(1);
}

/* ---- The calling thread's stack ---- */

typedef struct {
    uintptr_t *addresses; /* that its frames will return to */
    size_t count, capacity;
    bool is_incomplete;
} stack;

static _Unwind_Reason_Code note_frame(struct _Unwind_Context *frame, void *data) {
    stack *frames = data;
    if (frames->count == frames->capacity) {
        frames->capacity = 2 * frames->capacity + 32;
        uintptr_t *addresses = reallocarray(frames->addresses, frames->capacity, sizeof *addresses);
        frames->is_incomplete = !addresses;
        if (!addresses)
            return _URC_END_OF_STACK;
        frames->addresses = addresses;
    }
    frames->addresses[frames->count++] = _Unwind_GetIP(frame);
    return _URC_NO_REASON;
}

static bool may_be_inside(const stack *frames, const msv_image *image) {
    for (size_t i = 0; i < frames->count; i++)
        if (msv_image_contains(image, (const void *)frames->addresses[i]))
            return true;
    return frames->is_incomplete;
}

/* ---- Unloading ---- */

/* Exit passes over a library that is still being constructed, and dlclose would then not run its destructors either. */
static bool must_stay_for_good(const msv_version *version) {
    return version->image.pinned || ACQUIRE(msv_is_exiting) || !(version->unmaps_when_idle || __libc_single_threaded);
}

/* The scopes are counted first: one that has ended by then has left its marks. */
static bool is_idle(msv_version *version, uint64_t *oldest_scope) {
    if (version->epoch > *oldest_scope || msv_has_instances(version))
        return false;
    if (!take_mark(version) && !msv_drop_handlers(&version->image))
        return true;
    start_waiting(version);
    *oldest_scope = msv_oldest_scope();
    return version->epoch <= *oldest_scope && !msv_has_instances(version) && !take_mark(version);
}

static msv_version *find_idle_version(const stack *frames) {
    uint64_t oldest_scope = 0;
    EACH_NODE (node, msv_watched_images) {
        msv_version *version = CONTAINER_OF(node, msv_version, image.watched);
        if (version->image.state != MSV_IMAGE_WITHDRAWN)
            continue;
        if (must_stay_for_good(version)) {
            msv_list_remove(node);
            count_retired(-1);
            continue;
        }
        if (!oldest_scope)
            oldest_scope = msv_oldest_scope();
        if (!may_be_inside(frames, &version->image) && is_idle(version, &oldest_scope))
            return version;
    }
    return NULL;
}

/* Its retired closures go now, so that no other thread can start on their destructors. Its last destructor calls msv_unload,
 * which does the rest, unless it has nothing of Missive's. */
static bool unload_one(const stack *frames) {
    msv_enter();
    msv_version *version = find_idle_version(frames);
    if (!version) {
        msv_leave_and_collect();
        return false;
    }
    void *handle = version->handle;
    version->image.state = MSV_IMAGE_UNLOADING;
    count_retired(-1);
    if (version->image.is_referred_to)
        msv_sweep_retired_methods(&version->image);
    if (version->image.begin == version->image.end) {
        msv_remove_image(&version->image);
        msv_free(version);
    }
    msv_leave_and_collect();
    TAKE_TURN();
    dlclose(handle);
    return true;
}

void msv_unload_idle_versions(void) {
    if (!RELAXED(retired_count))
        return;
    stack frames = {0};
    _Unwind_Backtrace(note_frame, &frames);
    while (unload_one(&frames)) {
    }
    msv_free(frames.addresses);
}

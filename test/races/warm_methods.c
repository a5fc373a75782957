// A thread that finds a method already cached takes no lock. ThreadSanitizer must still learn that the method runs after
// whatever came before the change that gave it to the class.
// REQUIRES: sanitizers
// UNSUPPORTED: sanitized
// RUN: %missive_cc -O1 -g -fsanitize=thread %s -o %t && env TSAN_OPTIONS=halt_on_error=1 setarch -R %t
#include "fixtures.h"
#include <sched.h>
#include <stdatomic.h>

typedef struct {
    msv_object base;
} Audited, Account;

static long ledger;
static _Thread_local long seen;
static atomic_bool is_warm; /* relaxed, so that only the runtime orders the two threads */

MSV_DEFINE_STATIC_CLASS(Audited, msv_object);
MSV_METHOD(Audited, void, dealloc) { seen = ledger; }
MSV_DEFINE_STATIC_CLASS(Account, msv_object);

static void *release_once_warm(void *account) {
    while (!atomic_load_explicit(&is_warm, memory_order_relaxed))
        sched_yield();
    msv_release(account);
    EXPECT(seen == 7);
    return NULL;
}

int main(void) {
    pthread_t thread = start_thread(release_once_warm, MSV_NEW(Account));
    ledger = 7;
    EXPECT(msv_add_mixin(MSV_CLASS(Account), MSV_CLASS(Audited)));
    msv_release(MSV_NEW(Account));
    atomic_store_explicit(&is_warm, true, memory_order_relaxed);
    pthread_join(thread, NULL);
}

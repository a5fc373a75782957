/* The loader's turn. A child of fork cannot use the dynamic linker if another thread was inside it, so the loader's calls and
 * fork take turns.
 * A turn includes constructors and destructors, which may wait for anything, and may be taken under the dynamic linker's lock.
 * So nobody waits long for one. Nothing else depends on it. */
#include "loading.h"
#include <time.h>

enum { MOST_SECONDS_TO_WAIT = 2 };

static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local bool has_turn, took_turn_to_fork;

bool msv_take_turn(void) {
    if (has_turn)
        return false;
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += MOST_SECONDS_TO_WAIT;
    has_turn = pthread_mutex_timedlock(&turn, &deadline) == 0;
    return has_turn;
}

void msv_end_turn(const bool *taken) {
    if (*taken) {
        has_turn = false;
        pthread_mutex_unlock(&turn);
    }
}

static void before_fork(void) { took_turn_to_fork = msv_take_turn(); }
static void after_fork(void) { msv_end_turn(&took_turn_to_fork); }

/* The latest handler runs first, so the turn is taken before the runtime lock. */
__attribute__((constructor(102))) static void take_turns_with_fork(void) {
    pthread_atfork(before_fork, after_fork, after_fork);
}

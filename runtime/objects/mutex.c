/* Each object's recursive mutex: a futex in its header, so there is nothing to share, allocate or leak.
 * The word holds the owner's thread id, a flag that others are waiting, and how often the owner has re-entered.
 * Re-entries past what the word can count are kept in a table, under the runtime lock. */
#include "objects.h"
#include <errno.h>
#include <linux/futex.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

#define OWNER 0x003fffffU /* Linux has no larger thread id */
#define WAITERS 0x00400000U
#define DEPTH_ONE 0x00800000U
#define DEPTH_FULL 0xff800000U
enum { SPINS = 100 };

typedef struct {
    msv_node node;
    const msv_object *object;
    size_t depth;
} overflow;

static msv_table overflows;
static _Thread_local uint32_t thread_id;

/* The thread that survives a fork keeps its id, and so its locks. The kernel may give that id to a new thread, which
 * then takes the survivor's real one instead. */
static uint32_t survivor_id;
static void after_fork(void) { survivor_id = thread_id; }
__attribute__((constructor(101))) static void watch_forks(void) { pthread_atfork(NULL, NULL, after_fork); }

static uint32_t this_thread(void) {
    if (UNLIKELY(!thread_id))
        thread_id = (uint32_t)gettid() == survivor_id ? getpid() : gettid();
    return thread_id;
}

static bool replace(uint32_t *word, uint32_t expected, uint32_t desired) {
    return __atomic_compare_exchange_n(word, &expected, desired, false, __ATOMIC_ACQ_REL, __ATOMIC_RELAXED);
}

/* The uncontended case. It declines whatever needs a call, so that locking and unlocking are leaves. */
static inline bool replace_quickly(uint32_t *word, uint32_t expected, uint32_t desired) {
    if (!__libc_single_threaded)
        return !SANITIZER_LISTENS && replace(word, expected, desired);
    if (UNLIKELY(*word != expected))
        return false;
    *word = desired;
    return true;
}

/* A scope's unlock must not disturb the errno that the scope is returning with. */
static void futex(uint32_t *word, int operation, uint32_t value) {
    int saved = errno;
    syscall(SYS_futex, word, operation, value, NULL);
    errno = saved;
}

static overflow *overflow_of(const msv_object *object) {
    EACH_NODE (node, msv_bucket(&overflows, msv_hash_address(object)))
        if (ITEM_OF(node, overflow)->object == object)
            return ITEM_OF(node, overflow);
    return NULL;
}

static bool push_overflow(const msv_object *object) {
    msv_enter();
    overflow *extra = overflow_of(object);
    if (!extra) {
        extra = msv_calloc(1, sizeof *extra);
        if (extra) {
            extra->object = object;
            msv_table_add(&overflows, &extra->node, msv_hash_address(object));
        }
    }
    bool done = extra ? ++extra->depth : msv_refuse_memory();
    msv_leave();
    return done;
}

static bool pop_overflow(const msv_object *object) {
    msv_enter();
    overflow *extra = overflow_of(object);
    bool found = extra != NULL;
    if (extra && --extra->depth == 0) {
        msv_table_remove(&overflows, &extra->node);
        msv_free(extra);
    }
    msv_leave();
    return found;
}

/* A thread that has slept cannot know whether others still do, so it takes the lock with the flag set. */
static void wait_for(uint32_t *word, uint32_t me) {
    for (int tries = 0;; tries += tries < SPINS) {
        uint32_t seen = RELAXED(*word);
        if (!seen && replace(word, seen, tries < SPINS ? me : me | WAITERS))
            return;
        if (seen && tries == SPINS && (seen & WAITERS || replace(word, seen, seen | WAITERS)))
            futex(word, FUTEX_WAIT_PRIVATE, seen | WAITERS);
    }
}

static bool has_no_lock(const void *receiver) { return !receiver || msv_report("a tagged value has no lock"); }

__attribute__((noinline)) static bool lock_slowly(msv_object *object) {
    if (!MSV_IS_POINTER(object))
        return has_no_lock(object);
    uint32_t seen = RELAXED(object->lock);
    if ((seen & OWNER) != this_thread()) {
        wait_for(&object->lock, thread_id);
        msv_announce_acquire(&object->lock);
    } else if ((seen & DEPTH_FULL) == DEPTH_FULL) {
        return push_overflow(object);
    } else {
        __atomic_fetch_add(&object->lock, DEPTH_ONE, __ATOMIC_RELAXED);
    }
    return true;
}

__attribute__((noinline)) static bool unlock_slowly(msv_object *object) {
    if (!MSV_IS_POINTER(object))
        return has_no_lock(object);
    uint32_t seen = RELAXED(object->lock);
    if ((seen & OWNER) != this_thread())
        return msv_report("cannot unlock an instance of %s: this thread does not hold its lock",
                          msv_settled_isa(object)->name);
    if ((seen & DEPTH_FULL) == DEPTH_FULL && pop_overflow(object))
        return true;
    if (seen & DEPTH_FULL) {
        __atomic_fetch_sub(&object->lock, DEPTH_ONE, __ATOMIC_RELAXED);
        return true;
    }
    msv_announce_release(&object->lock);
    if (__atomic_exchange_n(&object->lock, 0, __ATOMIC_RELEASE) & WAITERS)
        futex(&object->lock, FUTEX_WAKE_PRIVATE, 1);
    return true;
}

bool msv_lock(const void *receiver) {
    msv_object *object = (msv_object *)receiver;
    return LIKELY(MSV_IS_POINTER(object) && thread_id && replace_quickly(&object->lock, 0, thread_id)) ||
           lock_slowly(object);
}

bool msv_unlock(const void *receiver) {
    msv_object *object = (msv_object *)receiver;
    return LIKELY(MSV_IS_POINTER(object) && thread_id && replace_quickly(&object->lock, thread_id, 0)) ||
           unlock_slowly(object);
}

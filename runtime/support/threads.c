/* What each thread tells the others that it is using, with plain stores to memory of its own.
 * - A thread has a ring of words for its pins, and one for its work scopes. A word is 0 while it is free.
 * - Only the ring's thread takes a word. Any thread may give it back, in any order, so coroutines need no care, and one that
 *   is never given back holds up only what it names. Rings are never freed: an ended thread's go to the next new one.
 * - A thread stores its word and then reads what the word protects, with no fence between. Whoever takes something away
 *   does so, fences every thread, and then reads the words. So either it sees the word, or the thread sees the change. */
#include "support.h"
#include <linux/membarrier.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { WORDS_IN_LINE = MSV_CACHE_LINE / sizeof(uint64_t), FIRST_RING_SIZE = 2 * WORDS_IN_LINE };

typedef struct msv_ring {
    struct msv_ring *outgrown; /* its words may still be in use */
    size_t size, next;
    size_t passed; /* how many words in use this lap has met */
    _Alignas(MSV_CACHE_LINE) uint64_t words[];
} ring;

msv_thread *msv_threads;
static _Thread_local msv_thread *current;
static pthread_key_t ending;
static enum { NOT_YET, WATCHING, STOPPED } watch;

static _Alignas(MSV_CACHE_LINE) uint64_t no_pins[WORDS_IN_LINE] = {[WORDS_IN_LINE - 1] = 1};
#define NEVER_FREE (&no_pins[WORDS_IN_LINE - 1])
_Thread_local uint64_t *msv_next_pin = NEVER_FREE;

#define EACH_WORD(each, thread, kind)                                                                 \
    for (ring *each##_ring = (thread)->rings[kind]; each##_ring; each##_ring = each##_ring->outgrown) \
        for (uint64_t *each = each##_ring->words; each < each##_ring->words + each##_ring->size; each++)

/* Its pins stay, since a coroutine that it left may go on in another thread. */
static void vacate(msv_thread *thread) {
    EACH_WORD (scope, thread, MSV_SCOPES)
        msv_give_back(scope);
    PUBLISH(thread->weak_cell, NULL);
    thread->is_taken = false;
}

static void end_thread(void *thread) {
    msv_enter();
    vacate(thread);
    msv_leave();
    current = NULL;
    msv_next_pin = NEVER_FREE;
}

static void end_other_threads(void) {
    for (msv_thread *thread = msv_threads; thread; thread = thread->next)
        if (thread != current)
            vacate(thread);
}

__attribute__((constructor(101))) static void watch_forks(void) { pthread_atfork(NULL, NULL, end_other_threads); }

/* The runtime may have been linked into a library that is being unloaded. */
__attribute__((destructor(101))) static void stop_watching(void) {
    if (__atomic_exchange_n(&watch, STOPPED, __ATOMIC_ACQ_REL) == WATCHING)
        pthread_key_delete(ending);
}

static void *zeroed_lines(size_t size) {
    size = (size + MSV_CACHE_LINE - 1) & -(size_t)MSV_CACHE_LINE;
    void *lines = msv_aligned(size, MSV_CACHE_LINE);
    return lines ? memset(lines, 0, size) : NULL;
}

static msv_thread *vacant_thread(void) {
    for (msv_thread *thread = msv_threads; thread; thread = thread->next)
        if (!thread->is_taken)
            return thread;
    msv_thread *thread = zeroed_lines(sizeof *thread);
    if (thread) {
        thread->next = msv_threads;
        msv_threads = thread;
    }
    return thread;
}

msv_thread *msv_this_thread(void) { return current; }

msv_thread *msv_list_this_thread(void) {
    if (current)
        return current;
    if (RELAXED(watch) == NOT_YET && pthread_key_create(&ending, end_thread) == 0)
        PUBLISH(watch, WATCHING);
    current = vacant_thread();
    if (!current)
        return NULL;
    current->is_taken = true;
    if (RELAXED(watch) == WATCHING)
        pthread_setspecific(ending, current);
    return current;
}

/* A ring that is half in use is outgrown, so that finding a word takes constant time on average. */
uint64_t *msv_find_word(msv_ring_kind kind) {
    ring *own = current ? current->rings[kind] : NULL;
    if (UNLIKELY(!own))
        return NULL;
    for (;;) {
        if (UNLIKELY(own->next == own->size)) {
            if (own->passed > own->size / 2)
                return NULL;
            own->next = own->passed = 0;
        }
        uint64_t *word = &own->words[own->next++];
        if (LIKELY(!ACQUIRE(*word)))
            return word;
        own->passed++;
    }
}

size_t msv_count_own_words(msv_ring_kind kind, uint64_t value) {
    size_t count = 0;
    if (current)
        EACH_WORD (word, current, kind)
            count += RELAXED(*word) == value;
    return count;
}

uint64_t *msv_make_word(msv_ring_kind kind) {
    msv_thread *thread = msv_list_this_thread();
    uint64_t *word = msv_find_word(kind);
    if (word || !thread)
        return word;
    ring *outgrown = thread->rings[kind];
    size_t size = outgrown ? 2 * outgrown->size : FIRST_RING_SIZE;
    ring *larger = zeroed_lines(sizeof *larger + size * sizeof *larger->words);
    if (!larger)
        return NULL;
    larger->outgrown = outgrown;
    larger->size = size;
    thread->rings[kind] = larger;
    return msv_find_word(kind);
}

/* This takes milliseconds once there are threads, so it is best done early, and not under the lock. */
void msv_prepare_fence(void) {
    static bool is_prepared;
    if (ACQUIRE(is_prepared))
        return;
    syscall(SYS_membarrier, MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED, 0, 0);
    PUBLISH(is_prepared, true);
}

/* A thread that is not listed yet will take the lock first. */
static bool fence_other_threads(msv_ring_kind kind) {
    const msv_thread *other = msv_threads;
    while (other && (other == current || !other->is_taken || !other->rings[kind]))
        other = other->next;
    if (!other)
        return true;
    msv_prepare_fence();
    return syscall(SYS_membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED, 0, 0) == 0 ||
           msv_refuse("nothing can be reclaimed, since the membarrier system call failed: %m");
}

static int compare_words(const void *a, const void *b) {
    uint64_t first = *(const uint64_t *)a, second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

static size_t count_words(msv_ring_kind kind) {
    size_t count = 0;
    for (const msv_thread *thread = msv_threads; thread; thread = thread->next)
        for (const ring *each = thread->rings[kind]; each; each = each->outgrown)
            count += each->size;
    return count;
}

bool msv_take_census(msv_census *census, msv_ring_kind kind) {
    *census = (msv_census){.searched = count_words(kind)};
    if (!census->searched)
        return true;
    census->words = fence_other_threads(kind) ? msv_malloc(census->searched * sizeof *census->words) : NULL;
    if (!census->words)
        return false;
    for (const msv_thread *thread = msv_threads; thread; thread = thread->next)
        EACH_WORD (word, thread, kind) {
            uint64_t value = ACQUIRE(*word) & ~MSV_HANDED_OVER;
            msv_announce_acquire(word);
            if (value && (!census->count || census->words[census->count - 1] != value))
                census->words[census->count++] = value;
        }
    qsort(census->words, census->count, sizeof *census->words, compare_words);
    return true;
}

bool msv_census_has(const msv_census *census, uint64_t least, uint64_t most) {
    size_t low = 0, high = census->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (census->words[middle] < least)
            low = middle + 1;
        else
            high = middle;
    }
    return low < census->count && census->words[low] <= most;
}

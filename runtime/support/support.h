/* What every folder of the runtime uses: atomic accesses, lists, the lock, errors and memory.
 * A function marked "locked" needs the runtime lock. No user code and no call to the dynamic loader runs under it. */
#ifndef MISSIVE_RUNTIME_SUPPORT_H
#define MISSIVE_RUNTIME_SUPPORT_H

#define MSV_NO_REGISTRATION
#include <link.h>
#include <missive.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/single_threaded.h>

#pragma GCC visibility push(hidden)

#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define ACQUIRE(place) __atomic_load_n(&(place), __ATOMIC_ACQUIRE)
#define RELAXED(place) __atomic_load_n(&(place), __ATOMIC_RELAXED)
/* Storing a constant, to clear or retire something, publishes no data. */
#define PUBLISH(place, value)                                                             \
    (__builtin_constant_p((uintptr_t)(value)) ? (void)0 : msv_announce_release(&(place)), \
     __atomic_store_n(&(place), value, __ATOMIC_RELEASE))
#define PRINTF_LIKE __attribute__((cold, format(printf, 1, 2)))
#define CONTAINER_OF(pointer, Type, member) ((Type *)((char *)(pointer) - offsetof(Type, member)))
#define ITEM_OF(pointer, Type) CONTAINER_OF(pointer, Type, node)

/* Telling ThreadSanitizer what it cannot see, when a program that it instruments uses a runtime that it does not.
 * It sees the runtime lock and the runtime's calls to libc, but none of the runtime's atomic operations. So each
 * release and acquire that orders the program's own data is announced, and the runtime's memory is hidden from it.
 * The hooks are weak symbols: in any other program each costs one untaken branch. */
#define WEAK_HOOK __attribute__((weak, cold, visibility("default")))
WEAK_HOOK void __tsan_acquire(void *address);
WEAK_HOOK void __tsan_release(void *address);
WEAK_HOOK void AnnotateIgnoreWritesBegin(const char *file, int line);
WEAK_HOOK void AnnotateIgnoreWritesEnd(const char *file, int line);

/* An instrumented runtime announces nothing, so that its own races show. */
#if defined(__has_feature) && !defined(__SANITIZE_THREAD__)
#if __has_feature(thread_sanitizer)
#define __SANITIZE_THREAD__ 1
#endif
#endif
#ifdef __SANITIZE_THREAD__
#define SANITIZER_LISTENS false
#else
#define SANITIZER_LISTENS __builtin_expect(!!__tsan_acquire, 0)
#endif

static inline void msv_announce_acquire(const void *address) {
    if (SANITIZER_LISTENS)
        __tsan_acquire((void *)address);
}

static inline void msv_announce_release(const void *address) {
    if (SANITIZER_LISTENS)
        __tsan_release((void *)address);
}

/* Lists, and hash_table.c's tables, are of nodes that live inside their items. A list's are msv_links, and a table's are
 * msv_nodes, which have a hash too. */
typedef struct msv_link {
    struct msv_link *next, **back;
} msv_link;

/* Walks a list or a bucket. The body may remove the current node. */
#define EACH_NODE(each, first)                                                                         \
    for (__typeof__(*(first)) *each = (first), *each##_next; each && (each##_next = each->next, true); \
         each = each##_next)

static inline void msv_list_push(msv_link **list, msv_link *node) {
    node->next = *list;
    node->back = list;
    if (*list)
        (*list)->back = &node->next;
    *list = node;
}

static inline void msv_list_remove(msv_link *node) {
    *node->back = node->next;
    if (node->next)
        node->next->back = node->back;
}

/* A zeroed table is empty. Adding never fails: a table that cannot grow only gets slower. Callers compare the keys. */
typedef struct {
    union {
        msv_node *only_bucket; /* while the mask is 0 */
        msv_node **buckets;
    };
    uint32_t count, mask;
} msv_table;

void msv_table_add(msv_table *table, msv_node *node, size_t hash);
void msv_table_remove(msv_table *table, msv_node *node);
msv_node *msv_table_next(const msv_table *table, const msv_node *previous); /* NULL starts and ends */
void msv_table_free(msv_table *table);

static inline bool msv_is_in_table(const msv_node *node) { return node->back != NULL; }

static inline msv_node *msv_bucket(const msv_table *table, size_t hash) {
    return table->mask ? table->buckets[hash & table->mask] : table->only_bucket;
}

static inline size_t msv_hash_word(uintptr_t word) { return word * 0x9e3779b97f4a7c15U >> 32; }
static inline size_t msv_hash_address(const void *address) { return msv_hash_word((uintptr_t)address); }
size_t msv_hash_text(const char *text);

/* lock.c: the runtime lock, and errors. */
extern msv_error_handler *msv_current_error_handler;
void msv_enter(void);
void msv_leave(void);                                 /* unlocks, and reports any refusal */
bool msv_refuse(const char *format, ...) PRINTF_LIKE; /* locked; returns false */
bool msv_refuse_memory(void) __attribute__((cold));   /* likewise */
bool msv_refuse_to_load(const char *path);            /* likewise; says whose the last refusal was */
bool msv_report(const char *format, ...) PRINTF_LIKE; /* not locked; returns false */
void msv_fatal(const char *format, ...) PRINTF_LIKE __attribute__((noreturn));
void msv_check_roots_are_unused(void) __attribute__((cold)); /* locked; stops the process if they are not */
extern uint64_t msv_last_serial;
static inline uint64_t msv_next_serial(void) { return ++msv_last_serial; } /* locked; never repeats, never below 2 */

/* threads.c */
typedef enum { MSV_PINS, MSV_SCOPES, MSV_RING_KINDS } msv_ring_kind;
typedef struct msv_thread {
    struct msv_thread *next;
    struct msv_ring *rings[MSV_RING_KINDS];
    const void *weak_cell; /* that it is loading from */
    bool is_taken;
} msv_thread;
extern msv_thread *msv_threads;              /* locked */
msv_thread *msv_this_thread(void);           /* NULL until it is listed */
msv_thread *msv_list_this_thread(void);      /* locked; NULL if there is no memory */
uint64_t *msv_find_word(msv_ring_kind kind); /* a free one of this thread's, or NULL */
uint64_t *msv_make_word(msv_ring_kind kind); /* locked; likewise, but NULL only if there is no memory */
size_t msv_count_own_words(msv_ring_kind kind, uint64_t value);
void msv_prepare_fence(void);

static inline void msv_give_back(uint64_t *word) {
    msv_announce_release(word);
    __atomic_store_n(word, 0, __ATOMIC_RELEASE);
}

/* The words that all threads are using, in order. Any that it lacks was stored by a thread that then saw all earlier changes. */
typedef struct {
    uint64_t *words; /* for the caller to free */
    size_t count, searched;
} msv_census;
bool msv_take_census(msv_census *census, msv_ring_kind kind); /* locked */
bool msv_census_has(const msv_census *census, uint64_t least, uint64_t most);

/* scopes.c, all locked */
extern bool msv_scopes_matter;         /* some library may be unmapped when they end */
uint64_t *msv_hold_up_unmapping(void); /* a scope for msv_end_work, in which even what has been withdrawn stays */
uint64_t msv_start_epoch(void);
uint64_t msv_oldest_scope(void); /* its epoch, or UINT64_MAX if none is open */

/* passing.c: how the probe's type at that place travels. */
#ifdef __x86_64__
enum { MSV_LARGEST_WATCHED = 4096 }; /* even one that is in no register is aligned on the stack */
#else
enum { MSV_LARGEST_WATCHED = MSV_LARGEST_PROBED };
#endif
typedef enum {
    MSV_STARTS_NOWHERE,
    MSV_STARTS_IN_INTEGER,
    MSV_STARTS_IN_FLOAT,
    MSV_STARTS_IN_MEMORY
} msv_start_of_value;
typedef union {
    struct {
        uint16_t is_known : 1;
        uint16_t integers : 2, floats : 3; /* registers */
        uint16_t start : 2;
        uint16_t log_stack_alignment : 4; /* which, unlike a type code's, no typedef's attribute changes */
    };
    uint16_t code;
} msv_passing;
msv_passing msv_passing_of(msv_type_probe *probe, int place, size_t size, bool *has_wide_vectors);

/* images.c: the program and each shared library that has been loaded. */
typedef enum {
    MSV_IMAGE_PLAIN,  /* the dynamic linker has charge of it; the rest are msv_library_open's */
    MSV_IMAGE_STAGED, /* its constructors are running, and what it has for other images is not in force yet */
    MSV_IMAGE_LIVE,
    MSV_IMAGE_WITHDRAWN,
    MSV_IMAGE_UNLOADING
} msv_image_state;
typedef struct {
    msv_link node;
    void *const *begin, *const *end; /* its records */
    uintptr_t low, high;             /* its addresses */
    const char *path;                /* for messages and for the dynamic linker; empty for the program */
    const ElfW(Phdr) * segments;
    size_t segment_count;
    uintptr_t bias; /* what is added to their addresses */
    size_t claims;  /* how many of its claims on fast entries have been granted */
    msv_image_state state;
    bool came_with_program, pin_tried, pinned, was_searched;
    /* The rest is for msv_library_open's. */
    msv_link watched;
    pthread_t stager;
    size_t clones;        /* of its static objects, with no own class */
    bool is_referred_to;  /* something that was made at run time has pointed into it */
    bool has_been_in_use; /* since this was last cleared; it may be set with no lock */
} msv_image;
extern msv_link *msv_watched_images;          /* locked; those of msv_library_open's that may yet be unloaded */
msv_image *msv_note_use(const void *address); /* locked; gives the watched image that it is in, if any */
extern msv_link *msv_images;                  /* locked; newest first */
msv_image *msv_image_of(const void *address); /* locked */
void msv_measure_image(msv_image *image);     /* finds the addresses and the path from the records */
const char *msv_name_of(const msv_image *image);

static inline bool msv_image_contains(const msv_image *image, const void *address) {
    return image->low <= (uintptr_t)address && (uintptr_t)address < image->high;
}

static inline void msv_mark_in_use(msv_image *image) {
    if (!__atomic_load_n(&image->has_been_in_use, __ATOMIC_SEQ_CST))
        __atomic_store_n(&image->has_been_in_use, true, __ATOMIC_SEQ_CST);
}

#define MSV_EMPTY_ENTRY {.key = MSV_KEY_UNKNOWN, .accessor = MSV_KEY_UNKNOWN}

enum { MSV_MALLOC_ALIGNMENT = 16 };

/* heap.c. The runtime takes all its memory through these. */
#pragma GCC visibility push(default)
extern const msv_heap msv_process_heap __attribute__((weak));
#pragma GCC visibility pop
static inline bool msv_heap_is_redirected(void) { return UNLIKELY(&msv_process_heap); }
void *msv_calloc(size_t count, size_t size);
void *msv_enlarge(void *block, size_t size, size_t new_size); /* NULL leaves the block as it was */

static inline void *msv_aligned(size_t size, size_t alignment) {
    if (msv_heap_is_redirected())
        return msv_process_heap.allocate(size, alignment > MSV_MALLOC_ALIGNMENT ? alignment : MSV_MALLOC_ALIGNMENT);
    if (LIKELY(alignment <= MSV_MALLOC_ALIGNMENT))
        return malloc(size);
    void *storage;
    return posix_memalign(&storage, alignment, size) == 0 ? storage : NULL;
}

static inline void *msv_malloc(size_t size) { return msv_aligned(size, MSV_MALLOC_ALIGNMENT); }

static inline void msv_free(void *block) {
    if (!msv_heap_is_redirected())
        free(block);
    else if (block)
        msv_process_heap.deallocate(block);
}

/* For what comes and goes often. glibc's calloc passes by its per-thread cache, and compilers turn a malloc and a memset
 * back into calloc. */
static inline void *msv_zeroed(size_t size) {
    void *block = msv_malloc(size);
    if (block)
        explicit_bzero(block, size);
    return block;
}

#pragma GCC visibility pop

#endif

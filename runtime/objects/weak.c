/* Weak references. All those to one object share a cell, which is used again once that object has gone.
 * - A reference is a handle: a cell's index, below its generation. So it owns nothing, and may go with an arena. For NULL or a tagged
 *   value, it is the value itself.
 * - Cells change under the runtime lock, never move and are never freed. An object is not freed until its cell has been cleared.
 * - A load takes no lock. It names the cell that it is about to read, and then checks that the cell still has its handle.
 *   Whoever has cleared a cell waits for the few instructions in which a thread may name it. */
#include "objects.h"
#include <sched.h>

typedef struct msv_weak_cell {
    union {
        msv_node node; /* in cells, while it has a target */
        struct msv_weak_cell *next_spare;
    };
    msv_object *target;
    uintptr_t handle;
} weak_cell;

enum { INDEX_BITS = 32, FIRST_INDEX = 16 };
#define ONE_GENERATION ((uintptr_t)1 << INDEX_BITS)

static msv_table cells;
static weak_cell *blocks[INDEX_BITS]; /* each has the indices whose highest set bit is its own index */
static uintptr_t next_index = FIRST_INDEX;
static weak_cell *spares;

/* The store is an exchange because qemu, unlike AArch64 hardware, lets a load-acquire pass an earlier store-release. */
#define LOAD_IN_ORDER(place) __atomic_load_n(&(place), __ATOMIC_SEQ_CST)
#define STORE_IN_ORDER(place, value) (void)__atomic_exchange_n(&(place), value, __ATOMIC_SEQ_CST)

static unsigned block_of(uint32_t index) { return INDEX_BITS - 1 - __builtin_clz(index); }

static weak_cell *cell_at(uint32_t index) { return &blocks[block_of(index)][index - (1U << block_of(index))]; }

static void wait_for_loads_from(const weak_cell *cell) {
    for (const msv_thread *thread = msv_threads; thread; thread = thread->next)
        while (LOAD_IN_ORDER(thread->weak_cell) == cell)
            sched_yield();
}

static weak_cell *cell_of(const msv_object *object) {
    EACH_NODE (node, msv_bucket(&cells, msv_hash_address(object)))
        if (ITEM_OF(node, weak_cell)->target == object)
            return ITEM_OF(node, weak_cell);
    return NULL;
}

/* A cell that has run out of generations is not used again. */
void msv_clear_weak(msv_object *object) {
    weak_cell *cell = cell_of(object);
    if (!cell)
        return;
    msv_table_remove(&cells, &cell->node);
    STORE_IN_ORDER(cell->handle, cell->handle + ONE_GENERATION);
    wait_for_loads_from(cell);
    cell->target = NULL;
    if (MSV_IS_POINTER(cell->handle)) {
        cell->next_spare = spares;
        spares = cell;
    }
}

void msv_clear_weak_between(uintptr_t low, uintptr_t high) {
    for (msv_node *node = msv_table_next(&cells, NULL), *next; node; node = next) {
        next = msv_table_next(&cells, node);
        msv_object *target = ITEM_OF(node, weak_cell)->target;
        if (low <= (uintptr_t)target && (uintptr_t)target < high)
            msv_clear_weak(target);
    }
}

static weak_cell *take_cell(void) {
    weak_cell *cell = spares;
    if (cell) {
        spares = cell->next_spare;
        return cell;
    }
    if (next_index == ONE_GENERATION)
        return NULL;
    weak_cell **block = &blocks[block_of(next_index)];
    if (!*block)
        *block = msv_malloc(next_index * sizeof **block);
    if (!*block)
        return NULL;
    cell = cell_at(next_index);
    cell->handle = next_index++;
    return cell;
}

/* NULL after a refusal. */
static void *handle_for(msv_object *object) {
    weak_cell *cell = cell_of(object);
    if (!cell) {
        cell = take_cell();
        if (!cell) {
            msv_refuse_memory();
            return NULL;
        }
        cell->target = object;
        msv_table_add(&cells, &cell->node, msv_hash_address(object));
    }
    msv_note_use(object);
    msv_static_objects_known |= !msv_is_from_malloc(object);
    if (!msv_is_immortal(object))
        __atomic_fetch_or(&object->count, MSV_COUNT_WEAK, __ATOMIC_RELAXED);
    msv_announce_release(cell);
    return (void *)cell->handle;
}

bool msv_weak_store(msv_weak *weak, void *object) {
    if (MSV_IS_POINTER(object) && RELAXED(((msv_object *)object)->count) & MSV_COUNT_DYING)
        object = NULL;
    void *handle = object;
    if (MSV_IS_POINTER(object)) {
        msv_enter();
        handle = handle_for(object);
        msv_leave();
        if (!handle)
            return false;
    }
    PUBLISH(weak->handle, handle);
    return true;
}

static inline bool has_handle(const weak_cell *cell, const void *handle) {
    return LOAD_IN_ORDER(cell->handle) == (uintptr_t)handle;
}

static inline msv_object *retain_target(const weak_cell *cell, const void *handle) {
    if (!has_handle(cell, handle) || !msv_try_retain(cell->target))
        return NULL;
    msv_announce_acquire(cell);
    return cell->target;
}

__attribute__((noinline)) static void *load_for_the_first_time(const weak_cell *cell, const void *handle) {
    msv_enter();
    msv_list_this_thread();
    msv_object *target = retain_target(cell, handle);
    msv_leave();
    return target;
}

/* A stale handle does not name its cell, so it cannot hold up the death of a later target. */
static inline void *load_among_threads(const weak_cell *cell, const void *handle) {
    if (!has_handle(cell, handle))
        return NULL;
    msv_thread *thread = msv_this_thread();
    if (UNLIKELY(!thread))
        return load_for_the_first_time(cell, handle);
    STORE_IN_ORDER(thread->weak_cell, cell);
    msv_object *target = retain_target(cell, handle);
    PUBLISH(thread->weak_cell, NULL);
    return target;
}

/* A target that has gone may have been replaced first, and then the reference was never empty. */
void *msv_weak_load(const msv_weak *weak) {
    for (;;) {
        void *handle = ACQUIRE(weak->handle);
        if (!MSV_IS_POINTER(handle))
            return handle;
        const weak_cell *cell = cell_at((uint32_t)(uintptr_t)handle);
        if (__libc_single_threaded)
            return retain_target(cell, handle);
        void *target = load_among_threads(cell, handle);
        if (target || ACQUIRE(weak->handle) == handle)
            return target;
    }
}

/* Weak references. All those to one object share a cell, which outlives it, so the runtime never keeps the address of
 * a reference. Cells change under the runtime lock, and an object is not freed until its cell has been cleared.
 * A load takes no lock. It names the cell that it is about to read, and then checks that the reference still has that cell.
 * Whoever has cleared a cell, or taken its last reference, waits for the few instructions in which a thread may name it. */
#include "objects.h"
#include <sched.h>

typedef struct msv_weak_cell {
    msv_node node; /* in cells, while it has a target */
    msv_object *target;
    size_t references;
} weak_cell;

static msv_table cells;

#define LOAD_IN_ORDER(place) __atomic_load_n(&(place), __ATOMIC_SEQ_CST)
#define STORE_IN_ORDER(place, value) __atomic_store_n(&(place), value, __ATOMIC_SEQ_CST)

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

void msv_clear_weak(msv_object *object) {
    weak_cell *cell = cell_of(object);
    if (cell) {
        msv_table_remove(&cells, &cell->node);
        STORE_IN_ORDER(cell->target, NULL);
        wait_for_loads_from(cell);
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

static weak_cell *join_cell(msv_object *object) {
    weak_cell *cell = cell_of(object);
    if (!cell) {
        cell = msv_zeroed(sizeof *cell);
        if (!cell)
            return NULL;
        cell->target = object;
        msv_table_add(&cells, &cell->node, msv_hash_address(object));
        msv_note_use(object);
        msv_static_objects_known |= MSV_IS_POINTER(object) && !msv_is_from_malloc(object);
        if (MSV_IS_POINTER(object) && !msv_is_immortal(object))
            __atomic_fetch_or(&object->count, MSV_COUNT_WEAK, __ATOMIC_RELAXED);
    }
    cell->references++;
    msv_announce_release(cell);
    return cell;
}

static void leave_cell(weak_cell *cell) {
    if (!cell || --cell->references > 0)
        return;
    if (cell->target)
        msv_table_remove(&cells, &cell->node);
    wait_for_loads_from(cell);
    msv_free(cell);
}

bool msv_weak_store(msv_weak *weak, void *object) {
    if (MSV_IS_POINTER(object) && RELAXED(((msv_object *)object)->count) & MSV_COUNT_DYING)
        object = NULL;
    msv_enter();
    weak_cell *cell = object ? join_cell(object) : NULL;
    bool done = cell || !object || msv_refuse_memory();
    if (done) {
        weak_cell *old = weak->cell;
        STORE_IN_ORDER(weak->cell, cell);
        leave_cell(old);
    }
    msv_leave();
    return done;
}

static inline msv_object *retain_target(const weak_cell *cell) {
    msv_object *target = cell ? LOAD_IN_ORDER(cell->target) : NULL;
    if (!target || (MSV_IS_POINTER(target) && !msv_try_retain(target)))
        return NULL;
    msv_announce_acquire(cell);
    return target;
}

__attribute__((noinline)) static void *load_for_the_first_time(const msv_weak *weak) {
    msv_enter();
    msv_list_this_thread();
    msv_object *target = retain_target(weak->cell);
    msv_leave();
    return target;
}

void *msv_weak_load(const msv_weak *weak) {
    if (__libc_single_threaded)
        return retain_target(weak->cell);
    msv_thread *thread = msv_this_thread();
    if (UNLIKELY(!thread))
        return load_for_the_first_time(weak);
    const weak_cell *cell;
    do {
        cell = RELAXED(weak->cell);
        STORE_IN_ORDER(thread->weak_cell, cell);
    } while (UNLIKELY(LOAD_IN_ORDER(weak->cell) != cell));
    msv_object *target = retain_target(cell);
    PUBLISH(thread->weak_cell, NULL);
    return target;
}

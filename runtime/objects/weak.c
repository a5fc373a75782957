/* Weak references. All those to one object share a cell, which outlives it, so the runtime never keeps the address of
 * a reference. The cells are under the runtime lock, and an object is not freed until its cell has been cleared. */
#include "objects.h"

typedef struct msv_weak_cell {
    msv_node node; /* in cells, while it has a target */
    msv_object *target;
    size_t references;
} weak_cell;

static msv_table cells;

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
        cell->target = NULL;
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
        msv_static_objects_known |= MSV_IS_POINTER(object) && !msv_is_on_heap(object);
        if (MSV_IS_POINTER(object) && !msv_is_immortal(object))
            __atomic_fetch_or(&object->count, MSV_COUNT_WEAK, __ATOMIC_RELAXED);
    }
    cell->references++;
    return cell;
}

static void leave_cell(weak_cell *cell) {
    if (!cell || --cell->references > 0)
        return;
    if (cell->target)
        msv_table_remove(&cells, &cell->node);
    free(cell);
}

bool msv_weak_store(msv_weak *weak, void *object) {
    if (MSV_IS_POINTER(object) && RELAXED(((msv_object *)object)->count) & MSV_COUNT_DYING)
        object = NULL;
    msv_enter();
    weak_cell *cell = object ? join_cell(object) : NULL;
    bool done = cell || !object || msv_refuse_memory();
    if (done) {
        leave_cell(weak->cell);
        weak->cell = cell;
    }
    msv_leave();
    return done;
}

void *msv_weak_load(const msv_weak *weak) {
    msv_enter();
    msv_object *target = weak->cell ? weak->cell->target : NULL;
    if (MSV_IS_POINTER(target) && !msv_try_retain(target))
        target = NULL;
    msv_leave();
    return target;
}

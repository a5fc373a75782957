/* Dropping all the objects in a range of memory. Only those that the runtime has something of need be visited, and it finds them
 * in its own tables. Each is made immortal, so that the references that they hold to each other end with no death. */
#include "changes.h"

typedef struct {
    uintptr_t start, size;
} range;

static bool contains(range arena, const void *address) { return (uintptr_t)address - arena.start < arena.size; }

/* If the object has an own class, that holds its class and its prototype for it. */
static void let_go_of_isa(const msv_object *object, range arena) {
    msv_class *cls = object->isa;
    if (cls->object == object)
        return;
    if (cls->flags & MSV_CLASS_WATCHED)
        msv_count_clone(cls, -1);
    if (!cls->object)
        msv_let_go(cls);
    else if (!contains(arena, cls->object))
        msv_release_unlocked(cls->object);
}

static void drop_listed_objects(range arena) {
    for (msv_node *node = msv_table_next(&msv_listed_objects, NULL), *next; node; node = next) {
        next = msv_table_next(&msv_listed_objects, node);
        msv_listed_object *listed = ITEM_OF(node, msv_listed_object);
        if (!contains(arena, listed->object))
            continue;
        let_go_of_isa(listed->object, arena);
        msv_let_go(listed->lender);
        msv_unlist_object(listed);
    }
}

/* Each lets go of its prototype before any is ended. Ending a class makes no walk that needs next_in_order. */
static void drop_own_classes(range arena) {
    msv_class *newest = NULL;
    EACH_LISTED (cls, msv_affected(MSV_CLASS(msv_object))) {
        if (!contains(arena, cls->object) || cls->object == cls)
            continue;
        ((msv_object *)cls->object)->count = MSV_COUNT_IMMORTAL;
        if (cls->parent->object && !contains(arena, cls->parent->object))
            msv_release_unlocked(cls->parent->object);
        cls->state->next_in_order = newest;
        newest = cls;
    }
    for (msv_class *cls = newest, *next; cls; cls = next) {
        next = cls->state->next_in_order;
        msv_end_own_class(cls);
    }
}

/* An object outside may not have let go of a former prototype yet. */
static void release_former_prototypes(range arena) {
    EACH_NODE (node, msv_reclaimable) {
        msv_method *keeper = &ITEM_OF(node, msv_allocated_method)->method;
        if (keeper->flags & MSV_METHOD_KEEPER && contains(arena, keeper->context))
            msv_forget_method(keeper);
    }
}

void msv_drop_objects(void *memory, size_t size) {
    range arena = {(uintptr_t)memory, size};
    msv_enter();
    drop_listed_objects(arena);
    if (msv_static_objects_known) {
        msv_clear_weak_between(arena.start, arena.start + size);
        drop_own_classes(arena);
        release_former_prototypes(arena);
    }
    msv_leave_and_collect();
}

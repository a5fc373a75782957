/* Methods: the records in each class's table.
 * - A record with a rank is in force. Among those for one selector, the highest rank answers: wrappers, newest first,
 *   then the newest definition.
 * - A definition that was written in source waits beneath newer ones, in case their library is unloaded. One that was
 *   set at run time waits only directly beneath a written one, which a library has brought since.
 * - A record with rank 0 is retired, or is a lookup function's answer. A send may still be running it, or be about to, so it
 *   stays until its class or library goes. bindings.c uses it again where it can.
 * - Definitions and the outermost wrapper are hashed by selector, and retired records by what they would be reused for.
 *   Inner wrappers are reached from their neighbours, so any number of them leaves every chain short. */
#include "classes.h"

size_t msv_final_methods;
msv_link *msv_allocated_in_force, *msv_allocated_retired, *msv_reclaimable, *msv_dead_methods;
static msv_table wrappers; /* so that a token can be checked even after its class has gone */

static msv_wrapping *wrapping_of(const msv_method *wrapper) { return &msv_as_allocated(wrapper)->extras->wrapping; }

/* A wrapper that was taken off while it ran has lost its neighbours, and goes by its old rank. */
msv_method *msv_wrapped_by(const msv_method *wrapper) {
    msv_method *inner =
        wrapper->rank ? wrapping_of(wrapper)->inner : msv_outermost_wrapper(wrapper->owner, wrapper->selector);
    while (inner && inner->rank > wrapping_of(wrapper)->rank)
        inner = wrapping_of(inner)->inner;
    return inner ? inner : msv_definition(wrapper->owner, wrapper->selector);
}

msv_method *msv_find_wrapper(uint64_t rank) {
    EACH_NODE (node, msv_bucket(&wrappers, rank)) {
        msv_method_extras *extras = CONTAINER_OF(node, msv_method_extras, wrapping.by_rank);
        if (extras->wrapping.rank == rank)
            return &CONTAINER_OF(extras, msv_allocated_method, extras)->method;
    }
    return NULL;
}

static void rehash(msv_method *method, size_t hash) {
    msv_table_remove(&method->owner->state->methods, &method->node);
    msv_table_add(&method->owner->state->methods, &method->node, hash);
}

static void push_wrapper(msv_method *wrapper, uint64_t rank) {
    msv_method *inner = msv_outermost_wrapper(wrapper->owner, wrapper->selector);
    *wrapping_of(wrapper) = (msv_wrapping){.rank = rank, .inner = inner};
    msv_table_add(&wrappers, &wrapping_of(wrapper)->by_rank, rank);
    if (inner) {
        wrapping_of(inner)->outer = wrapper;
        rehash(inner, msv_hash_address(inner));
        if (msv_is_gated(inner))
            msv_gating_of(inner)->was_wrapped = true;
    }
}

static void close_gap_left_by(const msv_method *wrapper) {
    msv_method *outer = wrapping_of(wrapper)->outer, *inner = wrapping_of(wrapper)->inner;
    if (inner)
        wrapping_of(inner)->outer = outer;
    if (outer)
        wrapping_of(outer)->inner = inner;
    else if (inner)
        rehash(inner, msv_hash_address(inner->selector));
}

static void count_final(const msv_method *method, int change) {
    if (method->rank && method->flags & MSV_METHOD_FINAL) {
        ((msv_selector *)method->selector)->final_methods += change;
        *msv_final_count(method->owner) += change;
        msv_final_methods += change;
    }
}

static inline void unfile(msv_method *method) {
    count_final(method, -1);
    if (method->rank & MSV_WRAPPER_RANK)
        msv_table_remove(&wrappers, &wrapping_of(method)->by_rank);
    if (!msv_is_in_table(&method->node))
        return;
    msv_table_remove(&method->owner->state->methods, &method->node);
    if (msv_as_allocated(method))
        msv_list_remove(&msv_as_allocated(method)->node);
}

static msv_link **list_for(const msv_method *method) {
    if (method->rank)
        return &msv_allocated_in_force;
    bool is_reclaimable = msv_needs_pin(method) ? !msv_gating_of(method)->is_spent || msv_gating_of(method)->slot
                                                : method->flags & MSV_METHOD_KEEPER;
    return is_reclaimable ? &msv_reclaimable : &msv_allocated_retired;
}

static void note_retirement(const msv_method *method) {
    if (msv_is_gated(method) && msv_gating_of(method)->was_wrapped)
        msv_gating_of(method)->last_ticket = msv_last_serial;
    msv_count_replaced(method);
}

/* Files the record under its new rank. Sends see the difference only after msv_changed; a running observer reads it. */
void msv_rank(msv_method *method, uint64_t rank) {
    if (method->rank & MSV_WRAPPER_RANK)
        close_gap_left_by(method);
    if (method->rank && !rank)
        note_retirement(method);
    unfile(method);
    if (rank & MSV_WRAPPER_RANK)
        push_wrapper(method, rank);
    __atomic_store_n(&method->rank, rank, __ATOMIC_RELAXED);
    count_final(method, 1);
    msv_table_add(&method->owner->state->methods, &method->node,
                  rank ? msv_hash_address(method->selector) : msv_retired_hash(method));
    if (msv_as_allocated(method))
        msv_list_push(list_for(method), &msv_as_allocated(method)->node);
}

/* Retires each definition that was set at run time and has no written one directly above it. */
void msv_retire_buried(const msv_class *cls, const msv_selector *selector) {
    msv_method *above = msv_definition(cls, selector);
    while (above) {
        msv_method *below = msv_method_below(cls, selector, above->rank);
        if (below && msv_as_allocated(above) && msv_as_allocated(below))
            msv_rank(below, 0);
        else
            above = below;
    }
}

/* For a class that is losing all its records, so that their order no longer matters. */
void msv_drop_method(msv_method *method) {
    if (msv_is_gated(method) && !method->rank && !msv_gating_of(method)->is_spent && msv_retired_closures > 0)
        msv_retired_closures--;
    unfile(method);
    method->rank = 0;
    msv_allocated_method *made = msv_as_allocated(method);
    if (!made)
        return;
    msv_stop_sharing(method);
    made->node.next = msv_dead_methods;
    msv_dead_methods = &made->node;
}

/* The caller retires the slots that may hold the record. It is destroyed when the lock is released. */
void msv_forget_method(msv_method *method) {
    if (method->rank & MSV_WRAPPER_RANK)
        close_gap_left_by(method);
    msv_drop_method(method);
}

/* Destructors are user code, and may be a library's. */
void msv_leave_and_destroy(void) {
    msv_link *dead = msv_dead_methods;
    msv_dead_methods = NULL;
    uint64_t *scope __attribute__((cleanup(msv_end_work), unused)) = dead ? msv_hold_up_unmapping() : NULL;
    msv_leave();
    EACH_NODE (node, dead) {
        msv_allocated_method *made = ITEM_OF(node, msv_allocated_method);
        msv_destructor *destroy = msv_destructor_of(&made->method);
        if (destroy)
            destroy(made->method.context);
        msv_free(made);
    }
}

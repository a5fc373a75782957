/* Methods: the records in each class's table.
 * - A record with a rank is in force. Among those for one selector, the highest rank answers: wrappers, newest first,
 *   then the newest definition.
 * - A definition that was written in source waits beneath newer ones, in case their library is unloaded. One that was
 *   set at run time waits only directly beneath a written one, which a library has brought since.
 * - A record with rank 0 is retired, or is a lookup function's answer. A send may still be running it, so it stays
 *   until its class or library goes or msv_reclaim is called. Binding the same function and context again reuses it,
 *   which keeps memory flat, and gives a restored MSV_METHOD its guard back.
 * - Definitions and the outermost wrapper are hashed by selector, and retired records by what they would be reused for.
 *   Inner wrappers are reached from their neighbours, so any number of them leaves every chain short. */
#include "classes.h"

size_t msv_final_methods;
msv_link *msv_allocated_in_force, *msv_allocated_retired, *msv_dead_methods;
static msv_table wrappers; /* so that a token can be checked even after its class has gone */

/* What tells one of a class's records from another. */
typedef struct {
    const msv_selector *selector;
    const msv_method *origin;
    void *context;
    msv_shared_context *shared; /* that it must have a share in, if any */
    uint64_t lender;
    bool wraps;
} binding;

static binding binding_of(const msv_method *method) {
    return (binding){.selector = method->selector,
                     .origin = msv_origin(method),
                     .context = method->context,
                     .lender = msv_lender_of(method),
                     .wraps = method->flags & MSV_METHOD_WRAPPER};
}

static inline bool is_bound_as(const msv_method *method, const binding *wanted) {
    if (method->selector != wanted->selector || msv_origin(method) != wanted->origin ||
        method->context != wanted->context)
        return false;
    if (wanted->shared && msv_shared_context_of(method) != wanted->shared)
        return false;
    return msv_lender_of(method) == wanted->lender && !!(method->flags & MSV_METHOD_WRAPPER) == wanted->wraps;
}

static size_t reuse_hash(const binding *key) {
    return msv_hash_word((uintptr_t)key->selector + 3 * (uintptr_t)key->origin + 5 * (uintptr_t)key->context +
                         key->lender);
}

static inline msv_method *find_retired(const msv_class *cls, const binding *wanted) {
    EACH_NODE (node, msv_bucket(&cls->state->methods, reuse_hash(wanted)))
        if (!ITEM_OF(node, msv_method)->rank && is_bound_as(ITEM_OF(node, msv_method), wanted))
            return ITEM_OF(node, msv_method);
    return NULL;
}

/* A counted context may be set any number of times. Only one such record is filed for reuse, so chains stay short. */
static inline size_t retired_hash(const msv_method *method) {
    binding key = binding_of(method);
    bool has_twin = msv_destructor_of(method) && find_retired(method->owner, &key);
    return has_twin ? msv_hash_address(method) : reuse_hash(&key);
}

static msv_wrapping *wrapping_of(const msv_method *wrapper) { return &msv_as_allocated(wrapper)->extras->wrapping; }

static msv_method *outermost_wrapper(const msv_class *cls, const msv_selector *selector) {
    msv_method *method = msv_outermost_method(cls, selector);
    return method && method->flags & MSV_METHOD_WRAPPER ? method : NULL;
}

/* A wrapper that was taken off while it ran has lost its neighbours, and goes by its old rank. */
msv_method *msv_wrapped_by(const msv_method *wrapper) {
    msv_method *inner =
        wrapper->rank ? wrapping_of(wrapper)->inner : outermost_wrapper(wrapper->owner, wrapper->selector);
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
    msv_method *inner = outermost_wrapper(wrapper->owner, wrapper->selector);
    *wrapping_of(wrapper) = (msv_wrapping){.rank = rank, .inner = inner};
    msv_table_add(&wrappers, &wrapping_of(wrapper)->by_rank, rank);
    if (inner) {
        wrapping_of(inner)->outer = wrapper;
        rehash(inner, msv_hash_address(inner));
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

/* Files the record under its new rank. Sends see the difference only after msv_changed; a running observer reads it. */
void msv_rank(msv_method *method, uint64_t rank) {
    if (method->rank & MSV_WRAPPER_RANK)
        close_gap_left_by(method);
    unfile(method);
    if (rank & MSV_WRAPPER_RANK)
        push_wrapper(method, rank);
    __atomic_store_n(&method->rank, rank, __ATOMIC_RELAXED);
    count_final(method, 1);
    msv_table_add(&method->owner->state->methods, &method->node,
                  rank ? msv_hash_address(method->selector) : retired_hash(method));
    if (msv_as_allocated(method))
        msv_list_push(rank ? &msv_allocated_in_force : &msv_allocated_retired, &msv_as_allocated(method)->node);
}

static bool fits(msv_class *cls, const msv_selector *selector, const msv_implementation *implementation) {
    if (!selector || !implementation->function || !implementation->signature)
        return msv_refuse("a method of %s needs a selector and a function", cls->name);
    if (selector != implementation->signature && !msv_same_types(selector, implementation->signature))
        return msv_refuse("a function for (%s) cannot be the method %s (%s) of %s", implementation->signature->spelling,
                          selector->name, selector->spelling, cls->name);
    const msv_method *function = implementation->function;
    const msv_class *self =
        function->flags & MSV_METHOD_CLASS_SIDE ? MSV_CLASS(msv_class) : msv_record_of(function)->self_class;
    if (self != MSV_CLASS(msv_object) && !msv_inherits(cls, self))
        return msv_refuse("a function whose Self is %s cannot be the method %s of %s %s", self->name, selector->name,
                          msv_describe(cls), cls->name);
    return LIKELY(msv_record_of(function)->self_size == self->instance_size) ||
           msv_size_agrees(self, msv_record_of(function)->self_size, "the function");
}

static msv_method *find_reusable(const msv_class *cls, const binding *wanted) {
    msv_method *retired = find_retired(cls, wanted);
    if (retired || wanted->wraps)
        return retired;
    EACH_NODE (node, msv_bucket(&cls->state->methods, msv_hash_address(wanted->selector)))
        if (is_bound_as(ITEM_OF(node, msv_method), wanted))
            return ITEM_OF(node, msv_method);
    return NULL;
}

static msv_method *allocate(msv_class *cls, const binding *key, msv_destructor *destroy, uint32_t flags) {
    bool has_extras = destroy || key->shared || key->wraps || key->lender;
    msv_allocated_method *made = malloc(sizeof *made + (has_extras ? sizeof *made->extras : 0));
    if (!made) {
        msv_refuse_memory();
        return NULL;
    }
    *made = (msv_allocated_method){.origin = key->origin, .has_extras = has_extras};
    made->method = (msv_method){.flags = flags | MSV_METHOD_ALLOCATED,
                                .code = key->origin->code,
                                .content = msv_content_of_copy(key->origin, key->selector),
                                .selector = key->selector,
                                .owner = cls,
                                .context = key->context};
    if (has_extras) {
        made->extras->destroy = key->shared ? key->shared->destroy : destroy;
        made->extras->shared = key->shared;
        made->extras->lender = key->lender;
    }
    if (key->lender)
        made->method.flags |= MSV_METHOD_BORROWED;
    if (key->shared)
        key->shared->sharers++;
    msv_rank(&made->method, 0);
    return &made->method;
}

/* Gives a record that would be this method of cls: a retired one, or a definition that it has already. */
msv_method *msv_bind(msv_class *cls, const msv_selector *selector, const msv_implementation *implementation,
                     uint32_t flags) {
    if (!fits(cls, selector, implementation))
        return NULL;
    binding key = {selector, implementation->function, implementation->context, .wraps = flags & MSV_METHOD_WRAPPER};
    if (implementation->saved.context && !implementation->destroy) {
        msv_shared_context *shared = msv_find_shared_context(implementation->saved.context);
        if (!shared) {
            msv_refuse("a saved method cannot be the method %s of %s: its context has been destroyed", selector->name,
                       cls->name);
            return NULL;
        }
        key.shared = shared->context == key.context ? shared : NULL;
    }
    if (implementation->saved.owner != cls->state->serial && !key.wraps && !msv_is_chained(selector))
        key.lender = implementation->saved.owner;

    msv_method *method = implementation->destroy ? NULL : find_reusable(cls, &key);
    if (!method)
        method = allocate(cls, &key, implementation->destroy, flags);
    if (method)
        msv_announce_release(&method->code);
    return method;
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

static binding keeper_binding(void *context) {
    static const msv_method_record keeper = {.self_class = MSV_CLASS(msv_object)};
    return (binding){.selector = msv_reserved.cloned, .origin = &keeper.method, .context = context};
}

bool msv_has_keeper(const msv_class *cls, void *context) {
    binding key = keeper_binding(context);
    return find_retired(cls, &key) != NULL;
}

bool msv_add_keeper(msv_class *cls, void *context, msv_destructor *destroy) {
    binding key = keeper_binding(context);
    return allocate(cls, &key, destroy, MSV_METHOD_KEEPER) != NULL;
}

/* For a class that is losing all its records, so that their order no longer matters. */
void msv_drop_method(msv_method *method) {
    unfile(method);
    method->rank = 0;
    msv_allocated_method *made = msv_as_allocated(method);
    if (!made)
        return;
    msv_shared_context *shared = msv_shared_context_of(method);
    if (shared && !msv_stop_sharing(shared))
        made->extras->destroy = NULL;
    made->node.next = msv_dead_methods;
    msv_dead_methods = &made->node;
}

/* The caller retires the slots that may hold the record. It is destroyed when the lock is released. */
void msv_forget_method(msv_method *method) {
    if (method->rank & MSV_WRAPPER_RANK)
        close_gap_left_by(method);
    msv_drop_method(method);
}

void msv_destroy_methods(msv_link *dead) {
    EACH_NODE (node, dead) {
        msv_allocated_method *made = ITEM_OF(node, msv_allocated_method);
        msv_destructor *destroy = msv_destructor_of(&made->method);
        if (destroy)
            destroy(made->method.context);
        free(made);
    }
}

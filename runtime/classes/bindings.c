/* Binding a function and a context to a class: choosing the record, and whether it has a gate.
 * - A record with no gate costs a send nothing, and keeps its context until its class or library goes. Binding the same function
 *   and context again reuses it, which also gives a restored MSV_METHOD its guard back.
 * - A closure gets a gate if it has a destructor, or if its class has kept many that had none. So what a class keeps is bounded
 *   by what it has had in force at once. gates.c says where a spent record may be used again. */
#include "classes.h"

enum { FEW_KEPT = 32, BOUND_FLAGS = MSV_METHOD_WRAPPER | MSV_METHOD_ANSWER };

/* What tells one of a class's records from another. */
typedef struct {
    const msv_selector *selector;
    const msv_method *origin;
    void *context;
    msv_shared_context *shared; /* that it must have a share in, if any */
    uint64_t lender;
    uint32_t flags;
    const msv_slot *slot; /* of a gated answer */
} binding;

static bool is_spare(const msv_method *method) { return msv_is_gated(method) && msv_gating_of(method)->is_spent; }

static binding binding_of(const msv_method *method) {
    return (binding){.selector = method->selector,
                     .origin = msv_origin(method),
                     .context = method->context,
                     .lender = msv_lender_of(method),
                     .flags = method->flags & BOUND_FLAGS,
                     .slot = msv_is_gated(method) ? msv_gating_of(method)->slot : NULL};
}

static inline bool is_bound_as(const msv_method *method, const binding *wanted) {
    if (method->selector != wanted->selector || msv_origin(method) != wanted->origin ||
        method->context != wanted->context)
        return false;
    if (wanted->shared && msv_shared_context_of(method) != wanted->shared)
        return false;
    return msv_lender_of(method) == wanted->lender && (method->flags & BOUND_FLAGS) == (wanted->flags & BOUND_FLAGS);
}

static size_t reuse_hash(const binding *key) {
    return msv_hash_word((uintptr_t)key->selector + 3 * (uintptr_t)key->origin + 5 * (uintptr_t)key->context +
                         key->lender);
}

static size_t spare_hash(const binding *key) { return reuse_hash(key) + msv_hash_word((uintptr_t)key->slot + 1); }

static inline msv_method *find_retired(const msv_class *cls, const binding *wanted) {
    EACH_NODE (node, msv_bucket(&cls->state->methods, reuse_hash(wanted))) {
        msv_method *method = ITEM_OF(node, msv_method);
        if (!method->rank && !msv_is_gated(method) && is_bound_as(method, wanted))
            return method;
    }
    return NULL;
}

/* With no gate, a counted context may be kept any number of times. Only one such record is filed for reuse. */
size_t msv_retired_hash(const msv_method *method) {
    binding key = binding_of(method);
    if (msv_is_gated(method))
        return is_spare(method) ? spare_hash(&key) : msv_hash_address(method);
    bool has_twin = msv_destructor_of(method) && find_retired(method->owner, &key);
    return has_twin ? msv_hash_address(method) : reuse_hash(&key);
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
    if (self != MSV_CLASS(msv_object) && !msv_inherits(cls, self) && !msv_inherits(cls, msv_newest_version(self)))
        return msv_refuse("a function whose Self is %s cannot be the method %s of %s %s", self->name, selector->name,
                          msv_describe(cls), cls->name);
    return LIKELY(msv_record_of(function)->self_size == self->instance_size) ||
           msv_size_agrees(self, msv_record_of(function)->self_size, "the function");
}

static bool make_binding(binding *key, msv_class *cls, const msv_selector *selector,
                         const msv_implementation *implementation, uint32_t flags) {
    if (!fits(cls, selector, implementation))
        return false;
    *key = (binding){selector, implementation->function, implementation->context, .flags = flags};
    if (implementation->saved.context && !implementation->destroy) {
        msv_shared_context *shared = msv_find_shared_context(implementation->saved.context);
        if (!shared)
            return msv_refuse("a saved method cannot be the method %s of %s: its context has been destroyed",
                              selector->name, cls->name);
        key->shared = shared->context == key->context ? shared : NULL;
    }
    if (implementation->saved.owner != cls->state->serial && !(flags & MSV_METHOD_WRAPPER) && !msv_is_chained(selector))
        key->lender = implementation->saved.owner;
    if (msv_watched_images) {
        msv_note_use(implementation->function);
        msv_note_use(implementation->context);
        msv_note_use((const void *)implementation->destroy);
        msv_note_use((const void *)implementation->gate);
    }
    return true;
}

/* ---- Making records ---- */

static size_t size_for(uint32_t flags) {
    return sizeof(msv_allocated_method) + (flags & MSV_METHOD_EXTRAS ? sizeof(msv_method_extras) : 0) +
           (flags & MSV_METHOD_GATED ? sizeof(msv_gating) : 0);
}

msv_code (*msv_noting_stub)(const msv_selector *selector);

/* A wrapper initialises nothing itself, and a method that was written in source notes its own success. */
static bool must_be_noted(const binding *key) {
    return msv_takes_construction(key->selector) && msv_noting_stub && !(key->flags & MSV_METHOD_WRAPPER) &&
           MSV_TAG_KIND(key->origin->tag) == MSV_RECORD_FUNCTION;
}

/* This part of a record never changes, so a late sender may read it. `gate` may be NULL. */
static msv_method *allocate(msv_class *cls, const binding *key, msv_code gate, uint32_t flags) {
    msv_code body = key->origin->code;
    if (UNLIKELY(must_be_noted(key))) {
        flags |= MSV_METHOD_NOTED;
        body = msv_noting_stub(key->selector);
        if (!body)
            return NULL;
    }
    flags |= key->flags | MSV_METHOD_ALLOCATED | (key->lender ? MSV_METHOD_BORROWED : 0);
    if (flags & (MSV_METHOD_WRAPPER | MSV_METHOD_BORROWED | MSV_METHOD_GATED))
        flags |= MSV_METHOD_EXTRAS;
    msv_allocated_method *made = msv_malloc(size_for(flags));
    if (!made) {
        msv_refuse_memory();
        return NULL;
    }
    made->origin = key->origin;
    made->method =
        (msv_method){.flags = flags,
                     .code = gate ? gate : body,
                     .content = flags & MSV_METHOD_NOTED ? 0 : msv_content_of_copy(key->origin, key->selector),
                     .selector = key->selector,
                     .owner = cls};
    if (flags & MSV_METHOD_EXTRAS) {
        memset(made->extras, 0, size_for(flags) - sizeof *made);
        made->extras->gate.body = body;
        made->extras->lender = key->lender;
    }
    return &made->method;
}

static msv_method *give_context(msv_method *method, const binding *key, msv_destructor *destroy) {
    method->context = key->context;
    msv_method_extras *extras = msv_extras_of(method);
    if (extras) {
        extras->destroy = key->shared ? key->shared->destroy : destroy;
        extras->shared = key->shared;
    }
    if (key->shared)
        key->shared->sharers++;
    msv_rank(method, 0);
    return method;
}

static msv_method *make_with_no_gate(msv_class *cls, const binding *key, msv_destructor *destroy) {
    msv_method *method = allocate(cls, key, NULL, destroy || key->shared ? MSV_METHOD_EXTRAS : 0);
    return method ? give_context(method, key, destroy) : NULL;
}

static msv_method *find_spare(const msv_class *cls, binding wanted, msv_code gate, const msv_slot *slot) {
    wanted.context = NULL;
    wanted.shared = NULL;
    wanted.slot = slot;
    EACH_NODE (node, msv_bucket(&cls->state->methods, spare_hash(&wanted))) {
        msv_method *method = ITEM_OF(node, msv_method);
        if (is_spare(method) && method->code == gate && msv_gating_of(method)->slot == slot &&
            is_bound_as(method, &wanted))
            return method;
    }
    return NULL;
}

static msv_method *make_gated(msv_class *cls, const binding *key, const msv_implementation *implementation) {
    msv_method *method = key->slot ? find_spare(cls, *key, implementation->gate, key->slot) : NULL;
    if (!method)
        method = find_spare(cls, *key, implementation->gate, NULL);
    if (!method)
        method = allocate(cls, key, implementation->gate, MSV_METHOD_GATED);
    if (!method)
        return NULL;
    uint64_t ticket = msv_next_serial();
    __atomic_store_n(&msv_extras_of(method)->gate.ticket, ticket, __ATOMIC_RELAXED);
    msv_gating *gating = msv_gating_of(method);
    gating->last_ticket = ticket;
    gating->gate = implementation->gate;
    gating->is_spent = gating->was_wrapped = false;
    return give_context(method, key, implementation->destroy);
}

/* ---- Choosing ---- */

void msv_count_replaced(const msv_method *method) {
    if (msv_is_gated(method))
        msv_retired_closures++;
    else if (method->context && method->owner->replaced_closures < UINT16_MAX)
        method->owner->replaced_closures++;
}

/* A class with many methods may replace each of them once. */
static bool has_kept_many(const msv_class *cls) {
    size_t kept = cls->replaced_closures;
    return kept == UINT16_MAX || kept >= FEW_KEPT + cls->state->methods.count / 2;
}

static msv_method *find_reusable(const msv_class *cls, const binding *wanted) {
    msv_method *retired = find_retired(cls, wanted);
    if (retired || wanted->flags & MSV_METHOD_WRAPPER)
        return retired;
    EACH_NODE (node, msv_bucket(&cls->state->methods, msv_hash_address(wanted->selector)))
        if (ITEM_OF(node, msv_method)->rank && is_bound_as(ITEM_OF(node, msv_method), wanted))
            return ITEM_OF(node, msv_method);
    return NULL;
}

static bool wraps_a_gated_wrapper(const msv_class *cls, const binding *key) {
    const msv_method *inner = key->flags & MSV_METHOD_WRAPPER ? msv_outermost_wrapper(cls, key->selector) : NULL;
    return inner && msv_is_gated(inner);
}

static bool wants_gate(const binding *key, const msv_implementation *implementation, bool is_one_of_many) {
    return implementation->gate && (implementation->destroy || key->shared || (key->context && is_one_of_many));
}

static msv_method *announced(msv_method *method) {
    if (method)
        msv_announce_release(&method->code);
    return method;
}

/* Gives a record that would be this method of cls: a retired one, or a definition that it has already. */
msv_method *msv_bind(msv_class *cls, const msv_selector *selector, const msv_implementation *implementation,
                     uint32_t flags) {
    binding key;
    if (!make_binding(&key, cls, selector, implementation, flags))
        return NULL;
    if (implementation->gate && wraps_a_gated_wrapper(cls, &key))
        return make_gated(cls, &key, implementation);
    msv_method *method = implementation->destroy ? NULL : find_reusable(cls, &key);
    if (method)
        return method;
    return wants_gate(&key, implementation, has_kept_many(cls)) ? make_gated(cls, &key, implementation)
                                                                : make_with_no_gate(cls, &key, implementation->destroy);
}

/* An answer is retired from the start. */
msv_method *msv_bind_answer(msv_class *cls, const msv_selector *selector, const msv_implementation *implementation,
                            msv_occasion occasion) {
    binding key;
    if (!make_binding(&key, cls, selector, implementation, 0))
        return NULL;
    msv_method *method = implementation->destroy ? NULL : find_retired(cls, &key);
    if (method)
        return announced(method);
    if (wants_gate(&key, implementation, has_kept_many(cls) && !occasion.is_lasting)) {
        key.flags = MSV_METHOD_ANSWER;
        key.slot = occasion.slot;
        method = make_gated(cls, &key, implementation);
    } else {
        method = make_with_no_gate(cls, &key, implementation->destroy);
    }
    if (method && !occasion.is_lasting)
        msv_count_replaced(method);
    return announced(method);
}

/* ---- Spending ---- */

static void make_spare(msv_method *method) {
    method->context = NULL;
    msv_extras_of(method)->destroy = NULL;
    msv_gating_of(method)->is_spent = true;
    msv_gating_of(method)->version = 0;
    msv_rank(method, 0);
}

void msv_unbind(msv_method *method) {
    if (msv_is_gated(method) && !msv_gate_of(method)->open) {
        msv_stop_sharing(method);
        make_spare(method);
    }
}

static binding keeper_binding(void *context) {
    static const msv_method_record keeper = {.self_class = MSV_CLASS(msv_object)};
    return (binding){msv_reserved.cloned, &keeper.method, context, .flags = MSV_METHOD_KEEPER};
}

/* A keeper takes the context to be destroyed, since the record may be in use again by then. */
bool msv_spend(msv_method *method) {
    if (msv_destructor_of(method)) {
        binding key = keeper_binding(method->context);
        msv_method *keeper = allocate(method->owner, &key, NULL, MSV_METHOD_EXTRAS);
        if (!keeper)
            return false;
        msv_stop_sharing(method);
        keeper->context = method->context;
        msv_extras_of(keeper)->destroy = msv_destructor_of(method);
        msv_drop_method(keeper);
    }
    make_spare(method);
    return true;
}

void msv_forget_question(msv_method *spent) {
    msv_gating_of(spent)->slot = NULL;
    msv_rank(spent, 0);
}

bool msv_has_keeper(const msv_class *cls, void *context) {
    binding key = keeper_binding(context);
    return find_retired(cls, &key) != NULL;
}

msv_method *msv_add_keeper(msv_class *cls, void *context, msv_destructor *destroy) {
    binding key = keeper_binding(context);
    return make_with_no_gate(cls, &key, destroy);
}

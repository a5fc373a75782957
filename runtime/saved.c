/* Saved methods: what msv_get_method gives, and what it must remember to be set again safely.
 * A saved method may outlive its class and its record, so it names them by serial numbers. A context with a destructor
 * becomes shared when it is first saved, and is destroyed with the last record that has it. */
#include "runtime.h"

static msv_table shared_contexts;

msv_shared_context *msv_find_shared_context(uint64_t serial) {
    EACH_NODE (node, msv_bucket(&shared_contexts, serial))
        if (node->hash == serial)
            return ITEM_OF(node, msv_shared_context);
    return NULL;
}

bool msv_stop_sharing(msv_shared_context *shared) {
    if (--shared->sharers > 0)
        return false;
    msv_table_remove(&shared_contexts, &shared->node);
    free(shared);
    return true;
}

static bool share_context(msv_allocated_method *made) {
    if (!made || !made->destroy || made->shared)
        return true;
    made->shared = malloc(sizeof *made->shared);
    if (!made->shared)
        return msv_refuse_memory();
    *made->shared = (msv_shared_context){.sharers = 1, .context = made->method.context, .destroy = made->destroy};
    msv_table_add(&shared_contexts, &made->shared->node, msv_next_serial());
    return true;
}

static uint64_t source_of(const msv_method *method) {
    return msv_lender_of(method) ? msv_lender_of(method) : method->owner->state->serial;
}

msv_implementation msv_get_method(msv_class *cls, const msv_selector *selector) {
    msv_implementation found = {.signature = selector};
    msv_enter();
    const msv_method *method = msv_usable(cls) ? msv_first_definition((msv_order){cls, false}, selector) : NULL;
    msv_allocated_method *made = method ? msv_as_allocated(method) : NULL;
    if (method && share_context(made)) {
        found.function = msv_origin(method);
        found.context = method->context;
        found.saved.owner = source_of(method);
        found.saved.heir = method->owner == cls ? 0 : cls->state->serial;
        found.saved.context = made && made->shared ? made->shared->node.hash : 0;
    }
    msv_leave();
    return found;
}

/* Whether the method is being set back, and cls would inherit it but for its own. A second copy of an inherited dealloc
 * would run twice, so that counts as set back wherever it was saved. */
bool msv_would_inherit(msv_class *cls, const msv_selector *selector, const msv_implementation *saved) {
    bool is_set_back = saved->saved.heir == cls->state->serial || (saved->saved.owner && msv_is_chained(selector));
    if (!is_set_back || saved->destroy)
        return false;
    msv_order order = {cls, false};
    msv_order_next(&order);
    const msv_method *inherited = msv_first_definition(order, selector);
    return inherited && msv_origin(inherited) == saved->function && inherited->context == saved->context &&
           source_of(inherited) == saved->saved.owner;
}

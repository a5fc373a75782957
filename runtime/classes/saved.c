/* Saved methods: what msv_get_method gives, and what it must remember to be set again safely.
 * A saved method may outlive its class and its record, so it names them by serial numbers. A context with a destructor
 * becomes shared when it is first saved, and is destroyed with the last record that has it. */
#include "classes.h"

static msv_table shared_contexts;

msv_shared_context *msv_find_shared_context(uint64_t serial) {
    EACH_NODE (node, msv_bucket(&shared_contexts, serial))
        if (ITEM_OF(node, msv_shared_context)->serial == serial)
            return ITEM_OF(node, msv_shared_context);
    return NULL;
}

void msv_stop_sharing(msv_method *method) {
    msv_shared_context *shared = msv_shared_context_of(method);
    if (!shared)
        return;
    msv_extras_of(method)->shared = NULL;
    if (--shared->sharers > 0) {
        msv_extras_of(method)->destroy = NULL;
        return;
    }
    msv_table_remove(&shared_contexts, &shared->node);
    msv_free(shared);
}

static bool share_context(const msv_method *method) {
    msv_destructor *destroy = msv_destructor_of(method);
    if (!destroy || msv_shared_context_of(method))
        return true;
    msv_shared_context *shared = msv_malloc(sizeof *shared);
    if (!shared)
        return msv_refuse_memory();
    *shared =
        (msv_shared_context){.serial = msv_next_serial(), .sharers = 1, .context = method->context, .destroy = destroy};
    msv_table_add(&shared_contexts, &shared->node, shared->serial);
    msv_extras_of(method)->shared = shared;
    return true;
}

static uint64_t source_of(const msv_method *method) {
    return msv_lender_of(method) ? msv_lender_of(method) : method->owner->state->serial;
}

msv_implementation msv_get_method(msv_class *cls, const msv_selector *selector) {
    msv_implementation found = {.signature = selector};
    msv_enter();
    const msv_method *method = msv_usable(cls) ? msv_first_definition(msv_order_of(cls), selector) : NULL;
    if (method && share_context(method)) {
        const msv_shared_context *shared = msv_shared_context_of(method);
        found.function = msv_origin(method);
        found.context = method->context;
        found.gate = msv_is_gated(method) ? msv_gating_of(method)->gate : NULL;
        found.saved.owner = source_of(method);
        found.saved.heir = method->owner == cls ? 0 : cls->state->serial;
        found.saved.context = shared ? shared->serial : 0;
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
    msv_order order = msv_order_of(cls);
    msv_order_next(&order);
    const msv_method *inherited = msv_first_definition(order, selector);
    return inherited && msv_origin(inherited) == saved->function && inherited->context == saved->context &&
           source_of(inherited) == saved->saved.owner;
}

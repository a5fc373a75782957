/* The calls that change a class's methods. Each makes its whole change under the lock, so no send sees half of one. */
#include "changes.h"

msv_implementation msv_implement(const msv_method *function, msv_declaration *like, void *context,
                                 void (*destroy)(void *)) {
    return (msv_implementation){function, msv_declared_selector(like), context, destroy, {0}};
}

/* Puts a record in force, above the rest. */
bool msv_install(msv_method *method) {
    uint64_t old_rank = method->rank;
    msv_rank(method, msv_next_serial() | (method->flags & MSV_METHOD_WRAPPER ? MSV_WRAPPER_RANK : 0));
    if (!msv_finals_hold(method->owner, method->selector)) {
        msv_rank(method, old_rank);
        return false;
    }
    msv_announce_release(&method->code);
    msv_changed(method->owner, method->selector);
    return true;
}

/* If this is refused, the context stays with the caller. */
static bool install(msv_method *method, const msv_implementation *implementation) {
    if (msv_install(method))
        return true;
    if (implementation->destroy)
        msv_extras_of(method)->destroy = NULL;
    return false;
}

static bool remove_method(msv_class *cls, const msv_selector *selector) {
    msv_method *method = msv_definition(cls, selector);
    if (!method)
        return false;
    if (method->flags & MSV_METHOD_FINAL)
        return msv_refuse("the method %s of %s is final, and cannot be removed", selector->name, cls->name);
    for (; method; method = msv_definition(cls, selector))
        msv_rank(method, 0);
    msv_changed(cls, selector);
    return true;
}

static bool set_method(msv_class *cls, const msv_selector *selector, const msv_implementation *implementation) {
    msv_method *replaced = msv_definition(cls, selector);
    if (implementation->saved.owner && msv_would_inherit(cls, selector, implementation))
        return !replaced || remove_method(cls, selector);
    msv_method *method = msv_bind(cls, selector, implementation, 0);
    if (!method || method == replaced)
        return method != NULL;
    if (!install(method, implementation))
        return false;
    if (replaced && msv_as_allocated(replaced))
        msv_rank(replaced, 0);
    if (!msv_as_allocated(method))
        msv_retire_buried(cls, selector); /* a written method has come up from between others */
    return true;
}

bool msv_set_method(msv_class *cls, const msv_selector *selector, msv_implementation implementation) {
    msv_enter();
    bool done = msv_usable(cls) && set_method(cls, selector, &implementation);
    msv_leave();
    return done;
}

bool msv_remove_method(msv_class *cls, const msv_selector *selector) {
    msv_enter();
    bool done = msv_usable(cls) && remove_method(cls, selector);
    msv_leave();
    return done;
}

msv_token msv_wrap(msv_class *cls, const msv_selector *selector, msv_implementation wrapper) {
    msv_token token = {NULL, 0};
    msv_enter();
    msv_method *method = msv_usable(cls) ? msv_bind(cls, selector, &wrapper, MSV_METHOD_WRAPPER) : NULL;
    if (method && install(method, &wrapper))
        token = (msv_token){cls, method->rank};
    msv_leave();
    return token;
}

bool msv_unwrap(msv_token token) {
    msv_enter();
    msv_method *wrapper = msv_find_wrapper(token.rank);
    if (wrapper) {
        msv_rank(wrapper, 0);
        msv_changed(wrapper->owner, wrapper->selector);
    } else {
        msv_refuse("msv_unwrap was given a token whose wrapper is not in place");
    }
    msv_leave();
    return wrapper != NULL;
}

void msv_invalidate(msv_class *cls, const msv_selector *selector) {
    msv_enter();
    if (msv_usable(cls))
        msv_changed(cls, selector);
    msv_leave();
}

/* Even a retired record may be in a slot: as a lookup function's answer, or in the key of its super sends. */
void msv_discard_method(msv_allocated_method *made) {
    msv_method *method = &made->method;
    if (method->rank || made->cached_unranked)
        msv_changed(method->owner, made->cached_for_others ? NULL : method->selector);
    msv_forget_method(method);
}

/* The runtime calls the methods of its own selectors from releases, clones and questions, none of which is a send. */
static bool may_be_in_use(const msv_method *retired) {
    return !__libc_single_threaded && retired->selector->reserved && !(retired->flags & MSV_METHOD_KEEPER);
}

void msv_reclaim(void) {
    msv_enter();
    EACH_NODE (node, msv_allocated_retired)
        if (!may_be_in_use(&ITEM_OF(node, msv_allocated_method)->method))
            msv_discard_method(ITEM_OF(node, msv_allocated_method));
    msv_leave_and_collect();
}

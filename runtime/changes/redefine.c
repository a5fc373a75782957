/* The calls that change a class's methods. Each makes its whole change under the lock, so no send sees half of one. */
#include "changes.h"

msv_implementation msv_implement(const msv_method *function, msv_declaration *like, void *context,
                                 void (*destroy)(void *)) {
    return (msv_implementation){function, msv_declared_selector(like), context, destroy, {0}, NULL};
}

static msv_class *hooked_class(const msv_class *metaclass) {
    return metaclass->object ? metaclass->object : MSV_CLASS(msv_object);
}

static void note_removal(msv_class *cls, const msv_selector *selector) {
    if (msv_is_class_hook(selector))
        msv_prepare_again(hooked_class(cls));
    msv_changed(cls, selector);
}

/* Instances keep pointers to their deallocators, so a library that has had one stays mapped. */
static void note_class_hook(const msv_method *method) {
    msv_has_class_hooks = true;
    msv_class *cls = hooked_class(method->owner);
    msv_prepare_again(cls);
    if (method->selector == msv_reserved.initialise) {
        msv_changed(cls, NULL);
        msv_changed(method->owner, NULL);
    }
    msv_image *image = method->selector == msv_reserved.deallocate ? msv_note_use(msv_origin(method)) : NULL;
    if (image)
        image->pinned = true;
}

/* Puts a record in force, above the rest. */
bool msv_install(msv_method *method) {
    bool is_class_hook = msv_is_class_hook(method->selector);
    if (is_class_hook && !(method->owner->flags & MSV_CLASS_META))
        return msv_refuse("%s must be a class method of %s", method->selector->name, method->owner->name);
    uint64_t old_rank = method->rank;
    msv_rank(method, msv_next_serial() | (method->flags & MSV_METHOD_WRAPPER ? MSV_WRAPPER_RANK : 0));
    if (!msv_finals_hold(method->owner, method->selector)) {
        msv_rank(method, old_rank);
        return false;
    }
    msv_open_gate(method);
    if (is_class_hook)
        note_class_hook(method);
    msv_changed(method->owner, method->selector);
    return true;
}

/* If this is refused, the context stays with the caller. */
static bool install(msv_method *method, const msv_implementation *implementation) {
    if (msv_install(method))
        return true;
    if (implementation->destroy)
        msv_extras_of(method)->destroy = NULL;
    msv_unbind(method);
    return false;
}

static void enter_to_set(const msv_selector *selector, msv_implementation *implementation) {
    if (msv_is_class_hook(selector) && selector != msv_reserved.allocate)
        implementation->gate = NULL;
    if (implementation->context || implementation->destroy)
        msv_prepare_fence();
    msv_enter();
}

static void leave_after_change(void) {
    msv_reclaim_if_due();
    msv_leave_and_collect();
}

static bool remove_method(msv_class *cls, const msv_selector *selector) {
    msv_method *method = msv_definition(cls, selector);
    if (!method)
        return false;
    if (method->flags & MSV_METHOD_FINAL)
        return msv_refuse("the method %s of %s is final, and cannot be removed", selector->name, cls->name);
    for (; method; method = msv_definition(cls, selector))
        msv_rank(method, 0);
    note_removal(cls, selector);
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
    enter_to_set(selector, &implementation);
    bool done = msv_usable(cls) && set_method(cls, selector, &implementation);
    leave_after_change();
    return done;
}

bool msv_remove_method(msv_class *cls, const msv_selector *selector) {
    msv_enter();
    bool done = msv_usable(cls) && remove_method(cls, selector);
    leave_after_change();
    return done;
}

msv_token msv_wrap(msv_class *cls, const msv_selector *selector, msv_implementation wrapper) {
    msv_token token = {NULL, 0};
    enter_to_set(selector, &wrapper);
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
        note_removal(wrapper->owner, wrapper->selector);
    } else {
        msv_refuse("msv_unwrap was given a token whose wrapper is not in place");
    }
    leave_after_change();
    return wrapper != NULL;
}

void msv_invalidate(msv_class *cls, const msv_selector *selector) {
    msv_enter();
    if (msv_usable(cls))
        msv_changed(cls, selector);
    msv_leave();
}

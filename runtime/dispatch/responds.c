/* Whether a receiver responds to a selector. */
#include "dispatch.h"

MSV_CALLS_METHODS static bool accepts(void *receiver, const msv_selector *selector) {
    typedef bool accepting(void *self, const msv_method *method, const msv_selector *selector);
    const msv_method *method = msv_reach_and_pin(receiver, msv_reserved.accepts, NULL).method;
    if (!method)
        return false;
    msv_announce_acquire(&method->code);
    return ((accepting *)RELAXED(method->code))(receiver, method, selector);
}

bool msv_responds(const void *receiver, const msv_selector *selector) {
    if (!selector)
        return false;
    msv_key held = ACQUIRE(msv_entry_for(msv_dispatch_class(receiver), selector->key)->key);
    if (held == selector->key || held == selector->key + MSV_KEY_UNHANDLED)
        return held == selector->key;
    msv_target target = msv_reach((void *)receiver, selector, NULL, NULL);
    msv_drop_handed_pin();
    return target.method || (target.receiver && accepts(target.receiver, selector));
}

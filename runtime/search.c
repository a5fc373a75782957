/* The full search for a method: the class's cache, then resolution under the lock, with any lookup functions asked
 * outside it, and then forwarding. It fills the slot and the site on its way. */
#include "ways.h"

enum { MAX_FORWARDS = 10000 };

/* A lookup function may install the method and pass. */
static const msv_method *installed_by(const msv_method *finder, msv_class *cls, const msv_selector *selector,
                                      const msv_method *after, bool *cacheable) {
    const msv_method *method = msv_resolve(cls, selector, after, NULL, cacheable);
    if (!msv_is_lookup_function(method, selector))
        return method;
    return after && after->owner == finder->owner ? NULL : msv_outermost_method(finder->owner, selector);
}

/* Asks lookup functions, without the lock, until one answers or a method turns up. If the class changes meanwhile,
 * the result may be stale already: it still serves this send, which raced with the change, but is not cached. */
MSV_CALLS_METHODS static const msv_method *ask(const msv_method *finder, const void *receiver, msv_class *cls,
                                               const msv_selector *selector, const msv_method *after, bool *cacheable) {
    for (;;) {
        uint64_t stamp = cls->state->affected_stamp;
        msv_leave();
        msv_answer answer = ((msv_signature_msv_find *)finder->code)((void *)receiver, finder, selector);
        msv_enter();
        bool unchanged = stamp == cls->state->affected_stamp, rest_cacheable = true;
        *cacheable &= answer.cacheable && unchanged;
        if (answer.implementation.function) {
            const msv_method *bound = msv_bind(finder->owner, selector, &answer.implementation, 0);
            *cacheable &= bound != NULL;
            return bound;
        }
        const msv_method *method = unchanged ? NULL : installed_by(finder, cls, selector, after, &rest_cacheable);
        if (!method)
            method = msv_resolve(cls, selector, after, finder, &rest_cacheable);
        *cacheable &= rest_cacheable;
        if (!msv_is_lookup_function(method, selector))
            return method;
        finder = method;
    }
}

static const msv_method *find(const void *receiver, const msv_selector *selector, const msv_method *after,
                              msv_site *site) {
    msv_class *cls = msv_isa(receiver);
    if (!cls || !selector)
        return NULL;
    const void *position = msv_position_after(after, selector);
    const msv_method *method = NULL;
    const msv_slot *slot = msv_probe(cls, selector, position);
    uint64_t version = slot ? ACQUIRE(slot->version) : MSV_VERSION_RETIRED;
    if (version == MSV_VERSION_RETIRED) {
        bool cacheable = false;
        msv_enter();
        if (msv_usable(cls))
            method = msv_resolve_by_ancestors(cls, selector, after, &cacheable);
        bool asked = msv_is_lookup_function(method, selector);
        if (asked)
            method = ask(method, receiver, cls, selector, after, &cacheable);
        slot = cacheable ? msv_fill_slot(cls, selector, position, method, asked) : NULL;
        version = slot ? slot->version : MSV_VERSION_RETIRED;
        msv_leave();
    } else if (version != MSV_VERSION_ABSENT) {
        method = ACQUIRE(slot->method);
    }
    if (site && site->kind == MSV_SITE_COUNTED && RELAXED(((msv_counted_site *)site)->misses))
        __atomic_fetch_add(RELAXED(((msv_counted_site *)site)->misses), 1, __ATOMIC_RELAXED);
    if (site && version > MSV_VERSION_ABSENT && MSV_IS_POINTER(receiver) && msv_wants_refill(site))
        msv_refill(site, slot, version);
    return method;
}

const msv_method *msv_method_for(const void *receiver, const msv_selector *selector, const msv_method *after) {
    return find(receiver, selector, after, NULL);
}

/* A change may come between the searches for the method and for a forwarder, and leave a pair of answers that the
 * receiver never had at once. Only the lock can show that the pair stands. */
static bool still_stands(const void *receiver, const msv_selector *selector, const msv_method *after,
                         const msv_method *forwarder) {
    bool cacheable;
    msv_enter();
    msv_class *cls = msv_isa(receiver);
    const msv_method *method = msv_resolve(cls, selector, after, NULL, &cacheable);
    bool stands = (!method || msv_is_lookup_function(method, selector)) &&
                  msv_first_method(cls, msv_reserved.forward) == forwarder;
    msv_leave();
    return stands;
}

/* Finds the method, in the receiver or in whichever one the send is forwarded to. */
MSV_CALLS_METHODS msv_target msv_reach(void *receiver, const msv_selector *selector, const msv_method *after,
                                       msv_site *site) {
    for (int hops = 0; selector && msv_isa(receiver);) {
        uint64_t changes = ACQUIRE(msv_changes);
        const msv_class *cls = msv_isa(receiver);
        const msv_method *method = find(receiver, selector, after, site);
        if (method || selector->reserved)
            return (msv_target){receiver, method};
        const msv_method *forwarder = find(receiver, msv_reserved.forward, NULL, NULL);
        bool changed = changes != ACQUIRE(msv_changes) || cls != msv_isa(receiver);
        if (changed && !still_stands(receiver, selector, after, forwarder))
            continue;
        if (!forwarder)
            break;
        if (hops++ == MAX_FORWARDS) {
            msv_report("%s was forwarded %d times, last by class %s: the forwarding has a cycle", selector->name,
                       MAX_FORWARDS, cls->name);
            break;
        }
        receiver = ((msv_signature_msv_forward *)forwarder->code)(receiver, forwarder, selector);
        after = NULL;
        site = NULL;
    }
    return (msv_target){NULL, NULL};
}

const msv_slot *msv_slot_lookup(const void *receiver, const msv_selector *selector, uint64_t *version) {
    const msv_slot *slot = find(receiver, selector, NULL, NULL) ? msv_probe(msv_isa(receiver), selector, NULL) : NULL;
    *version = slot ? ACQUIRE(slot->version) : MSV_VERSION_RETIRED;
    return *version > MSV_VERSION_ABSENT ? slot : NULL;
}

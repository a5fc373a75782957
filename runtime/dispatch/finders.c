/* Asking lookup functions, which are user code, in the middle of a search. */
#include "dispatch.h"

/* A lookup function may install the method and pass. */
static const msv_method *installed_by(const msv_method *finder, msv_class *cls, const msv_selector *selector,
                                      const msv_method *after, bool *cacheable) {
    const msv_method *method = msv_resolve(cls, selector, after, NULL, cacheable);
    if (!msv_is_lookup_function(method, selector))
        return method;
    return after && after->owner == finder->owner ? NULL : msv_outermost_method(finder->owner, selector);
}

MSV_CALLS_METHODS static msv_answer call_unlocked(const msv_method *finder, const void *receiver,
                                                  const msv_selector *selector) {
    PIN(pin);
    msv_pin_locked(finder, &pin);
    msv_reclaim_if_due();
    msv_leave_and_destroy();
    msv_answer answer = ((msv_signature_msv_find *)msv_body_of(finder))((void *)receiver, finder, selector);
    if (answer.implementation.context && !answer.implementation.destroy)
        msv_keep_context(finder); /* the answer may have borrowed from it */
    msv_enter();
    return answer;
}

static msv_occasion occasion_of(const msv_method *finder, const msv_class *cls, msv_question question, bool cacheable) {
    const msv_class_slot *slot = cacheable ? msv_find_slot(cls, question) : NULL;
    bool may_go_first = cls != finder->owner && cls->flags & (MSV_CLASS_ALLOCATED | MSV_CLASS_OWN);
    return (msv_occasion){slot ? &slot->shown : NULL, cacheable && !slot && !may_go_first};
}

/* Asks lookup functions, without the lock, until one answers or a method turns up. If the class changes meanwhile,
 * the result may be stale already: it still serves this send, which raced with the change, but is not cached. */
const msv_method *msv_ask(const msv_method *finder, const void *receiver, msv_class *cls, const msv_selector *selector,
                          const msv_method *after, bool *cacheable) {
    for (;;) {
        uint64_t stamp = cls->state->affected_stamp;
        msv_answer answer = call_unlocked(finder, receiver, selector);
        bool unchanged = stamp == cls->state->affected_stamp, rest_cacheable = true;
        *cacheable &= answer.cacheable && unchanged;
        if (answer.implementation.function) {
            msv_occasion occasion = occasion_of(finder, cls, msv_question_for(selector, after), *cacheable);
            const msv_method *bound = msv_bind_answer(finder->owner, selector, &answer.implementation, occasion);
            *cacheable &= bound != NULL;
            if (bound)
                msv_pin_answer(bound); /* it may be for this send alone, so nothing else could take its place */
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

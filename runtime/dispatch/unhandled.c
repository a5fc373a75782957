/* Sends that nobody takes. */
#include "dispatch.h"

msv_unhandled_handler *msv_current_unhandled_handler;

msv_unhandled_handler *msv_set_unhandled_handler(msv_unhandled_handler *handler) {
    return __atomic_exchange_n(&msv_current_unhandled_handler, handler, __ATOMIC_ACQ_REL);
}

static const msv_method *find_namesake(msv_class *cls, const msv_selector *selector) {
    for (const msv_selector *each = msv_next_named(selector->name, NULL); each;
         each = msv_next_named(selector->name, each)) {
        const msv_method *method = each == selector ? NULL : msv_first_definition(msv_order_of(cls), each);
        if (method)
            return method;
    }
    return NULL;
}

/* The likeliest cause of a failed send is a method that two files declare with different types. */
__attribute__((cold, noreturn)) static void fail(const void *receiver, const msv_selector *selector,
                                                 const char *spelling, bool is_super) {
    msv_class *cls = msv_settled_isa(receiver);
    if (!cls)
        msv_fatal("%s was sent to a value with tag %u, which has no class", selector->name, msv_tag(receiver));
    const char *who = cls->flags & MSV_CLASS_META ? "the class" : "an instance of";
    msv_enter();
    const msv_method *namesake = cls->state ? find_namesake(cls, selector) : NULL;
    msv_leave();
    if (namesake) {
        const char *other = msv_record_of(namesake)->declaration ? msv_record_of(namesake)->declaration->spelling
                                                                 : namesake->selector->spelling;
        msv_fatal("%s %s was sent %s as (%s), but has it as (%s)%s", who, cls->name, selector->name, spelling, other,
                  strcmp(spelling, other) == 0 ? ", where a name means another type" : "");
    }
    msv_fatal("%s %s %s %s", who, cls->name, is_super ? "has no next method for" : "does not respond to",
              selector->name);
}

void msv_unhandled(void *receiver, const msv_selector *selector, const char *spelling, bool is_super) {
    if (is_super && (selector == msv_reserved.receive || selector == msv_reserved.accepts))
        return; /* with no next method, they decline */
    msv_unhandled_handler *handler = ACQUIRE(msv_current_unhandled_handler);
    if (!handler)
        fail(receiver, selector, spelling, is_super);
    handler(receiver, selector);
}

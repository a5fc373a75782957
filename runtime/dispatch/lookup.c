/* The miss path's way in: from a send that no way, guard or entry took, to its method. search.c does the finding. */
#include "dispatch.h"

static const msv_selector *declared_selector(msv_declaration *declaration) {
    const msv_selector *selector = msv_declared_selector(declaration);
    if (!selector)
        msv_fatal("out of memory in the first send of %s", declaration->name);
    return selector;
}

/* `running` is the sender of a super send, and `ways` a site to refill; either may be NULL. */
static msv_target require_method(void *receiver, const msv_selector *selector, const msv_method *running,
                                 msv_site *ways, const msv_declaration *declaration) {
    const msv_method *tracing = LIKELY(!msv_tracer) || running ? NULL : msv_tracing_method(receiver, selector, NULL);
    if (tracing)
        return (msv_target){receiver, tracing};
    msv_target target = msv_reach(receiver, selector, running, ways);
    if (LIKELY(target.method))
        return target;
    target = msv_or_offer(target, selector, (msv_detour){.after = target.receiver == receiver ? running : NULL});
    if (!target.method)
        msv_unhandled(receiver, selector, declaration->spelling, running != NULL);
    return target;
}

static msv_target look_up_next(void *receiver, const msv_method *running, msv_declaration *declaration) {
    const msv_selector *selector = running->selector;
    if (!msv_same_types(selector, declared_selector(declaration)))
        msv_fatal("the method %s (%s) cannot call its next method as (%s)", selector->name, selector->spelling,
                  declaration->spelling);
    if (msv_is_chained(selector))
        return (msv_target){NULL, NULL}; /* the next one runs by itself */
    return require_method(receiver, selector, running, NULL, declaration);
}

static msv_target look_up_optional(void *receiver, msv_site *site, msv_declaration *declaration) {
    const msv_selector *selector = declared_selector(declaration);
    msv_target target = {receiver, msv_tracing_method(receiver, selector, site)};
    if (!target.method)
        target = msv_or_offer(msv_reach_and_pin(receiver, selector, NULL), selector, (msv_detour){.optional = site});
    site->unhandled = !target.method;
    return target;
}

msv_target msv_lookup(const void *receiver, msv_site *site, msv_declaration *declaration) {
    void *self = (void *)receiver;
    const msv_request *request = (const msv_request *)site;
    if (site && site->kind == MSV_SITE_OPTIONAL)
        return look_up_optional(self, site, declaration);
    if (!receiver)
        return (msv_target){NULL, NULL};
    if (!site)
        return require_method(self, declared_selector(declaration), NULL, NULL, declaration);
    switch (site->kind) {
    case MSV_SITE_DYNAMIC:
        return require_method(self, ((const msv_cache *)site)->selector, NULL, NULL, declaration);
    case MSV_SITE_SUPER:
        return require_method(self, declared_selector(declaration), request->running, NULL, declaration);
    case MSV_SITE_NEXT:
        return look_up_next(self, request->running, declaration);
    case MSV_SITE_GATE:
        return msv_look_up_at_gate(self, request->running);
    default: /* MSV_SITE_WAYS */
        return require_method(self, declared_selector(declaration), NULL, site, declaration);
    }
}

/* The miss path's way in: from a send that no way, guard or entry took, to its method. search.c does the finding. */
#include "dispatch.h"

#pragma weak msv_detour_for

const msv_tracing *msv_tracer;

bool msv_is_traced(const void *receiver, const msv_selector *selector) {
    if (LIKELY(!msv_tracer) || selector->reserved || !msv_settled_isa(receiver))
        return false;
    msv_enter();
    bool is_traced = msv_tracer->traces(msv_isa(receiver));
    msv_leave();
    return is_traced;
}

static const msv_method *tracing_method(const void *receiver, const msv_selector *selector, msv_site *optional) {
    if (LIKELY(!msv_tracer) || !msv_is_traced(receiver, selector))
        return NULL;
    return msv_detour_for(selector, (msv_detour){.optional = optional, .is_traced = true});
}

static msv_target or_offer(msv_target reached, const msv_selector *selector, msv_detour detour) {
    if (!reached.method && reached.receiver && msv_detour_for)
        reached.method = msv_detour_for(selector, detour);
    return reached;
}

static const msv_selector *declared_selector(msv_declaration *declaration) {
    const msv_selector *selector = msv_declared_selector(declaration);
    if (!selector)
        msv_fatal("out of memory in the first send of %s", declaration->name);
    return selector;
}

/* `running` is the sender of a super send, and `ways` a site to refill; either may be NULL. */
static msv_target require_method(void *receiver, const msv_selector *selector, const msv_method *running,
                                 msv_site *ways, const msv_declaration *declaration) {
    const msv_method *tracing = running ? NULL : tracing_method(receiver, selector, NULL);
    if (tracing)
        return (msv_target){receiver, tracing};
    msv_target target = msv_reach(receiver, selector, running, ways);
    target = or_offer(target, selector, (msv_detour){.after = target.receiver == receiver ? running : NULL});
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
    msv_target target = {receiver, tracing_method(receiver, selector, site)};
    if (!target.method)
        target = or_offer(msv_reach_and_pin(receiver, selector, NULL), selector, (msv_detour){.optional = site});
    site->unhandled = !target.method;
    return target;
}

msv_target msv_look_up_at_gate(void *receiver, const msv_method *method) {
    msv_target target = {receiver, method};
    while (!msv_pin_for_sender(target.method)) {
        target = or_offer(msv_reach_instead(target.receiver, target.method), method->selector, (msv_detour){0});
        if (!target.method) {
            msv_unhandled(receiver, method->selector, method->selector->spelling, false);
            break;
        }
    }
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

msv_site *msv_super(msv_request *request, const msv_method *running, void *reserved) {
    (void)reserved;
    *request = (msv_request){.site.kind = MSV_SITE_SUPER, .running = running};
    return &request->site;
}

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

bool msv_cache_init(msv_cache *cache, const msv_selector *selector, const msv_selector *like) {
    if (!selector || !like)
        return msv_report("a cache needs a selector");
    if (selector != like && !msv_same_types(selector, like))
        return msv_report("a cache for (%s) cannot send %s (%s)", like->spelling, selector->name, selector->spelling);
    *cache = (msv_cache){.site = {.kind = MSV_SITE_DYNAMIC, .key = selector->key}, .selector = selector};
    return true;
}

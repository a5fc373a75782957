/* The miss path's way in: from a send that no way, guard or fast entry took, to its method.
 * Whatever the class's cache can answer is answered here, with no lock. The rest goes to search.c. */
#include "ways.h"

static const msv_selector *selector_sent(const msv_site *site, msv_declaration *declaration) {
    if (site && site->kind == MSV_SITE_DYNAMIC)
        return ((const msv_cache *)site)->selector;
    const msv_selector *declared = msv_declared_selector(declaration);
    if (!declared)
        msv_fatal("out of memory in the first send of %s", declaration->name);
    const msv_selector *sent =
        site && site->kind == MSV_SITE_NEXT ? ((const msv_request *)site)->running->selector : declared;
    if (!msv_same_types(sent, declared))
        msv_fatal("the method %s (%s) cannot call its next method as (%s)", sent->name, sent->spelling,
                  declaration->spelling);
    return sent;
}

__attribute__((noinline)) static msv_target lookup_slowly(void *receiver, msv_site *site,
                                                          msv_declaration *declaration) {
    uint32_t kind = site ? site->kind : MSV_SITE_PLAIN;
    msv_request *request =
        kind == MSV_SITE_SUPER || kind == MSV_SITE_NEXT || kind == MSV_SITE_OPTIONAL ? (msv_request *)site : NULL;
    msv_target target = {receiver, NULL};
    bool runs_by_itself = kind == MSV_SITE_NEXT && msv_is_chained(request->running->selector);
    if (receiver && !runs_by_itself) {
        const msv_selector *selector = selector_sent(site, declaration);
        target = msv_reach(receiver, selector, request ? request->running : NULL, request ? request->cache : site);
        if (!target.method && kind != MSV_SITE_OPTIONAL)
            msv_unhandled(receiver, selector, declaration->spelling, request != NULL);
    }
    if (request)
        request->unhandled = !target.method;
    return target;
}

/* Takes no lock, and gives NULL unless the class's cache has the method. */
static inline const msv_method *warm_method(const void *receiver, const msv_selector *selector,
                                            const msv_method *after) {
    const msv_class *cls = msv_isa(receiver);
    const msv_slot *slot = cls ? msv_probe(cls, selector, msv_position_after(after, selector)) : NULL;
    return slot && ACQUIRE(slot->version) > MSV_VERSION_ABSENT ? ACQUIRE(slot->method) : NULL;
}

/* Sends that no way will ever take come here every time: those to NULL or a tagged value, optional ones, and super sends
 * with no site. */
__attribute__((noinline)) static msv_target lookup_wayless(void *receiver, msv_site *site,
                                                           msv_declaration *declaration) {
    uint32_t kind = site ? site->kind : MSV_SITE_PLAIN;
    const msv_request *request = kind == MSV_SITE_SUPER || kind == MSV_SITE_OPTIONAL ? (msv_request *)site : NULL;
    if (!receiver && !request)
        return (msv_target){NULL, NULL};
    if (request ? !request->cache : kind <= MSV_SITE_DYNAMIC && msv_is_tagged(receiver)) {
        const msv_selector *selector =
            kind == MSV_SITE_DYNAMIC ? ((msv_cache *)site)->selector : RELAXED(declaration->selector);
        const msv_method *method = warm_method(receiver, selector, request ? request->running : NULL);
        if (method)
            return (msv_target){receiver, method};
    }
    return lookup_slowly(receiver, site, declaration);
}

__attribute__((noinline)) static msv_target refill_on_the_way(void *receiver, msv_site *site, const msv_slot *slot,
                                                              uint64_t version) {
    msv_refill(site, slot, version);
    return (msv_target){receiver, ACQUIRE(slot->method)};
}

/* A site that sees many classes lives in this function, so it is a leaf that does little but probe. */
msv_target msv_lookup(const void *receiver, msv_site *site, msv_declaration *declaration) {
    const msv_selector *selector = RELAXED(declaration->selector);
    if (site && UNLIKELY(site->kind > MSV_SITE_ORDERED))
        selector = site->kind == MSV_SITE_DYNAMIC ? ((msv_cache *)site)->selector : NULL;
    const msv_slot *slot = LIKELY(MSV_IS_POINTER(receiver)) ? msv_probe(msv_isa(receiver), selector, NULL) : NULL;
    uint64_t version = LIKELY(slot) ? ACQUIRE(slot->version) : MSV_VERSION_RETIRED;
    if (UNLIKELY(version <= MSV_VERSION_ABSENT))
        return lookup_wayless((void *)receiver, site, declaration);
    if (site && UNLIKELY(msv_wants_refill(site)))
        return refill_on_the_way((void *)receiver, site, slot, version);
    return (msv_target){(void *)receiver, ACQUIRE(slot->method)};
}

msv_site *msv_super(msv_request *request, const msv_method *running, msv_site *cache) {
    *request = (msv_request){.site.kind = MSV_SITE_SUPER, .cache = cache, .running = running};
    return &request->site;
}

bool msv_responds(const void *receiver, const msv_selector *selector) {
    return warm_method(receiver, selector, NULL) || msv_reach((void *)receiver, selector, NULL, NULL).method;
}

bool msv_cache_init(msv_cache *cache, const msv_selector *selector, const msv_selector *like) {
    if (!selector || !like)
        return msv_report("a cache needs a selector");
    if (!msv_same_types(selector, like))
        return msv_report("a cache for (%s) cannot send %s (%s)", like->spelling, selector->name, selector->spelling);
    *cache = (msv_cache){.site = {MSV_SITE_DYNAMIC, MSV_CACHE_WAYS, 0, MSV_NO_ACCESSOR}, .selector = selector};
    for (size_t i = 0; i < MSV_CACHE_WAYS; i++)
        cache->ways[i].slot = &msv_no_slot;
    return true;
}

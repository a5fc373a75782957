/* The sites that a program or a front end fills for itself. */
#include "dispatch.h"

msv_site *msv_super(msv_request *request, const msv_method *running, void *reserved) {
    (void)reserved;
    *request = (msv_request){.site.kind = MSV_SITE_SUPER, .running = running};
    return &request->site;
}

bool msv_cache_init(msv_cache *cache, const msv_selector *selector, const msv_selector *like) {
    if (!selector || !like)
        return msv_report("a cache needs a selector");
    if (selector != like && !msv_same_types(selector, like))
        return msv_report("a cache for (%s) cannot send %s (%s)", like->spelling, selector->name, selector->spelling);
    *cache = (msv_cache){.site = {.kind = MSV_SITE_DYNAMIC, .key = selector->key}, .selector = selector};
    return true;
}

#include "ways.h"
#include <string.h>

_Thread_local uint32_t msv_miss_dice;

/* The way that a profile has set aside for the class. Any other class gets the last, to leave the rest free. */
static msv_way *expected_way(msv_way *ways, uint32_t count, const msv_class *cls) {
    const char *const *names = (const char *const *)(ways + count);
    uint32_t i = 0;
    while (i + 1 < count && strcmp(names[i], cls->name) != 0)
        i++;
    return &ways[i];
}

void msv_refill(msv_site *site, const msv_slot *slot, uint64_t version) {
    uint32_t count = site->way_count;
    msv_way *ways = (msv_way *)(site + 1), *chosen = NULL;
    for (uint32_t i = 0; i < count && !chosen; i++)
        if (msv_is_stale(&ways[i]))
            chosen = &ways[i];
    if (site->kind == MSV_SITE_ORDERED) {
        msv_way *expected = expected_way(ways, count, slot->isa);
        if (!chosen || msv_is_stale(expected))
            chosen = expected;
    }
    if (!chosen)
        chosen = &ways[(msv_miss_dice >> 8 & UINT8_MAX) * count >> 8];
    __atomic_store_n(&chosen->version, version, __ATOMIC_RELEASE);
    __atomic_store_n(&chosen->slot, slot, __ATOMIC_RELEASE);
    if (chosen == ways || RELAXED(site->accessor) == MSV_NO_ACCESSOR)
        msv_expect_accessor(site, slot);
}

/* Refilling a site's ways after a miss. slots.c states why racing refills are harmless. */
#ifndef MISSIVE_WAYS_H
#define MISSIVE_WAYS_H

#include "slots.h"

enum { MSV_MISSES_PER_EVICTION = 4096 };

extern _Thread_local uint32_t msv_miss_dice;

static inline bool msv_is_stale(const msv_way *way) {
    uint64_t version = RELAXED(way->version), current = RELAXED(ACQUIRE(way->slot)->version);
    return (version == MSV_VERSION_RETIRED) | (version != current);
}

/* A full site evicts rarely, so that threads do not fight over its cache line, and at random, so that no pattern of
 * misses can keep one site or way from ever being chosen. It takes few branches, which would otherwise push what tells
 * the classes apart out of the history by which the processor predicts the call. */
static inline bool msv_wants_refill(const msv_site *site) {
    const msv_way *ways = (const msv_way *)(site + 1);
    uint32_t count = site->way_count;
    if (UNLIKELY(!count) || UNLIKELY(msv_is_stale(ways)) || UNLIKELY(msv_is_stale(ways + count - 1)))
        return count > 0;
    for (uint32_t i = 1; UNLIKELY(i + 1 < count); i++)
        if (msv_is_stale(ways + i))
            return true;
    msv_miss_dice = msv_miss_dice * 1664525U + 1013904223U;
    return msv_miss_dice < UINT32_MAX / MSV_MISSES_PER_EVICTION;
}

void msv_refill(msv_site *site, const msv_slot *slot, uint64_t version);

#endif

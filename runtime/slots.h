/* Slots, and each class's own cache of them. slots.c states the protocol. */
#ifndef MISSIVE_SLOTS_H
#define MISSIVE_SLOTS_H

#include "runtime.h"

#pragma GCC visibility push(hidden)

enum { MSV_VERSION_RETIRED, MSV_VERSION_ABSENT }; /* any other version says that slot->method is right */

typedef struct msv_slot_table {
    uint32_t mask, count;
    struct msv_slot_table *outgrown; /* readers may still be in it */
    msv_slot *slots[];               /* open addressing, never more than half full */
} msv_slot_table;

extern const msv_slot msv_no_slot;
extern uint64_t msv_changes; /* how many have been made, to any class */

static inline size_t msv_slot_hash(const msv_selector *selector, const void *after) {
    return msv_hash_word((uintptr_t)selector + 3 * (uintptr_t)after);
}

/* A wrapper has a position of its own only among the methods for its selector. */
static inline const void *msv_position_after(const msv_method *running, const msv_selector *selector) {
    if (!running)
        return NULL;
    return running->selector != selector && running->flags & MSV_METHOD_WRAPPER ? running->owner : running->position;
}

/* Takes no lock. */
static inline msv_slot *msv_probe(const msv_class *cls, const msv_selector *selector, const void *after) {
    const msv_slot_table *table = ACQUIRE(cls->slots);
    if (UNLIKELY(!table))
        return NULL;
    for (size_t i = msv_slot_hash(selector, after);; i++) {
        msv_slot *slot = ACQUIRE(table->slots[i & table->mask]);
        if (UNLIKELY(!slot) || LIKELY(slot->selector == selector && slot->after == after))
            return slot;
    }
}

/* Makes the site expect what the slot's class has in its table of accessors, if anything. Takes no lock. */
void msv_expect_accessor(msv_site *site, const msv_slot *slot);

/* All locked. A NULL selector stands for every selector. */
msv_slot *msv_fill_slot(msv_class *cls, const msv_selector *selector, const void *after, const msv_method *method,
                        bool asked);
void msv_retire_slot(msv_class *cls, const msv_selector *selector);
void msv_retire(msv_class *cls, const msv_selector *selector);  /* the slots and the shortcuts of one class */
void msv_changed(msv_class *cls, const msv_selector *selector); /* those of cls and of all that inherit from it */
void msv_pool_slots(msv_class *cls);

#pragma GCC visibility pop

#endif

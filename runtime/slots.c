/* Slots: what one class does for one selector, or for one super send.
 *
 * - A class has one slot for each (selector, after), made on first use. Its key is fixed while the class lives.
 * - A change retires the slots that it affects, by zeroing their versions, before it returns. The next miss resolves
 *   the slot again, stores the method, and then publishes a version that no slot has ever had.
 * - A way is {slot, version}. It hits if slot->isa is the receiver's class and then slot->version is the way's, read
 *   in that order with acquire loads. A way torn by racing refills fails the second test, as does one whose slot has
 *   been recycled, since versions never repeat.
 * - A refill stores the version and then the slot, and a send loads them in the other order. So no send pairs a real
 *   slot with an empty way's zero, which a retired slot would match.
 * - After a hit, slot->method and slot->accessor_offset may each come from a later resolution. That can only happen
 *   to a send that races with the change, and either method is right for such a send.
 * - A slot is never freed, because a way may still hold it. When its class goes, it loses its isa and is pooled.
 * - Readers are invisible, so an outgrown table lives as long as its class. Tables double, so together they are no
 *   larger than the one in use.
 *
 * Writers hold the runtime lock. Readers take no lock and write only to ways. */
#include "slots.h"
#include <stdlib.h>

enum { FIRST_TABLE_SIZE = 4, SLOTS_IN_BLOCK = 64 };

const msv_slot msv_no_slot;
uint64_t msv_changes;

static msv_slot *pool;
static struct block {
    struct block *previous; /* keeps every block visible to leak checkers */
    msv_slot slots[SLOTS_IN_BLOCK];
} *last_block;

static void pool_slot(msv_slot *slot) {
    slot->sibling = pool;
    pool = slot;
}

static msv_slot *take_slot(void) {
    if (!pool) {
        struct block *block = calloc(1, sizeof *block);
        if (!block)
            return NULL;
        block->previous = last_block;
        last_block = block;
        for (size_t i = SLOTS_IN_BLOCK; i-- > 0;)
            pool_slot(&block->slots[i]);
    }
    msv_slot *slot = pool;
    pool = slot->sibling;
    return slot;
}

static void insert(msv_slot_table *table, msv_slot *slot) {
    size_t i = msv_slot_hash(slot->selector, slot->after);
    while (table->slots[i & table->mask])
        i++;
    PUBLISH(table->slots[i & table->mask], slot);
    table->count++;
}

static bool make_room(msv_class *cls) {
    msv_slot_table *old = cls->slots;
    if (old && 2 * old->count < old->mask)
        return true;
    uint32_t size = old ? 2 * (old->mask + 1) : FIRST_TABLE_SIZE;
    msv_slot_table *table = calloc(1, sizeof *table + size * sizeof table->slots[0]);
    if (!table)
        return false;
    table->mask = size - 1;
    table->outgrown = old;
    for (size_t i = 0; old && i <= old->mask; i++)
        if (old->slots[i])
            insert(table, old->slots[i]);
    PUBLISH(cls->slots, table);
    return true;
}

static msv_slot *slot_for(msv_class *cls, const msv_selector *selector, const void *after) {
    msv_slot *slot = msv_probe(cls, selector, after);
    if (slot || !make_room(cls))
        return slot;
    slot = take_slot();
    if (!slot)
        return NULL;
    slot->selector = selector;
    slot->sibling = NULL;
    PUBLISH(slot->after, after);
    PUBLISH(slot->isa, cls);
    insert(cls->slots, slot);
    return slot;
}

/* With no memory for a slot, the answer simply stays uncached. Until it is retired, the slot of a super send hangs off
 * its selector's ordinary slot, so that a change finds it. */
msv_slot *msv_fill_slot(msv_class *cls, const msv_selector *selector, const void *after, const msv_method *method,
                        bool asked) {
    msv_slot *ordinary = slot_for(cls, selector, NULL);
    msv_slot *slot = ordinary && after ? slot_for(cls, selector, after) : ordinary;
    if (!slot || slot->version != MSV_VERSION_RETIRED)
        return slot;
    if (after) {
        slot->sibling = ordinary->sibling;
        ordinary->sibling = slot;
    }
    slot->asked = asked;
    if (!method) {
        PUBLISH(slot->version, MSV_VERSION_ABSENT);
        return slot;
    }
    PUBLISH(slot->method, method);
    PUBLISH(slot->accessor_offset, method->accessor_offset);
    PUBLISH(slot->version, msv_next_serial());
    if (!after)
        msv_fill_shortcuts(cls, method);
    return slot;
}

static void retire_chain(msv_slot *slot) {
    for (msv_slot *next; slot; slot = next) {
        next = slot->sibling;
        slot->sibling = NULL;
        PUBLISH(slot->version, MSV_VERSION_RETIRED);
    }
}

void msv_retire_slot(msv_class *cls, const msv_selector *selector) {
    if (selector)
        retire_chain(msv_probe(cls, selector, NULL));
    for (size_t i = 0; !selector && cls->slots && i <= cls->slots->mask; i++)
        retire_chain(cls->slots->slots[i]);
}

void msv_retire(msv_class *cls, const msv_selector *selector) {
    msv_clear_shortcuts(cls, selector);
    msv_retire_slot(cls, selector);
}

void msv_changed(msv_class *cls, const msv_selector *selector) {
    if (selector == msv_reserved.find)
        selector = NULL; /* a lookup function answers for every selector */
    if (selector && !selector->looked_up)
        return;
    EACH_LISTED (each, msv_affected(cls))
        msv_retire(each, selector);
    __atomic_store_n(&msv_changes, msv_changes + 1, __ATOMIC_RELEASE);
}

void msv_pool_slots(msv_class *cls) {
    msv_retire(cls, NULL);
    for (size_t i = 0; cls->slots && i <= cls->slots->mask; i++) {
        msv_slot *slot = cls->slots->slots[i];
        if (slot) {
            PUBLISH(slot->isa, NULL);
            pool_slot(slot);
        }
    }
    while (cls->slots) {
        msv_slot_table *table = cls->slots;
        cls->slots = table->outgrown;
        free(table);
    }
}

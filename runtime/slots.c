/* Slots: what one class does for one selector, or for one super send.
 *
 * - A class has one slot for each question, made on first use. Its entry (tables.c) and its fast entry (fast.c) are
 *   copies that sends read with no version test, and are filled and retired with it.
 * - A change retires the slots that it affects, by zeroing their versions, before it returns. The next miss resolves
 *   the slot again, stores the method, and then publishes a version that no slot has ever had.
 * - A way is {slot, version}. It hits if slot->isa is the receiver's class and then slot->version is the way's, read
 *   in that order with acquire loads. A way torn by racing refills fails the second test, as does one whose slot has
 *   been recycled, since versions never repeat.
 * - A refill stores the version and then the slot, and a send loads them in the other order. So no send pairs a real
 *   slot with an empty way's zero, which a retired slot would match.
 * - After a hit, slot->method may come from a later resolution. That can only happen to a send that races with the
 *   change, and either method is right for such a send.
 * - A slot is never freed, because a way may still hold it. When its class goes, it loses its isa and is pooled.
 *
 * Writers hold the runtime lock. Readers take no lock and write only to ways. */
#include "slots.h"

enum { SLOTS_IN_BLOCK = 64 };

uint64_t msv_changes;

static msv_filed_slot *pool;
static struct block {
    struct block *previous; /* keeps every block visible to leak checkers */
    msv_filed_slot slots[SLOTS_IN_BLOCK];
} *last_block;

static void pool_slot(msv_filed_slot *filed) {
    filed->sibling = pool;
    pool = filed;
}

static msv_filed_slot *take_slot(void) {
    if (!pool) {
        struct block *block = calloc(1, sizeof *block);
        if (!block)
            return NULL;
        block->previous = last_block;
        last_block = block;
        for (size_t i = SLOTS_IN_BLOCK; i-- > 0;)
            pool_slot(&block->slots[i]);
    }
    msv_filed_slot *filed = pool;
    pool = filed->sibling;
    return filed;
}

static msv_filed_slot *slot_for(msv_class *cls, const msv_selector *selector, const msv_method *running) {
    msv_question question = msv_question_for(selector, running);
    msv_filed_slot *filed = msv_find_slot(cls, question);
    if (filed)
        return filed;
    filed = take_slot();
    if (!filed)
        return NULL;
    filed->question = question;
    filed->sibling = NULL;
    filed->has_entry = !question.after && !selector->reserved;
    filed->pinned = false;
    if (!msv_file_slot(cls, filed)) {
        pool_slot(filed);
        return NULL;
    }
    PUBLISH(filed->slot.isa, cls);
    return filed;
}

/* Such a slot is not retired when the record goes out of force, so it must be when the record is freed. */
static void note_outlasting_slot(const msv_method *method) {
    if (msv_as_allocated(method))
        msv_as_allocated(method)->cached_unranked = true;
}

static bool has_forwarder(msv_class *cls) {
    bool cacheable;
    return msv_resolve_by_ancestors(cls, msv_reserved.forward, NULL, &cacheable) != NULL;
}

/* With no memory for a slot, the answer simply stays uncached. Until it is retired, the slot of a super send hangs off
 * its selector's ordinary slot, so that a change finds it. */
const msv_filed_slot *msv_fill_slot(msv_class *cls, const msv_selector *selector, const msv_method *running,
                                    const msv_method *method, bool asked) {
    msv_filed_slot *ordinary = slot_for(cls, selector, NULL);
    msv_filed_slot *filed = ordinary && running ? slot_for(cls, selector, running) : ordinary;
    if (!filed || filed->slot.version != MSV_VERSION_RETIRED)
        return filed;
    if (running) {
        filed->sibling = ordinary->sibling;
        ordinary->sibling = filed;
        note_outlasting_slot(running);
    }
    if (method && asked)
        note_outlasting_slot(method);
    bool is_probed_for = filed->has_entry && !running;
    filed->asked = asked;
    filed->unhandled = !method && is_probed_for && !has_forwarder(cls);
    if (method && is_probed_for && (msv_record_of(method)->accessor_offset || msv_guarded_record(method)))
        msv_pin_slot(cls, filed);
    if (method)
        PUBLISH(filed->slot.method, method);
    PUBLISH(filed->slot.version, method ? msv_next_serial() : MSV_VERSION_ABSENT);
    msv_publish_entry(cls, filed);
    if (method && !running && selector->fast_entries)
        msv_fill_fast_entries(cls, method);
    return filed;
}

/* Gives NULL if all the ways are other classes', or if another thread is filling one for this class. */
static msv_way *way_for(msv_inline_cache *cache, const msv_slot *slot) {
    const msv_class *cls = ACQUIRE(slot->isa);
    msv_way *ways = (msv_way *)(cache + 1);
    for (msv_way *way = ways; way < ways + cache->site.way_count; way++) {
        const msv_class *holder = ACQUIRE(way->isa);
        if (holder == cls)
            return way;
        if (holder)
            continue;
        const msv_slot *claimant = NULL;
        if (__atomic_compare_exchange_n(&way->slot, &claimant, slot, false, __ATOMIC_RELEASE, __ATOMIC_RELAXED))
            return way;
        if (claimant == slot)
            return NULL;
    }
    return NULL;
}

void msv_fill_way(msv_site *site, const msv_reading *reading) {
    msv_inline_cache *cache = (msv_inline_cache *)site;
    const msv_slot *slot = &reading->filed->slot;
    msv_way *way = way_for(cache, slot);
    if (!way)
        return;
    __atomic_store_n(&way->version, reading->version, __ATOMIC_RELEASE);
    __atomic_store_n(&way->slot, slot, __ATOMIC_RELEASE);
    __atomic_store_n(&way->isa, ACQUIRE(slot->isa), __ATOMIC_RELEASE);
    if (msv_record_of(reading->method)->accessor_offset)
        __atomic_store_n(&cache->accessor, msv_accessor_of(reading->method), __ATOMIC_RELAXED);
}

static void retire_with_siblings(msv_class *cls, msv_filed_slot *filed) {
    for (msv_filed_slot *next; filed; filed = next) {
        next = filed->sibling;
        filed->sibling = NULL;
        msv_retire_entry(cls, filed);
        PUBLISH(filed->slot.version, MSV_VERSION_RETIRED);
    }
}

static void retire_selector(msv_class *cls, const msv_selector *selector) {
    if (selector->fast_entries)
        msv_clear_fast_entries(cls, selector);
    retire_with_siblings(cls, msv_find_slot(cls, msv_question_for(selector, NULL)));
}

static bool has_companion(const msv_method *guarded, const msv_selector *selector) {
    for (const msv_method *const *each = guarded ? msv_record_of(guarded)->companions : NULL; each && *each; each++)
        if (msv_record_of(*each)->declaration->selector == selector)
            return true;
    return false;
}

/* Even a guard that does not hold is retired, since the change may be what it was waiting for. */
static void retire_guards_that_vouch_for(msv_class *cls, const msv_selector *selector) {
    const msv_slot_table *table = msv_table_of(cls->entries);
    EACH_SLOT(filed, table) {
        bool is_filled = filed->pinned && filed->slot.version > MSV_VERSION_ABSENT;
        if (is_filled && has_companion(msv_guarded_record(filed->slot.method), selector))
            retire_selector(cls, filed->slot.method->selector);
    }
}

void msv_retire(msv_class *cls, const msv_selector *selector) {
    if (selector) {
        retire_selector(cls, selector);
        if (selector->is_companion)
            retire_guards_that_vouch_for(cls, selector);
        return;
    }
    msv_clear_fast_entries(cls, NULL);
    const msv_slot_table *table = msv_table_of(cls->entries);
    EACH_SLOT(filed, table)
    retire_with_siblings(cls, filed);
}

void msv_changed(msv_class *cls, const msv_selector *selector) {
    if (selector == msv_reserved.find || selector == msv_reserved.forward)
        selector = NULL; /* these answer for every selector */
    if (selector && !selector->looked_up)
        return;
    EACH_LISTED (each, msv_affected(cls))
        msv_retire(each, selector);
    __atomic_store_n(&msv_changes, msv_changes + 1, __ATOMIC_RELEASE);
}

void msv_pool_slots(msv_class *cls) {
    const msv_slot_table *table = msv_table_of(cls->entries);
    EACH_SLOT(filed, table) {
        PUBLISH(filed->slot.version, MSV_VERSION_RETIRED);
        PUBLISH(filed->slot.isa, NULL);
        pool_slot(filed);
    }
    msv_free_tables(cls);
    msv_free_fast_entries(cls);
}

/* Slots: what one class does for one selector, or for one super send.
 *
 * - A class has one slot for each question, made on first use. Its entry (tables.c), its guards (guards.c) and its
 *   fast entry (fast.c) are copies that sends read with no version test, and are filled and retired with it.
 * - A change retires the slots that it affects, by zeroing their versions, before it returns (retire.c). The next miss
 *   resolves the slot again, stores the method, and then publishes a version that no slot has ever had.
 * - A way is {isa, slot, version}. It hits if its isa is the receiver's class and then slot->version is its version.
 * - A way starts as zeros. Whoever sets its slot first has claimed it, and it then serves that class's address for good.
 *   The isa is stored last, so no send pairs a slot with an empty way's zero, which a retired slot would match.
 * - A way torn by racing refills misses, since a version belongs to one filling of one slot. So does a way whose class
 *   has gone, and left its address to another.
 * - After a hit, slot->method may come from a later resolution. That can only happen to a send that races with the
 *   change, and either method is right for such a send.
 * - A slot is never freed, because a way may still hold it. When its class goes, it is retired and pooled.
 * - A slot whose sends all go to msv_receive holds its selector's offering. Only ways see that, since an entry also says that
 *   the class responds.
 * - A super send's key is made from a method's address. Its slots are retired before the method is freed.
 *
 * Writers hold the runtime lock, and store with release. Readers take no lock and load with acquire; they write only to
 * ways, and to a slot's patience. */
#include "dispatch.h"

enum { SLOTS_IN_BLOCK = 64 };

_Static_assert(sizeof(msv_method) >= 64, "msv_key_after relies on it");

static msv_class_slot *pool;
static struct block {
    struct block *previous; /* keeps every block visible to leak checkers */
    msv_class_slot slots[SLOTS_IN_BLOCK];
} *last_block;

static void pool_slot(msv_class_slot *slot) {
    slot->next = pool;
    pool = slot;
}

static msv_class_slot *take_slot(void) {
    if (!pool) {
        struct block *block = msv_calloc(1, sizeof *block);
        if (!block)
            return NULL;
        block->previous = last_block;
        last_block = block;
        for (size_t i = SLOTS_IN_BLOCK; i-- > 0;)
            pool_slot(&block->slots[i]);
    }
    msv_class_slot *slot = pool;
    pool = slot->next;
    return slot;
}

void msv_pool_slots(msv_class *cls) {
    const msv_slot_table *table = cls->state->table;
    if (!table)
        return;
    EACH_SLOT (slot, table) {
        PUBLISH(slot->shown.version, MSV_VERSION_RETIRED);
        PUBLISH(slot->shown.isa, NULL);
        pool_slot(slot);
    }
    msv_free_tables(cls);
    msv_free_fast_entries(cls);
}

static msv_class_slot *slot_for(msv_class *cls, const msv_selector *selector, msv_question question) {
    msv_class_slot *slot = msv_find_slot(cls, question);
    if (slot)
        return slot;
    slot = take_slot();
    if (!slot)
        return NULL;
    slot->question = question;
    slot->sibling = NULL;
    slot->need = question.after || selector->reserved ? MSV_NEED_NONE : MSV_NEED_PROBE;
    if (!msv_file_slot(cls, slot)) {
        pool_slot(slot);
        return NULL;
    }
    PUBLISH(slot->shown.isa, cls);
    return slot;
}

static bool has_reserved(msv_class *cls, const msv_selector *reserved) {
    bool cacheable;
    return msv_resolve_by_ancestors(cls, reserved, NULL, &cacheable) != NULL;
}

/* A subclass may have a forwarder, which comes before msv_receive. */
static void fill_with_offering(msv_class_slot *slot, const msv_method *offering) {
    slot->asked = true;
    PUBLISH(slot->shown.method, offering);
    PUBLISH(slot->shown.version, msv_next_serial());
}

/* Until it is retired, any other slot hangs off its selector's ordinary one, so that a change finds it. */
static void add_sibling(msv_class_slot *ordinary, msv_class_slot *slot) {
    slot->sibling = ordinary->sibling;
    ordinary->sibling = slot;
}

void msv_fill_guard_slot(msv_class *cls, msv_class_slot *ordinary, msv_key key) {
    const msv_method *method = ordinary->shown.method;
    msv_class_slot *slot = slot_for(cls, method->selector, (msv_question){key, NULL});
    if (!slot)
        return;
    add_sibling(ordinary, slot);
    msv_secure_entry(cls, slot);
    PUBLISH(slot->shown.method, method);
    PUBLISH(slot->shown.version, msv_next_serial());
    msv_publish_entry(cls, slot);
}

/* No selector's change bears on a cast, and any method will do for a yes. */
void msv_fill_kind_slot(msv_class *cls, msv_key key, bool is_kind) {
    static const msv_selector no_selector;
    msv_class_slot *slot = slot_for(cls, &no_selector, (msv_question){key, NULL});
    if (!slot)
        return;
    slot->unhandled = !is_kind;
    PUBLISH(slot->shown.method, msv_reserved.root_dealloc);
    PUBLISH(slot->shown.version, is_kind ? msv_next_serial() : MSV_VERSION_ABSENT);
    msv_publish_entry(cls, slot);
}

/* With no memory for a slot, the answer simply stays uncached. So does a traced class's. */
msv_class_slot *msv_fill_slot(msv_class *cls, const msv_selector *selector, const msv_method *running,
                              const msv_method *method, bool asked) {
    bool is_plain_send = !running && !selector->reserved;
    if (UNLIKELY(msv_tracer) && is_plain_send && msv_tracer->traces(cls))
        return NULL;
    msv_class_slot *ordinary = slot_for(cls, selector, msv_question_for(selector, NULL));
    msv_class_slot *slot =
        ordinary && running ? slot_for(cls, selector, msv_question_for(selector, running)) : ordinary;
    if (!slot || slot->shown.version != MSV_VERSION_RETIRED)
        return slot;
    if (running)
        add_sibling(ordinary, slot);
    slot->asked = asked;
    bool is_unplaced = !method && is_plain_send && !has_reserved(cls, msv_reserved.forward);
    bool may_be_received = !method && !selector->reserved && has_reserved(cls, msv_reserved.receive);
    __atomic_store_n(&slot->may_be_received, may_be_received, __ATOMIC_RELAXED);
    slot->unhandled = is_unplaced && !may_be_received;
    if (is_unplaced && may_be_received && selector->offering) {
        fill_with_offering(slot, selector->offering);
        return slot;
    }
    if (method) {
        if (is_plain_send && msv_needs_no_call(method))
            msv_secure_entry(cls, slot);
        msv_announce_release(&method->code); /* whoever finds it here takes no lock */
        PUBLISH(slot->shown.method, method);
    }
    PUBLISH(slot->shown.version, method ? msv_next_serial() : MSV_VERSION_ABSENT);
    msv_publish_entry(cls, slot);
    if (method && is_plain_send)
        msv_fill_guards(cls, slot);
    if (method && !running && selector->fast_entries)
        msv_fill_fast_entries(cls, method);
    return slot;
}

/* Gives NULL if all the ways are other classes', or if another thread is filling one for this class. */
static msv_way *way_for(msv_inline_cache *cache, const msv_class *cls, const msv_slot *slot) {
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

/* A send that finds the word it expects goes straight to a field, so for a constant it expects one that no entry has. */
static uint64_t accessor_to_expect(const msv_method *method) {
    uint64_t no_offset = UINT64_MAX << MSV_ACCESSOR_SHIFT;
    return msv_is_constant(method) ? no_offset | method->selector->key : msv_accessor_of(method);
}

void msv_fill_way(msv_site *site, const msv_reading *reading) {
    msv_inline_cache *cache = (msv_inline_cache *)site;
    const msv_slot *slot = &reading->slot->shown;
    const msv_class *cls = ACQUIRE(slot->isa);
    msv_way *way = way_for(cache, cls, slot);
    if (!way)
        return;
    __atomic_store_n(&way->version, reading->version, __ATOMIC_RELEASE);
    __atomic_store_n(&way->slot, slot, __ATOMIC_RELEASE);
    __atomic_store_n(&way->isa, cls, __ATOMIC_RELEASE);
    if (msv_needs_no_call(reading->method))
        __atomic_store_n(&cache->accessor, accessor_to_expect(reading->method), __ATOMIC_RELAXED);
}

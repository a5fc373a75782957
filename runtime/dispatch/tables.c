/* Each class's table: its slots in buckets, and for each bucket an entry that sends read with no call and no lock.
 * - An entry belongs to its bucket's first slot for as long as the table lives, so a send that has matched its key reads
 *   a method for that key, if perhaps a newer one.
 * - A fill stores the method and then the key. A change spoils the key, and leaves the method for racing sends.
 * - A constant is stored before its accessor word, and is left likewise. Nothing but a constant is ever stored there.
 * - A slot that does not own its entry is found by msv_lookup. The table grows to prevent that: at once for a slot that
 *   has a shortcut, after a while for one that is looked up often, and for others only while it stays in proportion.
 * - Growth fills the new table, publishes it, and then the mask. A send reads the mask first, so it stays in bounds; with
 *   the old mask and the new table, it may look in the wrong entry, and miss.
 * - An outgrown table is never written again. A send that is still in it began before any later change, so it may run the
 *   old method. Such sends are invisible, so the table lives as long as its class. Tables at least double, so together
 *   the outgrown ones are smaller than the one in use. */
#include "dispatch.h"

enum { MOST_ENTRIES_FOR_A_SLOT = 8, LOOKUPS_UNTIL_HOT = 256, SIZE_ANY_HOT_SLOT_MAY_HAVE = 256 };
#define LARGEST_SIZE (UINT32_MAX / sizeof(msv_entry)) /* that a class's mask can cover */

static msv_entry *owned_entry(msv_slot_table *table, const msv_class_slot *slot) {
    size_t index = msv_index_for(table, slot->question.key);
    return slot->need != MSV_NEED_NONE && msv_buckets(table)[index] == slot ? &table->entries[index] : NULL;
}

static void fill_accessor(msv_entry *entry, const msv_method *method) {
    if (msv_is_constant(method))
        PUBLISH(entry->constant, msv_record_of(method)->shortcut);
    if (msv_needs_no_call(method))
        PUBLISH(entry->accessor, msv_accessor_of(method));
}

static void fill_entry(msv_slot_table *table, msv_class_slot *slot) {
    bool is_unhandled = slot->shown.version == MSV_VERSION_ABSENT && slot->unhandled;
    bool responds = msv_has_method(slot) && slot->shown.method != slot->shown.method->selector->offering;
    bool has_answer = slot->need != MSV_NEED_NONE && (responds || is_unhandled);
    msv_entry *entry = has_answer ? owned_entry(table, slot) : NULL;
    __atomic_store_n(&slot->patience, has_answer && !entry ? LOOKUPS_UNTIL_HOT : 0, __ATOMIC_RELAXED);
    if (!entry)
        return;
    if (is_unhandled) {
        PUBLISH(entry->key, slot->question.key + MSV_KEY_UNHANDLED);
        return;
    }
    PUBLISH(entry->method, slot->shown.method);
    PUBLISH(entry->key, slot->question.key);
    if (slot->need == MSV_NEED_SHORTCUT)
        fill_accessor(entry, slot->shown.method);
}

void msv_publish_entry(msv_class *cls, msv_class_slot *slot) { fill_entry(cls->state->table, slot); }

void msv_retire_entry(msv_class *cls, const msv_class_slot *slot) {
    msv_entry *entry = owned_entry(cls->state->table, slot);
    if (!entry)
        return;
    PUBLISH(entry->accessor, MSV_KEY_UNKNOWN);
    PUBLISH(entry->key, MSV_KEY_UNKNOWN);
}

/* A slot displaces a less needy one only in a table that no send has seen. A reader that follows a link as it changes
 * misses the slot, and takes the lock. */
static void add_to_bucket(msv_slot_table *table, msv_class_slot *slot, bool may_displace) {
    msv_class_slot **place = &msv_buckets(table)[msv_index_for(table, slot->question.key)];
    msv_class_slot *first = *place;
    if (first && !(may_displace && slot->need > first->need))
        place = &first->next;
    PUBLISH(slot->next, *place);
    PUBLISH(*place, slot);
}

static bool grow(msv_class *cls, size_t size) {
    if (size > LARGEST_SIZE)
        return false;
    msv_slot_table *table = msv_malloc(sizeof *table + size * (sizeof(msv_entry) + sizeof(msv_class_slot *)));
    if (!table)
        return false;
    msv_slot_table *old = cls->state->table;
    *table = (msv_slot_table){.outgrown = old, .size = size};
    for (size_t i = 0; i < size; i++) {
        table->entries[i] = (msv_entry)MSV_EMPTY_ENTRY;
        msv_buckets(table)[i] = NULL;
    }
    if (old) {
        table->slot_count = old->slot_count;
        EACH_SLOT (slot, old)
            add_to_bucket(table, slot, true);
        EACH_SLOT (slot, table)
            fill_entry(table, slot);
    }
    cls->state->table = table;
    PUBLISH(cls->entries, table->entries);
    PUBLISH(cls->mask, (size - 1) * sizeof(msv_entry));
    return true;
}

/* The smallest larger size at which the slot would share its bucket with none that is as needy, or SIZE_MAX. */
static size_t size_to_own_entry(const msv_slot_table *table, const msv_class_slot *slot) {
    size_t size = 2 * (size_t)table->size;
    EACH_NODE (rival, msv_buckets(table)[msv_index_for(table, slot->question.key)]) {
        if (rival == slot || rival->need < slot->need)
            continue;
        msv_key differing_bits = (rival->question.key ^ slot->question.key) / sizeof(msv_entry);
        if (!differing_bits)
            return SIZE_MAX;
        size_t parting_size = (size_t)2 << __builtin_ctzl(differing_bits);
        if (parting_size > size)
            size = parting_size;
    }
    return size;
}

/* Many an own class only ever has one slot. Any other has one for dealloc too. */
static size_t first_size(const msv_class *cls) { return cls->object ? 1 : 2; }

/* Only the first table is essential: a later one that cannot be had costs speed alone. */
bool msv_file_slot(msv_class *cls, msv_class_slot *slot) {
    if (!cls->state->table && !grow(cls, first_size(cls)))
        return false;
    msv_slot_table *table = cls->state->table;
    add_to_bucket(table, slot, false);
    table->slot_count++;
    bool lacks_entry = slot->need != MSV_NEED_NONE && !owned_entry(table, slot);
    size_t wanted_size = lacks_entry ? size_to_own_entry(table, slot) : SIZE_MAX;
    if (wanted_size <= (size_t)table->slot_count * MOST_ENTRIES_FOR_A_SLOT)
        grow(cls, wanted_size);
    else if (table->slot_count > table->size)
        grow(cls, 2 * (size_t)table->size);
    return true;
}

/* Super sends have no shortcuts. Other keys are counted from the first, so twice their number parts any two. */
void msv_secure_entry(msv_class *cls, msv_class_slot *slot) {
    slot->need = MSV_NEED_SHORTCUT;
    if (!owned_entry(cls->state->table, slot))
        grow(cls, size_to_own_entry(cls->state->table, slot));
}

/* The keys of super sends may differ only in their high bits, so the size has a bound. */
void msv_favour_hot_slot(msv_class_slot *slot) {
    msv_class *cls = (msv_class *)slot->shown.isa;
    if (!cls || slot->need == MSV_NEED_NONE || owned_entry(cls->state->table, slot))
        return;
    if (slot->need < MSV_NEED_HOT)
        slot->need = MSV_NEED_HOT;
    size_t size = size_to_own_entry(cls->state->table, slot);
    if (size <= SIZE_ANY_HOT_SLOT_MAY_HAVE || size <= 2 * msv_key_count())
        grow(cls, size);
}

void msv_free_tables(msv_class *cls) {
    while (cls->state->table) {
        msv_slot_table *table = cls->state->table;
        cls->state->table = table->outgrown;
        msv_free(table);
    }
    memset(cls->near_guards, 0, sizeof cls->near_guards);
    cls->mask = 0;
    cls->entries = msv_no_entries;
}

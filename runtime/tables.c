/* Each class's table: its slots in buckets, and for each bucket an entry that sends read with no call and no lock.
 * - An entry belongs to its bucket's first slot for as long as the table lives, so a send that has matched its key reads
 *   a method for that key, if perhaps a newer one.
 * - A fill stores the method first and the key last. A change marks the key, and leaves the method for racing sends.
 * - `guard` and `accessor` each stand alone. A guard says that the class resolves its record's selector to that record,
 *   and likewise for each of the record's companions, so one test covers a run of sends.
 * - A slot that does not own its entry is found by msv_lookup. The table grows to prevent that: without limit for a slot
 *   that has a guard or an offset, and for others while it stays in proportion.
 * - Readers are invisible, so an outgrown table lives as long as its class. Tables at least double, so together they are
 *   no larger than the one in use. */
#include "slots.h"

enum { FIRST_SIZE = 2, MOST_ENTRIES_FOR_A_SLOT = 8 };

#define EMPTY_ENTRY {.key = MSV_KEY_UNKNOWN, .accessor = MSV_KEY_UNKNOWN}
const msv_entry msv_no_entries[1] = {EMPTY_ENTRY};

/* Inlined code gets the static record as its hidden argument. The pass inlines an MSV_FUNCTION, for one selector,
 * only if it ignores that argument, so there the record that it was made from will do. */
const msv_method *msv_guarded_record(const msv_method *method) {
    const msv_method *origin = msv_origin(method);
    if (!msv_record_of(origin)->guarded)
        return NULL;
    if (origin == method)
        return method;
    bool is_function = MSV_TAG_KIND(origin->tag) == MSV_RECORD_FUNCTION;
    return is_function && msv_intern_declaration(msv_record_of(origin)->declaration) == method->selector ? origin
                                                                                                         : NULL;
}

static bool companions_hold(msv_class *cls, const msv_method *guarded) {
    bool hold = true;
    for (const msv_method *const *each = msv_record_of(guarded)->companions; each && *each; each++) {
        msv_selector *selector = msv_intern_declaration(msv_record_of(*each)->declaration);
        bool cacheable;
        selector->is_companion = selector->looked_up = true;
        hold = hold && msv_resolve(cls, selector, NULL, NULL, &cacheable) == *each;
    }
    return hold;
}

static msv_entry *owned_entry(const msv_slot_table *table, const msv_filed_slot *filed) {
    if (!filed->has_entry || *msv_bucket_for(table, filed->question.key) != filed)
        return NULL;
    return (msv_entry *)&table->entries[filed->question.key / sizeof(msv_entry) & (table->size - 1)];
}

static const msv_method **near_place(msv_class *cls, const msv_method *guarded) {
    return guarded && msv_record_of(guarded)->near_guard ? &cls->near_guards[msv_record_of(guarded)->near_guard - 1]
                                                         : NULL;
}

static void fill_entry(msv_class *cls, msv_entry *entry, const msv_filed_slot *filed) {
    msv_key key = filed->question.key;
    if (filed->slot.version <= MSV_VERSION_ABSENT) {
        if (filed->slot.version == MSV_VERSION_ABSENT && filed->unhandled)
            PUBLISH(entry->key, key + MSV_KEY_UNHANDLED);
        return;
    }
    const msv_method *method = filed->slot.method;
    PUBLISH(entry->method, method);
    PUBLISH(entry->key, key);
    if (key != method->selector->key) /* a super send's */
        return;
    if (msv_record_of(method)->accessor_offset)
        PUBLISH(entry->accessor, msv_accessor_of(method));
    const msv_method *guarded = msv_guarded_record(method);
    if (!guarded || !companions_hold(cls, guarded))
        return;
    PUBLISH(entry->guard, guarded);
    const msv_method **near = near_place(cls, guarded);
    if (near && !*near)
        PUBLISH(*near, guarded);
}

void msv_publish_entry(msv_class *cls, const msv_filed_slot *filed) {
    msv_entry *entry = owned_entry(msv_table_of(cls->entries), filed);
    if (entry)
        fill_entry(cls, entry, filed);
}

void msv_retire_entry(msv_class *cls, const msv_filed_slot *filed) {
    msv_entry *entry = owned_entry(msv_table_of(cls->entries), filed);
    if (!entry)
        return;
    const msv_method **near = near_place(cls, entry->guard);
    if (near && *near == entry->guard)
        PUBLISH(*near, NULL);
    PUBLISH(entry->guard, NULL);
    PUBLISH(entry->accessor, MSV_KEY_UNKNOWN);
    PUBLISH(entry->key, MSV_KEY_UNKNOWN);
}

static int claim_to_entry(const msv_filed_slot *filed) { return filed->pinned + filed->has_entry; }

/* A slot goes first only in a table that no send has seen. A reader that follows a link as it changes misses the slot,
 * and takes the lock. */
static void add_to_bucket(msv_slot_table *table, msv_filed_slot *filed, bool may_go_first) {
    msv_filed_slot **place = msv_bucket_for(table, filed->question.key);
    if (*place && !(may_go_first && claim_to_entry(filed) > claim_to_entry(*place)))
        place = &(*place)->next;
    PUBLISH(filed->next, *place);
    PUBLISH(*place, filed);
}

static bool grow(msv_class *cls, size_t size) {
    msv_slot_table *old = msv_table_of(cls->entries);
    msv_slot_table *table = malloc(sizeof *table + size * (sizeof(msv_entry) + sizeof(msv_filed_slot *)));
    if (!table)
        return false;
    *table = (msv_slot_table){old, size};
    for (size_t i = 0; i < size; i++) {
        table->entries[i] = (msv_entry)EMPTY_ENTRY;
        *msv_bucket_for(table, i * sizeof(msv_entry)) = NULL;
    }
    EACH_SLOT(filed, old)
    add_to_bucket(table, filed, true);
    EACH_SLOT(filed, table)
    if (owned_entry(table, filed))
        fill_entry(cls, owned_entry(table, filed), filed);
    PUBLISH(cls->entries, table->entries);
    PUBLISH(cls->mask, (size - 1) * sizeof(msv_entry));
    return true;
}

/* The smallest size at which the slot would share its bucket with no other that has as good a claim to the entry. */
static size_t size_to_own_entry(const msv_slot_table *table, const msv_filed_slot *filed) {
    size_t size = 2 * table->size;
    for (const msv_filed_slot *rival = *msv_bucket_for(table, filed->question.key); rival; rival = rival->next) {
        msv_key difference = (rival->question.key ^ filed->question.key) / sizeof(msv_entry);
        if (rival == filed || claim_to_entry(rival) < claim_to_entry(filed))
            continue;
        if (!difference)
            return SIZE_MAX;
        size_t parting_size = 2 * (difference & -difference);
        size = parting_size > size ? parting_size : size;
    }
    return size;
}

/* Fails only if the class has no table, and there is no memory for one. */
bool msv_file_slot(msv_class *cls, msv_filed_slot *filed) {
    if (!msv_table_of(cls->entries) && !grow(cls, FIRST_SIZE))
        return false;
    msv_slot_table *table = msv_table_of(cls->entries);
    add_to_bucket(table, filed, false);
    size_t count = ++cls->state->slot_count;
    size_t size = filed->has_entry && !owned_entry(table, filed) ? size_to_own_entry(table, filed) : SIZE_MAX;
    if (size <= count * MOST_ENTRIES_FOR_A_SLOT)
        grow(cls, size);
    else if (count > table->size)
        grow(cls, 2 * table->size);
    return true;
}

/* Pinned slots are those of ordinary sends, whose keys differ and are no larger than the number of selectors. */
void msv_pin_slot(msv_class *cls, msv_filed_slot *filed) {
    filed->pinned = true;
    const msv_slot_table *table = msv_table_of(cls->entries);
    if (!owned_entry(table, filed))
        grow(cls, size_to_own_entry(table, filed));
}

void msv_free_tables(msv_class *cls) {
    for (msv_slot_table *table = msv_table_of(cls->entries), *outgrown; table; table = outgrown) {
        outgrown = table->outgrown;
        free(table);
    }
    memset(cls->near_guards, 0, sizeof cls->near_guards);
    cls->mask = 0;
    cls->entries = msv_no_entries;
}

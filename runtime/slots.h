/* Slots, and the table in which each class keeps them. slots.c states the protocol. */
#ifndef MISSIVE_SLOTS_H
#define MISSIVE_SLOTS_H

#include "runtime.h"

#pragma GCC visibility push(hidden)

enum { MSV_VERSION_RETIRED, MSV_VERSION_ABSENT }; /* any other version says that the slot's method is right */

/* What a slot is for. A super send starts `after` the running method, or after its owner. */
typedef struct {
    msv_key key;
    const void *after;
} msv_question;

typedef struct msv_filed_slot {
    msv_slot slot;
    msv_question question;
    struct msv_filed_slot *next;    /* in its bucket */
    struct msv_filed_slot *sibling; /* among the slots that a change of its selector retires, or in the pool */
    bool asked;                     /* a lookup function had a say, so the answer is not a subclass's too */
    bool unhandled;                 /* there is no method, and no forwarder either */
    bool has_entry;                 /* some send probes for it */
    bool pinned;                    /* it has had a guard or an offset, which are no use without an entry */
} msv_filed_slot;

/* The entries are followed by as many buckets. A bucket's first slot owns the entry. */
typedef struct msv_slot_table {
    struct msv_slot_table *outgrown; /* readers may still be in it */
    size_t size;
    msv_entry entries[];
} msv_slot_table;

extern uint64_t msv_changes; /* how many have been made, to any class */

/* Sends probe for an ordinary send, and for a super send of the running method's own selector. The runtime's chains have
 * keys of their own, so that no super send follows one. */
static inline msv_question msv_question_for(const msv_selector *selector, const msv_method *running) {
    if (!running)
        return (msv_question){selector->key, NULL};
    if (running->selector == selector && !msv_is_chained(selector))
        return (msv_question){(uintptr_t)running, NULL};
    bool starts_after_owner = running->selector != selector && !(running->flags & MSV_METHOD_BORROWED);
    const void *after = starts_after_owner ? (const void *)running->owner : running;
    return (msv_question){selector->key ^ (uintptr_t)after, after};
}

static inline msv_slot_table *msv_table_of(const msv_entry *entries) {
    return entries == msv_no_entries ? NULL : CONTAINER_OF(entries, msv_slot_table, entries);
}

static inline msv_filed_slot **msv_bucket_for(const msv_slot_table *table, msv_key key) {
    msv_filed_slot **buckets = (msv_filed_slot **)(table->entries + table->size);
    return &buckets[key / sizeof(msv_entry) & (table->size - 1)];
}

/* Takes no lock. It may miss a slot while the table grows. */
static inline msv_filed_slot *msv_find_slot(const msv_class *cls, msv_question question) {
    const msv_slot_table *table = msv_table_of(ACQUIRE(cls->entries));
    msv_filed_slot *filed = LIKELY(table) ? ACQUIRE(*msv_bucket_for(table, question.key)) : NULL;
    while (filed && UNLIKELY(filed->question.key != question.key || filed->question.after != question.after))
        filed = ACQUIRE(filed->next);
    return filed;
}

/* What a class's slot said at one moment. Unless the version is MSV_VERSION_RETIRED, the method is right, or rightly NULL. */
typedef struct {
    const msv_filed_slot *filed;
    uint64_t version;
    const msv_method *method;
} msv_reading;

/* Takes no lock. */
static inline msv_reading msv_read_slot(const msv_class *cls, const msv_selector *selector, const msv_method *running) {
    const msv_filed_slot *filed = msv_find_slot(cls, msv_question_for(selector, running));
    uint64_t version = LIKELY(filed) ? ACQUIRE(filed->slot.version) : MSV_VERSION_RETIRED;
    return (msv_reading){filed, version, version > MSV_VERSION_ABSENT ? ACQUIRE(filed->slot.method) : NULL};
}

static inline uint64_t msv_accessor_of(const msv_method *method) {
    return (uint64_t)msv_record_of(method)->accessor_offset << MSV_ACCESSOR_SHIFT | method->selector->key;
}

/* tables.c, all locked */
bool msv_file_slot(msv_class *cls, msv_filed_slot *filed);
void msv_pin_slot(msv_class *cls, msv_filed_slot *filed);
void msv_publish_entry(msv_class *cls, const msv_filed_slot *filed);
void msv_retire_entry(msv_class *cls, const msv_filed_slot *filed);
void msv_free_tables(msv_class *cls);
const msv_method *msv_guarded_record(const msv_method *method);
#define EACH_SLOT(each, table)                                                                              \
    for (size_t each##_place = 0; (table) && each##_place < (table)->size; each##_place++)                  \
        for (msv_filed_slot *each = *msv_bucket_for(table, each##_place * sizeof(msv_entry)), *each##_next; \
             each && (each##_next = each->next, true); each = each##_next)

/* fast.c, all locked. A NULL selector stands for every selector. */
void msv_fill_fast_entries(msv_class *cls, const msv_method *method);
void msv_clear_fast_entries(msv_class *cls, const msv_selector *selector);
void msv_free_fast_entries(msv_class *cls);

/* slots.c, all locked but msv_fill_way. A NULL selector stands for every selector. */
const msv_filed_slot *msv_fill_slot(msv_class *cls, const msv_selector *selector, const msv_method *running,
                                    const msv_method *method, bool asked);
void msv_fill_way(msv_site *site, const msv_reading *reading);
void msv_retire(msv_class *cls, const msv_selector *selector);  /* in one class */
void msv_changed(msv_class *cls, const msv_selector *selector); /* in cls and all that inherit from it */
void msv_pool_slots(msv_class *cls);

#pragma GCC visibility pop

#endif

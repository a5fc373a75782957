/* How a send finds its method, and the caches that spare it the search. slots.c states the protocol. */
#ifndef MISSIVE_RUNTIME_DISPATCH_H
#define MISSIVE_RUNTIME_DISPATCH_H

#include "../classes/classes.h"

#pragma GCC visibility push(hidden)

enum { MSV_VERSION_RETIRED, MSV_VERSION_ABSENT }; /* any other version says that the slot's method is right */

/* What a slot is for. `after` is the running method, for a question that no send probes for. */
typedef struct {
    msv_key key;
    const void *after;
} msv_question;

/* How much a slot stands to gain from an entry. */
typedef enum __attribute__((packed)) {
    MSV_NEED_NONE,    /* no send probes for it */
    MSV_NEED_PROBE,   /* without one, its sends call msv_lookup */
    MSV_NEED_HOT,     /* and they have done so often */
    MSV_NEED_SHORTCUT /* it has had a far guard, a field's offset or a constant, which sends find only there */
} msv_need;

typedef struct msv_class_slot {
    msv_slot shown; /* the part that ways read */
    msv_question question;
    struct msv_class_slot *next;    /* in its bucket, or in the pool */
    struct msv_class_slot *sibling; /* among the slots that a change of its selector retires */
    uint16_t patience;              /* the lookups left until it is hot; 0 if it has an entry, or no use for one */
    msv_need need;
    bool asked;           /* a lookup function had a say, so the answer is not a subclass's too */
    bool unhandled;       /* there is no method, no forwarder and no msv_receive */
    bool may_be_received; /* there is no method, but there is an msv_receive */
} msv_class_slot;

/* The entries are followed by as many buckets. A bucket's first slot owns the entry at the same index. */
typedef struct msv_slot_table {
    struct msv_slot_table *outgrown;
    uint32_t size, slot_count;
    msv_entry entries[];
} msv_slot_table;

static inline msv_class_slot **msv_buckets(const msv_slot_table *table) {
    return (msv_class_slot **)(table->entries + table->size);
}

static inline size_t msv_index_for(const msv_slot_table *table, msv_key key) {
    return key / sizeof(msv_entry) & (table->size - 1);
}

static inline bool msv_has_method(const msv_class_slot *slot) { return slot->shown.version > MSV_VERSION_ABSENT; }

/* The keys are those that sends probe with. The runtime's chains have questions of their own, so that no super send
 * follows one. */
static inline msv_question msv_question_for(const msv_selector *selector, const msv_method *running) {
    if (!running)
        return (msv_question){selector->key, NULL};
    if (!msv_is_chained(selector)) {
        msv_key key = running->selector == selector ? (uintptr_t)running : msv_key_after(running, selector->key);
        if (key)
            return (msv_question){key, NULL};
    }
    return (msv_question){selector->key ^ (uintptr_t)running, running};
}

/* Takes no lock. It may miss a slot while the table grows. */
static inline msv_class_slot *msv_find_slot(const msv_class *cls, msv_question question) {
    const msv_entry *entries = ACQUIRE(cls->entries);
    if (UNLIKELY(entries == msv_no_entries))
        return NULL;
    const msv_slot_table *table = CONTAINER_OF(entries, msv_slot_table, entries);
    msv_class_slot *slot = ACQUIRE(msv_buckets(table)[msv_index_for(table, question.key)]);
    while (slot && UNLIKELY(slot->question.key != question.key || slot->question.after != question.after))
        slot = ACQUIRE(slot->next);
    return slot;
}

/* What a class's slot said at one moment. Unless the version is MSV_VERSION_RETIRED, the method is right, or rightly NULL. */
typedef struct {
    msv_class_slot *slot;
    uint64_t version;
    const msv_method *method;
} msv_reading;

/* Takes no lock. */
static inline msv_reading msv_read_slot(const msv_class *cls, const msv_selector *selector, const msv_method *running) {
    msv_class_slot *slot = msv_find_slot(cls, msv_question_for(selector, running));
    uint64_t version = LIKELY(slot) ? ACQUIRE(slot->shown.version) : MSV_VERSION_RETIRED;
    return (msv_reading){slot, version, version > MSV_VERSION_ABSENT ? ACQUIRE(slot->shown.method) : NULL};
}

/* guard_records.c, all locked */
typedef struct {
    const msv_selector *selector;
    uint64_t content;
} msv_companion;
typedef struct {
    msv_node node;
    size_t files;
    msv_key key; /* 0 until it first has companions */
    msv_companion *companions;
    uint16_t companion_count;
    uint16_t near_guard; /* as in its records */
    msv_guard_number number;
} msv_guard;
enum { MSV_VACATED = 1 }; /* a near guard that is no guard's number */
bool msv_add_guard(msv_guard_record *record);
void msv_forget_guard(msv_guard_record *record); /* as its image is unmapped; it need not have been added */
msv_guard *msv_next_guard(uint64_t content, const msv_guard *previous); /* whose first method has that content */
#define EACH_GUARD_FOR(each, content) \
    for (msv_guard *each = msv_next_guard(content, NULL); each; each = msv_next_guard(content, each))

/* guards.c, all locked */
void msv_fill_guards(msv_class *cls, msv_class_slot *slot); /* for an ordinary slot, once it has its method */
void msv_clear_near_guards(msv_class *cls, const msv_method *method);
bool msv_guard_vouches_for(const msv_method *method, const msv_selector *companion); /* any guard for the method */

/* An accessor's word has the selector's key and the field's offset together, so a send need not match the entry's key. */
static inline bool msv_needs_no_call(const msv_method *method) {
    return msv_origin(method)->flags & (MSV_METHOD_ACCESSOR | MSV_METHOD_CONSTANT) &&
           !(method->flags & MSV_METHOD_NOTED);
}
static inline bool msv_is_constant(const msv_method *method) {
    return msv_origin(method)->flags & MSV_METHOD_CONSTANT && msv_needs_no_call(method);
}
static inline uint64_t msv_accessor_of(const msv_method *method) {
    uint64_t offset = msv_is_constant(method) ? 0 : msv_record_of(method)->shortcut;
    if (offset >= MSV_PRIVATE_SHORTCUT)
        offset = *(const msv_offset *)(offset % MSV_PRIVATE_SHORTCUT) + offset / MSV_PRIVATE_SHORTCUT - 1;
    return offset << MSV_ACCESSOR_SHIFT | method->selector->key;
}

/* tables.c, all locked */
bool msv_file_slot(msv_class *cls, msv_class_slot *slot);
void msv_secure_entry(msv_class *cls, msv_class_slot *slot);
void msv_favour_hot_slot(msv_class_slot *slot);
void msv_publish_entry(msv_class *cls, msv_class_slot *slot);
void msv_retire_entry(msv_class *cls, const msv_class_slot *slot);
void msv_free_tables(msv_class *cls);

/* Locked. The body may move the slot to another list. */
#define EACH_SLOT(each, table)                                                  \
    for (size_t each##_index = 0; each##_index < (table)->size; each##_index++) \
        EACH_NODE (each, msv_buckets(table)[each##_index])

/* fast.c, all locked. A NULL selector stands for every selector. */
void msv_fill_fast_entries(msv_class *cls, const msv_method *method);
void msv_clear_fast_entries(msv_class *cls, const msv_selector *selector);
void msv_free_fast_entries(msv_class *cls);

/* slots.c */
msv_class_slot *msv_fill_slot(msv_class *cls, const msv_selector *selector, const msv_method *running,
                              const msv_method *method, bool asked);             /* locked */
void msv_fill_guard_slot(msv_class *cls, msv_class_slot *ordinary, msv_key key); /* locked */
void msv_fill_kind_slot(msv_class *cls, msv_key key, bool is_kind);              /* locked */
void msv_pool_slots(msv_class *cls);                                             /* locked */
void msv_fill_way(msv_site *site, const msv_reading *reading);

/* retire.c, all locked. A NULL selector stands for every selector. */
extern uint64_t msv_changes; /* how many have been made, to any class; it may be read with no lock */
void msv_retire(msv_class *cls, const msv_selector *selector);  /* in one class */
void msv_changed(msv_class *cls, const msv_selector *selector); /* in cls and all that inherit from it */
void msv_retire_everywhere(const msv_selector *selector);       /* so that its slots are filled afresh */

/* ancestors.c, locked */
const msv_method *msv_resolve_by_ancestors(msv_class *cls, const msv_selector *selector, const msv_method *after,
                                           bool *cacheable);

/* admission.c, locked. It may unlock meanwhile. */
void msv_admit(const void *receiver);

/* search.c. `after` is the running method of a super send, and `site` has ways to refill; either may be NULL.
 * A target with no method has the receiver whose msv_receive should be offered the send, or NULL. */
msv_target msv_reach(void *receiver, const msv_selector *selector, const msv_method *after, msv_site *site);
void msv_count_lookup(msv_class_slot *slot); /* that had to find the slot with no entry */
const msv_method *msv_method_for(const void *receiver, const msv_selector *selector, const msv_method *after);

/* finders.c, locked. It unlocks meanwhile. */
const msv_method *msv_ask(const msv_method *finder, const void *receiver, msv_class *cls, const msv_selector *selector,
                          const msv_method *after, bool *cacheable);

/* late.c. The targets are pinned for the sender. */
void msv_note_ways_to(const msv_reading *reading, const msv_method *after); /* locked */
msv_target msv_reach_and_pin(void *receiver, const msv_selector *selector, const msv_method *after);
msv_target msv_look_up_at_gate(void *receiver, const msv_method *method); /* gives it or its successor */

/* detours.c */
typedef struct {
    bool (*traces)(const msv_class *cls); /* locked */
    bool (*deliver)(const msv_message *message);
} msv_tracing;
extern const msv_tracing *msv_tracer; /* NULL, unless messages/tracing.c has set it as the process started */
bool msv_is_traced(const void *receiver, const msv_selector *selector);

/* From messages/receiving.c, which a static link has only if the program has a use for it. It gives a method that takes this
 * thread's next send as a message, and traces it or else offers it to msv_receive. NULL is a refusal. */
typedef struct {
    const msv_method *after; /* the sender of a super send */
    msv_site *optional;      /* the site of an optional one */
    bool is_traced;
} msv_detour;
const msv_method *msv_detour_for(const msv_selector *selector, msv_detour detour);

/* detours.c. The first gives NULL unless the send is traced. The second gives a method to a target that has only a receiver. */
const msv_method *msv_tracing_method(const void *receiver, const msv_selector *selector, msv_site *optional);
msv_target msv_or_offer(msv_target reached, const msv_selector *selector, msv_detour detour);

/* unhandled.c */
extern msv_unhandled_handler *msv_current_unhandled_handler;
void msv_unhandled(void *receiver, const msv_selector *selector, const char *spelling, bool is_super);

#pragma GCC visibility pop

#endif

/* Guards: the words that tell a send that its receiver's class still runs the method that it has inlined.
 * - A plain guard holds while the class's method for a selector has a given content. A merged guard also needs its
 *   companions, so one test covers a run of sends. Each is filled and retired with the slot of its first method.
 * - A send first tests one of the class's near guards, at an index that the pass chose. It has the content for a plain guard,
 *   and the record's address for a merged one. Neither can be mistaken for another selector's.
 * - The first guard to come keeps that place until it is retired. Any other is a far guard: the send probes with the guard's key,
 *   and tests the content of the method that it finds. A plain guard's key is its selector's. A merged one has a key and a slot
 *   of its own, which is filled only while its companions hold.
 * - A send probes only if the near guard is not 0, so a place that is given up is marked as vacated.
 * - Files know nothing of each other's guards, and one that fails takes no place, so it costs no other anything. */
#include "dispatch.h"

/* It is filed under the content of its first method. Files that have the same plain guard share one. */
typedef struct {
    msv_node node;
    unsigned near_guard;
    size_t files;
    const msv_guard_record *merged; /* or NULL */
    bool withdrawn;                 /* it never holds again, but its sends may still be using its key */
    msv_key key;                    /* 0 until it is first merged */
} guard;

enum { VACATED = 1 }; /* no send tests for it */

static msv_table guards;
static msv_node *spare_guards; /* slots are never freed, so keys are used again */

static guard *first_for(size_t hash, msv_node *from) {
    EACH_NODE (node, from)
        if (node->hash == hash)
            return ITEM_OF(node, guard);
    return NULL;
}

/* An address has no variety in its low bits. This is a bijection, so equal hashes are equal contents. */
static size_t hash_of(uint64_t content) { return content ^ content >> 7; }

#define EACH_GUARD_FOR(each, content)                                                          \
    for (guard *each = first_for(hash_of(content), msv_bucket(&guards, hash_of(content))); each; \
         each = first_for(each->node.hash, each->node.next))

static msv_expected_method *methods_of(const msv_guard_record *record) { return (msv_expected_method *)(record + 1); }

static msv_selector *selector_of(const msv_expected_method *expected) {
    return (msv_selector *)expected->declaration->selector;
}

/* ---- Filling and clearing ---- */

static bool companions_hold(msv_class *cls, const msv_guard_record *record) {
    for (size_t i = 1; i < record->count; i++) {
        const msv_expected_method *companion = &methods_of(record)[i];
        bool cacheable;
        const msv_method *method = msv_resolve(cls, selector_of(companion), NULL, NULL, &cacheable);
        if (!method || method->content != companion->content)
            return false;
    }
    return true;
}

static uint64_t word_of(const guard *each, const msv_method *method) {
    return each->merged ? (uintptr_t)each->merged : method->content;
}

static void fill_guard(msv_class *cls, msv_class_slot *slot, const guard *holding) {
    uint64_t *near = holding->near_guard ? &cls->near_guards[holding->near_guard - 1] : NULL;
    if (near && (!*near || *near == VACATED))
        PUBLISH(*near, word_of(holding, slot->shown.method));
    else if (holding->merged)
        msv_fill_guard_slot(cls, slot, holding->key);
    else
        msv_secure_entry(cls, slot);
}

void msv_fill_guards(msv_class *cls, msv_class_slot *slot) {
    EACH_GUARD_FOR (each, slot->shown.method->content)
        if (!each->withdrawn && (!each->merged || companions_hold(cls, each->merged)))
            fill_guard(cls, slot, each);
}

void msv_clear_near_guards(msv_class *cls, const msv_method *method) {
    EACH_GUARD_FOR (each, method->content)
        if (each->near_guard && cls->near_guards[each->near_guard - 1] == word_of(each, method))
            PUBLISH(cls->near_guards[each->near_guard - 1], VACATED);
}

bool msv_guard_vouches_for(const msv_method *method, const msv_selector *companion) {
    EACH_GUARD_FOR (each, method->content)
        for (size_t i = 1; each->merged && i < each->merged->count; i++)
            if (selector_of(&methods_of(each->merged)[i]) == companion)
                return true;
    return false;
}

/* ---- Files' records, as they come and go ---- */

static size_t guards_in(const msv_guard_record *record) { return record->is_merged ? 1 : record->count; }

static guard *find_guard(const msv_guard_record *record, size_t index) {
    const msv_guard_record *merged = record->is_merged ? record : NULL;
    EACH_GUARD_FOR (each, methods_of(record)[index].content)
        if (each->merged == merged && each->near_guard == record->near_guard)
            return each;
    return NULL;
}

static guard *add_guard(const msv_guard_record *record, size_t index) {
    guard *added = spare_guards ? ITEM_OF(spare_guards, guard) : calloc(1, sizeof *added);
    if (!added)
        return NULL;
    spare_guards = added->node.next;
    *added = (guard){.near_guard = record->near_guard, .merged = record->is_merged ? record : NULL, .key = added->key};
    if (added->merged && !added->key)
        added->key = msv_new_key();
    msv_table_add(&guards, &added->node, hash_of(methods_of(record)[index].content));
    return added;
}

/* Near guards are cleared by way of their guards, so the slots are retired first. */
static void drop_guards(const msv_guard_record *record, size_t count) {
    bool has_retired = false;
    for (size_t i = 0; i < count; i++) {
        guard *dropped = find_guard(record, i);
        if (--dropped->files > 0)
            continue;
        if (!has_retired)
            msv_retire_everywhere(selector_of(methods_of(record)));
        has_retired = true;
        msv_table_remove(&guards, &dropped->node);
        dropped->node.next = spare_guards;
        spare_guards = &dropped->node;
    }
}

static bool read_methods(msv_guard_record *record) {
    for (size_t i = 0; i < record->count; i++) {
        msv_expected_method *expected = &methods_of(record)[i];
        if (expected->declaration && !msv_intern_declaration(expected->declaration))
            return false;
        msv_settle_content(&expected->content, &expected->names);
        if (record->is_merged && i > 0) {
            selector_of(expected)->is_companion = true;
            selector_of(expected)->looked_up = true;
        }
    }
    return true;
}

bool msv_add_guard(msv_guard_record *record) {
    if (!read_methods(record))
        return false;
    bool any_is_new = false;
    for (size_t i = 0; i < guards_in(record); i++) {
        guard *each = find_guard(record, i);
        if (!each)
            each = add_guard(record, i);
        if (!each) {
            drop_guards(record, i);
            return msv_refuse_memory();
        }
        any_is_new |= each->files++ == 0;
    }
    const msv_selector *selector = selector_of(methods_of(record));
    if (any_is_new)
        msv_retire_everywhere(selector);
    PUBLISH(record->key, record->is_merged ? find_guard(record, 0)->key : selector->key);
    return true;
}

/* A plain guard needs nothing of its record, and stays right. */
void msv_withdraw_guard(const msv_guard_record *record) {
    if (!record->key || !record->is_merged)
        return;
    msv_retire_everywhere(selector_of(methods_of(record)));
    find_guard(record, 0)->withdrawn = true;
}

void msv_forget_guard(msv_guard_record *record) {
    if (record->key)
        drop_guards(record, guards_in(record));
    PUBLISH(record->key, 0);
}

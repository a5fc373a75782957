/* The guards that loaded files have asked for. Equal guards are one, whichever files they come from, and it lasts as long as
 * any of those is mapped. Its number and its key then go to another: numbers are few, and slots are never freed. */
#include "dispatch.h"

static msv_table guards; /* by the content of the first method */
static msv_node *spare_guards;
static msv_guard_number last_number = MSV_VACATED;

/* An address has no variety in its low bits. This is a bijection, so equal hashes are equal contents. */
static size_t hash_of(uint64_t content) { return content ^ content >> 7; }

msv_guard *msv_next_guard(uint64_t content, const msv_guard *previous) {
    size_t hash = hash_of(content);
    EACH_NODE (node, previous ? previous->node.next : msv_bucket(&guards, hash))
        if (node->hash == hash)
            return ITEM_OF(node, msv_guard);
    return NULL;
}

static msv_expected_method *methods_of(const msv_guard_record *record) { return (msv_expected_method *)(record + 1); }

static msv_guard_number *numbers_of(const msv_guard_record *record) {
    return (msv_guard_number *)(methods_of(record) + record->count);
}

static size_t guards_in(const msv_guard_record *record) { return record->is_merged ? 1 : record->count; }

static size_t companions_in(const msv_guard_record *record) { return record->count - guards_in(record); }

static msv_selector *selector_at(const msv_guard_record *record, size_t index) {
    return (msv_selector *)methods_of(record)[index].declaration->selector;
}

/* A content is one selector's, so the selectors need no comparing. */
static bool has_same_terms(const msv_guard *guard, const msv_guard_record *record) {
    if (guard->near_guard != record->near_guard || guard->companion_count != companions_in(record))
        return false;
    for (size_t i = 0; i < guard->companion_count; i++)
        if (guard->companions[i].content != methods_of(record)[i + 1].content)
            return false;
    return true;
}

static msv_guard *find_guard(const msv_guard_record *record, size_t index) {
    EACH_GUARD_FOR (guard, methods_of(record)[index].content)
        if (has_same_terms(guard, record))
            return guard;
    return NULL;
}

/* Once the numbers have run out, new guards are far ones. */
static msv_guard *take_guard(void) {
    if (spare_guards) {
        msv_guard *spare = ITEM_OF(spare_guards, msv_guard);
        spare_guards = spare->node.next;
        return spare;
    }
    msv_guard *fresh = msv_calloc(1, sizeof *fresh);
    if (fresh)
        fresh->number = last_number < MSV_NO_GUARD_NUMBER ? ++last_number : MSV_NO_GUARD_NUMBER;
    return fresh;
}

static void spare_guard(msv_guard *guard) {
    msv_free(guard->companions);
    *guard = (msv_guard){.node.next = spare_guards, .number = guard->number, .key = guard->key};
    spare_guards = &guard->node;
}

static bool copy_companions(msv_guard *guard, const msv_guard_record *record) {
    guard->companions = msv_calloc(companions_in(record), sizeof *guard->companions);
    if (!guard->companions)
        return false;
    guard->companion_count = companions_in(record);
    for (size_t i = 0; i < guard->companion_count; i++) {
        msv_selector *selector = selector_at(record, i + 1);
        selector->is_companion = true;
        selector->looked_up = true;
        guard->companions[i] = (msv_companion){selector, methods_of(record)[i + 1].content};
    }
    if (!guard->key)
        guard->key = msv_new_key();
    return true;
}

static msv_guard *make_guard(const msv_guard_record *record, size_t index) {
    msv_guard *guard = take_guard();
    if (!guard)
        return NULL;
    if (companions_in(record) && !copy_companions(guard, record)) {
        spare_guard(guard);
        return NULL;
    }
    guard->near_guard = record->near_guard;
    msv_table_add(&guards, &guard->node, hash_of(methods_of(record)[index].content));
    return guard;
}

/* Near guards are cleared by way of their guards, so the slots are retired before any goes. */
static void drop_guards(const msv_guard_record *record, size_t count) {
    bool has_retired = false;
    for (size_t i = 0; i < count; i++) {
        msv_guard *guard = find_guard(record, i);
        if (--guard->files > 0)
            continue;
        if (!has_retired)
            msv_retire_everywhere(selector_at(record, 0));
        has_retired = true;
        msv_table_remove(&guards, &guard->node);
        spare_guard(guard);
    }
}

static bool read_methods(msv_guard_record *record) {
    for (size_t i = 0; i < record->count; i++) {
        msv_expected_method *expected = &methods_of(record)[i];
        if (expected->declaration && !msv_intern_declaration(expected->declaration))
            return false;
        msv_settle_content(&expected->content, &expected->names);
    }
    return true;
}

bool msv_add_guard(msv_guard_record *record) {
    if (!read_methods(record))
        return false;
    bool any_is_new = false;
    for (size_t i = 0; i < guards_in(record); i++) {
        msv_guard *guard = find_guard(record, i);
        if (!guard)
            guard = make_guard(record, i);
        if (!guard) {
            drop_guards(record, i);
            return msv_refuse_memory();
        }
        any_is_new |= guard->files++ == 0;
    }
    if (any_is_new)
        msv_retire_everywhere(selector_at(record, 0));
    for (size_t i = 0; i < guards_in(record); i++)
        numbers_of(record)[i] = find_guard(record, i)->number;
    PUBLISH(record->key, companions_in(record) ? find_guard(record, 0)->key : selector_at(record, 0)->key);
    return true;
}

/* The image's later destructors may still send, and must not find another guard's number or key. */
void msv_forget_guard(msv_guard_record *record) {
    if (!record->key)
        return;
    PUBLISH(record->key, 0);
    for (size_t i = 0; i < guards_in(record); i++)
        numbers_of(record)[i] = MSV_NO_GUARD_NUMBER;
    drop_guards(record, guards_in(record));
}

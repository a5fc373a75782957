/* Guards: the words that tell a send that its receiver's class still runs the method that it has inlined.
 * - A plain guard holds while the class's method for a selector has a given content. A merged guard also needs its
 *   companions, so one test covers a run of sends. Each is filled and retired with the slot of its first method.
 * - A send first tests one of the class's near guards, at an index that the pass chose. It has the content for a plain guard,
 *   and the record's address for a merged one. Neither can be mistaken for another selector's.
 * - The first guard to come keeps that place until it is retired. Any other is a far guard: the send probes with the guard's key,
 *   and tests the content of the method that it finds. A plain guard's key is its selector's. A merged one has a key and a slot
 *   of its own, which is filled only while its companions hold.
 * - Files know nothing of each other's guards, so one that fails costs no other its own. */
#include "dispatch.h"

/* Slots are never freed, so a key that an unloaded record has left is given to the selector's next one. */
typedef struct msv_merged_guard {
    struct msv_merged_guard *next;
    msv_key key;
    const msv_guard_record *record; /* or NULL */
    bool withdrawn;                 /* it never holds again, but its sends may still be using the key */
} merged_guard;

static msv_expected_method *methods_of(const msv_guard_record *record) { return (msv_expected_method *)(record + 1); }

static msv_selector *selector_of(const msv_expected_method *expected) {
    return (msv_selector *)expected->declaration->selector;
}

static bool starts_with_method(const merged_guard *guard, const msv_method *method) {
    return guard->record && !guard->withdrawn && methods_of(guard->record)->content == method->content;
}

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

static bool take_near_guard(msv_class *cls, unsigned number, uint64_t word) {
    if (number && !cls->near_guards[number - 1]) {
        PUBLISH(cls->near_guards[number - 1], word);
        return true;
    }
    PUBLISH(cls->has_far_guards, true);
    return false;
}

void msv_fill_guards(msv_class *cls, msv_class_slot *slot) {
    const msv_method *method = slot->shown.method;
    if (!method->content)
        return;
    for (const merged_guard *guard = method->selector->merged_guards; guard; guard = guard->next)
        if (starts_with_method(guard, method) && companions_hold(cls, guard->record) &&
            !take_near_guard(cls, guard->record->near_guard, (uintptr_t)guard->record))
            msv_fill_guard_slot(cls, slot, guard->key);
    for (uint32_t numbers = method->selector->plain_guards; numbers; numbers &= numbers - 1)
        if (!take_near_guard(cls, __builtin_ctz(numbers), method->content))
            msv_secure_entry(cls, slot);
}

static void leave_near_guard(msv_class *cls, unsigned number, uint64_t word) {
    if (number && cls->near_guards[number - 1] == word)
        PUBLISH(cls->near_guards[number - 1], 0);
}

void msv_clear_near_guards(msv_class *cls, const msv_selector *selector, const msv_method *method) {
    for (const merged_guard *guard = selector->merged_guards; guard; guard = guard->next)
        if (guard->record)
            leave_near_guard(cls, guard->record->near_guard, (uintptr_t)guard->record);
    for (uint32_t numbers = selector->plain_guards; numbers; numbers &= numbers - 1)
        leave_near_guard(cls, __builtin_ctz(numbers), method->content);
}

bool msv_guard_vouches_for(const msv_method *method, const msv_selector *companion) {
    for (const merged_guard *guard = method->selector->merged_guards; guard; guard = guard->next) {
        if (!starts_with_method(guard, method))
            continue;
        for (size_t i = 1; i < guard->record->count; i++)
            if (selector_of(&methods_of(guard->record)[i]) == companion)
                return true;
    }
    return false;
}

static merged_guard *guard_with_record(const msv_selector *selector, const msv_guard_record *record) {
    merged_guard *guard = selector->merged_guards;
    while (guard && guard->record != record)
        guard = guard->next;
    return guard;
}

static bool add_merged_guard(msv_selector *selector, msv_guard_record *record) {
    merged_guard *guard = guard_with_record(selector, NULL);
    if (!guard) {
        guard = malloc(sizeof *guard);
        if (!guard)
            return msv_refuse_memory();
        *guard = (merged_guard){.next = selector->merged_guards, .key = msv_new_key()};
        selector->merged_guards = guard;
    }
    msv_retire_everywhere(selector);
    guard->record = record;
    guard->withdrawn = false;
    PUBLISH(record->key, guard->key);
    for (size_t i = 1; i < record->count; i++) {
        msv_selector *companion = selector_of(&methods_of(record)[i]);
        companion->is_companion = true;
        companion->looked_up = true;
    }
    return true;
}

static void add_plain_guard(msv_selector *selector, msv_guard_record *record) {
    uint32_t bit = 1U << record->near_guard;
    if (!(selector->plain_guards & bit))
        msv_retire_everywhere(selector);
    selector->plain_guards |= bit;
    PUBLISH(record->key, selector->key);
}

bool msv_add_guard(msv_guard_record *record) {
    msv_expected_method *methods = methods_of(record);
    for (size_t i = 0; i < record->count; i++) {
        if (!msv_intern_declaration(methods[i].declaration))
            return false;
        msv_settle_content(&methods[i].content, &methods[i].names);
    }
    if (record->count > 1)
        return add_merged_guard(selector_of(methods), record);
    add_plain_guard(selector_of(methods), record);
    return true;
}

static merged_guard *guard_of(const msv_guard_record *record) {
    const msv_selector *selector = selector_of(methods_of(record));
    return selector ? guard_with_record(selector, record) : NULL;
}

/* Plain guards need nothing of their record, and stay right. */
void msv_withdraw_guard(const msv_guard_record *record) {
    merged_guard *guard = guard_of(record);
    if (!guard || guard->withdrawn)
        return;
    msv_retire_everywhere(selector_of(methods_of(record)));
    guard->withdrawn = true;
}

void msv_forget_guard(const msv_guard_record *record) {
    msv_withdraw_guard(record);
    merged_guard *guard = guard_of(record);
    if (guard)
        guard->record = NULL;
}

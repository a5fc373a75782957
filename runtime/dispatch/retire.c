/* What a change does to the caches: it retires each slot whose answer may differ now, with every copy of that answer. */
#include "dispatch.h"

uint64_t msv_changes;

static void retire_with_siblings(msv_class *cls, msv_class_slot *slot) {
    while (slot) {
        if (slot->shown.version != MSV_VERSION_RETIRED) {
            msv_retire_entry(cls, slot);
            PUBLISH(slot->shown.version, MSV_VERSION_RETIRED);
        }
        msv_class_slot *sibling = slot->sibling;
        slot->sibling = NULL;
        slot = sibling;
    }
}

static void retire_selector(msv_class *cls, const msv_selector *selector) {
    if (selector->fast_entries)
        msv_clear_fast_entries(cls, selector);
    msv_class_slot *slot = msv_find_slot(cls, msv_question_for(selector, NULL));
    if (slot && msv_has_method(slot))
        msv_clear_near_guards(cls, slot->shown.method);
    retire_with_siblings(cls, slot);
}

/* Even a guard that does not hold is retired, since the change may be what it was waiting for. */
static void retire_guards_that_vouch_for(msv_class *cls, const msv_selector *selector) {
    EACH_SLOT (slot, cls->state->table)
        if (msv_has_method(slot) && msv_guard_vouches_for(slot->shown.method, selector))
            retire_selector(cls, slot->shown.method->selector);
}

static void retire_every_slot(msv_class *cls) {
    msv_clear_fast_entries(cls, NULL);
    for (size_t i = 0; i < MSV_NEAR_GUARDS; i++)
        PUBLISH(cls->near_guards[i], 0);
    EACH_SLOT (slot, cls->state->table)
        retire_with_siblings(cls, slot);
}

void msv_retire(msv_class *cls, const msv_selector *selector) {
    if (!cls->state->table)
        return;
    if (!selector) {
        retire_every_slot(cls);
        return;
    }
    retire_selector(cls, selector);
    if (selector->is_companion)
        retire_guards_that_vouch_for(cls, selector);
}

void msv_changed(msv_class *cls, const msv_selector *selector) {
    if (selector == msv_reserved.find || selector == msv_reserved.forward || selector == msv_reserved.receive)
        selector = NULL; /* these answer for every selector */
    if (selector && !selector->looked_up)
        return;
    EACH_LISTED (each, msv_affected(cls))
        msv_retire(each, selector);
    __atomic_store_n(&msv_changes, msv_changes + 1, __ATOMIC_RELEASE);
}

void msv_retire_everywhere(const msv_selector *selector) {
    if (selector->looked_up)
        EACH_LISTED (cls, msv_all_classes())
            msv_retire(cls, selector);
}

/* Shortcuts: the words that let a send skip the call. Each stands alone, so a send need not match the entry's key first.
 * - An accessor has the selector's key, and the offset of the field that the method gets or sets.
 * - A guard says that the class resolves its record's selector to that record, and likewise for each of the record's
 *   companions, so one test covers a run of sends.
 * - A near guard is a copy of a guard in the class itself, at an index that the pass chose. The first to come keeps the
 *   place until its slot is retired, whatever has become of the entry.
 * - A send looks at the entry's guard only if the near one is not NULL, so a place that has been used never is again. */
#include "dispatch.h"

/* Inlined code gets the static record as its hidden argument. The pass inlines an MSV_FUNCTION, for one selector,
 * only if it ignores that argument, so there the record that it was made from will do. */
const msv_method *msv_guarded_record(const msv_method *method) {
    const msv_method *origin = msv_origin(method);
    if (!msv_record_of(origin)->guarded)
        return NULL;
    if (origin == method)
        return method;
    if (MSV_TAG_KIND(origin->tag) != MSV_RECORD_FUNCTION)
        return NULL;
    return msv_intern_declaration(msv_record_of(origin)->declaration) == method->selector ? origin : NULL;
}

static const msv_method *const *companions_of(const msv_method *guarded) {
    static const msv_method *const none[] = {NULL};
    return msv_record_of(guarded)->companions ? msv_record_of(guarded)->companions : none;
}

/* Every companion is marked, even after one has failed, so that a change to any of them finds this guard. */
static bool companions_hold(msv_class *cls, const msv_method *guarded) {
    bool hold = true;
    for (const msv_method *const *each = companions_of(guarded); *each; each++) {
        msv_selector *selector = msv_intern_declaration(msv_record_of(*each)->declaration);
        if (!selector)
            return false;
        selector->is_companion = true;
        selector->looked_up = true;
        bool cacheable;
        hold = hold && msv_resolve(cls, selector, NULL, NULL, &cacheable) == *each;
    }
    return hold;
}

bool msv_guard_vouches_for(const msv_class_slot *slot, const msv_selector *companion) {
    if (slot->need != MSV_NEED_SHORTCUT || !msv_has_method(slot))
        return false;
    const msv_method *guarded = msv_guarded_record(slot->shown.method);
    if (!guarded)
        return false;
    for (const msv_method *const *each = companions_of(guarded); *each; each++)
        if (msv_record_of(*each)->declaration->selector == companion)
            return true;
    return false;
}

static const msv_method vacated; /* no send tests for it */

static const msv_method **near_place(msv_class *cls, const msv_method *method) {
    unsigned number = msv_record_of(method)->near_guard;
    return number ? &cls->near_guards[number - 1] : NULL;
}

void msv_fill_shortcuts(msv_class *cls, msv_entry *entry, const msv_method *method) {
    if (msv_record_of(method)->accessor_offset)
        PUBLISH(entry->accessor, msv_accessor_of(method));
    const msv_method *guarded = msv_guarded_record(method);
    if (!guarded || !companions_hold(cls, guarded))
        return;
    PUBLISH(entry->guard, guarded);
    const msv_method **near = near_place(cls, guarded);
    if (near && (!*near || *near == &vacated))
        PUBLISH(*near, guarded);
}

void msv_clear_near_guard(msv_class *cls, const msv_method *method) {
    const msv_method **near = near_place(cls, method);
    if (near && *near == msv_guarded_record(method))
        PUBLISH(*near, &vacated);
}

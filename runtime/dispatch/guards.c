/* Guards: the words that tell a send that its receiver's class still runs the method that it has inlined.
 * - A guard holds while a class's method for a selector has a given content. A merged guard also needs its companions, so one
 *   test covers a run of sends. Each is filled and retired with the slot of its first method.
 * - A send first tests one of the class's near guards, at an index that the pass chose, for the guard's number.
 * - The first guard to come keeps that place until it is retired. Any other is a far guard: the send probes with the guard's key,
 *   and tests the content of the method that it finds. A plain guard's key is its selector's. A merged one has a key and a slot
 *   of its own, which is filled only while its companions hold.
 * - A send probes only if the near guard is not 0, so a place that is given up is marked as vacated.
 * - A guard that fails takes no place, so it costs no other anything. */
#include "dispatch.h"

static bool companions_hold(msv_class *cls, const msv_guard *guard) {
    for (size_t i = 0; i < guard->companion_count; i++) {
        bool cacheable;
        const msv_method *method = msv_resolve(cls, guard->companions[i].selector, NULL, NULL, &cacheable);
        if (!method || method->content != guard->companions[i].content)
            return false;
    }
    return true;
}

static msv_guard_number *near_place(msv_class *cls, const msv_guard *guard) {
    return guard->near_guard ? &cls->near_guards[guard->near_guard - 1] : NULL;
}

static void fill_guard(msv_class *cls, msv_class_slot *slot, const msv_guard *guard) {
    msv_guard_number *near = near_place(cls, guard);
    bool is_free = near && (!*near || *near == MSV_VACATED), has_number = guard->number != MSV_NO_GUARD_NUMBER;
    if (is_free)
        PUBLISH(*near, has_number ? guard->number : MSV_VACATED);
    if (is_free && has_number)
        return;
    if (guard->companion_count)
        msv_fill_guard_slot(cls, slot, guard->key);
    else
        msv_secure_entry(cls, slot);
}

void msv_fill_guards(msv_class *cls, msv_class_slot *slot) {
    EACH_GUARD_FOR (guard, slot->shown.method->content)
        if (companions_hold(cls, guard))
            fill_guard(cls, slot, guard);
}

void msv_clear_near_guards(msv_class *cls, const msv_method *method) {
    EACH_GUARD_FOR (guard, method->content) {
        msv_guard_number *near = near_place(cls, guard);
        if (near && *near == guard->number)
            PUBLISH(*near, MSV_VACATED);
    }
}

bool msv_guard_vouches_for(const msv_method *method, const msv_selector *companion) {
    EACH_GUARD_FOR (guard, method->content)
        for (size_t i = 0; i < guard->companion_count; i++)
            if (guard->companions[i].selector == companion)
                return true;
    return false;
}

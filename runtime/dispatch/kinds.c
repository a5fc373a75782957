/* The miss path of a cast. Its answer is a slot of the receiver's class, so a change of parent or mixins retires it. */
#include "dispatch.h"

static bool is_in_order(msv_class *isa, const msv_class *cls) {
    if (!cls->mixed_in && !msv_objects_are_mixins)
        return msv_inherits(isa, cls);
    msv_order order = msv_order_of(isa);
    return msv_skip_past(&order, cls);
}

/* Code of a replaced library knows its classes by their old addresses. */
static bool is_kind_of(msv_class *isa, const msv_class *cls) {
    while (!is_in_order(isa, cls)) {
        if (msv_newest_version(cls) == cls)
            return false;
        cls = msv_newest_version(cls);
    }
    return true;
}

/* A class is not given a metaclass just to hold a "no". */
static bool answer_and_fill(const void *receiver, const msv_class *cls) {
    msv_class *isa = msv_isa(receiver);
    if (isa == &msv_placeholder_metaclass.cls)
        return is_kind_of(cls->object ? msv_nearest_metaclass((msv_class *)receiver) : MSV_CLASS(msv_class), cls);
    if (!msv_usable(isa))
        return false;
    bool answer = is_kind_of(isa, cls);
    if (msv_newest_version(cls) == cls) /* a replaced class may be unmapped with no change to the receiver's */
        msv_fill_kind_slot(isa, msv_kind_key(cls), answer);
    return answer;
}

bool msv_look_up_kind(const void *receiver, const msv_class *cls) {
    const msv_class *isa = msv_isa(receiver);
    if (!isa || !cls)
        return false;
    msv_class_slot *slot = msv_find_slot(isa, (msv_question){msv_kind_key(cls), NULL});
    uint64_t version = slot ? ACQUIRE(slot->shown.version) : MSV_VERSION_RETIRED;
    if (version != MSV_VERSION_RETIRED) {
        msv_count_lookup(slot);
        return version != MSV_VERSION_ABSENT;
    }
    msv_enter();
    bool answer = answer_and_fill(receiver, cls);
    msv_leave();
    return answer;
}

bool(msv_is_kind_of)(const void *receiver, const msv_class *cls) { return msv_test_kind(receiver, cls); }
void *(msv_cast)(const void *receiver, const msv_class *cls) { return msv_test_cast(receiver, cls); }

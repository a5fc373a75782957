/* Switching from one version of a library to the next.
 * It all happens under the lock. Every slot that held an old method has been retired before any can be filled with a new one,
 * and none is filled in between. So no send finds the old version after one has found the new, or finds neither.
 * What can be refused comes first, and can be undone. */
#include "loading.h"

/* What a version has for other images' classes. */
#define EACH_FOREIGN_METHOD(each, image)                     \
    EACH_RECORD (msv_method, each, image, MSV_RECORD_METHOD) \
        if (!msv_image_contains(image, msv_record_of(each)->self_class))
#define EACH_FOREIGN_MIXIN(record, i, image)                                \
    EACH_RECORD (const msv_mixins_record, record, image, MSV_RECORD_MIXINS) \
        for (size_t i = 0; i < record->count && !msv_image_contains(image, record->cls); i++)

static const msv_image no_image;
static const msv_image *image_of(const msv_version *version) { return version ? &version->image : &no_image; }

typedef struct {
    const msv_image *old, *next;
    uint64_t *old_ranks;
    size_t mixins_added;
} attempt;

static bool mixes_in(const msv_image *image, const msv_class *cls, const msv_class *mixin) {
    EACH_FOREIGN_MIXIN (record, i, image)
        if (record->cls == cls && record->mixins[i] == mixin)
            return true;
    return false;
}

/* Both versions may mix in one class of a third image's, which then simply stays. */
static bool is_only_in(const msv_image *image, const msv_image *other, const msv_class *cls, const msv_class *mixin) {
    return msv_image_contains(image, mixin) || !mixes_in(other, cls, mixin);
}

/* The old version's final methods must not stand in the new one's way. */
static bool lift_old_methods(attempt *change) {
    change->old_ranks = msv_malloc((change->old->end - change->old->begin + 1) * sizeof *change->old_ranks);
    if (!change->old_ranks)
        return msv_refuse_memory();
    uint64_t *rank = change->old_ranks;
    EACH_FOREIGN_METHOD (method, change->old) {
        *rank++ = method->rank;
        msv_rank(method, 0);
    }
    return true;
}

static bool add_new_methods(attempt *change) {
    EACH_FOREIGN_METHOD (method, change->next)
        if (!msv_load_method(change->next, method))
            return false;
    EACH_FOREIGN_MIXIN (record, i, change->next) {
        if (!is_only_in(change->next, change->old, record->cls, record->mixins[i]))
            continue;
        if (!msv_mix_in(record->cls, record->mixins[i]))
            return false;
        change->mixins_added++;
    }
    return true;
}

static void undo(attempt *change) {
    EACH_FOREIGN_MIXIN (record, i, change->next)
        if (change->mixins_added > 0 && is_only_in(change->next, change->old, record->cls, record->mixins[i])) {
            msv_mix_out(record->cls, record->mixins[i]);
            change->mixins_added--;
        }
    EACH_FOREIGN_METHOD (method, change->next)
        if (method->rank)
            msv_rank(method, 0);
    const uint64_t *rank = change->old_ranks;
    EACH_FOREIGN_METHOD (method, change->old)
        msv_rank(method, *rank++);
}

static bool make_attempt(msv_version *old, msv_version *next, bool is_trial) {
    attempt change = {.old = image_of(old), .next = image_of(next)};
    if (!lift_old_methods(&change))
        return false;
    bool done = add_new_methods(&change);
    if (!done || is_trial)
        undo(&change);
    msv_free(change.old_ranks);
    return done;
}

bool msv_try_switch(msv_version *old, msv_version *next) { return make_attempt(old, next, true); }

/* ---- What cannot be refused ---- */

static void switch_conformances(const msv_image *image, bool in_force) {
    EACH_RECORD (msv_conformance, record, image, MSV_RECORD_CONFORMANCE) {
        msv_offer_conformance(record, in_force);
        if (!record->cls || msv_image_contains(image, record->cls))
            continue;
        if (in_force)
            msv_add_conformance(record);
        else
            msv_remove_conformance(record);
    }
}

static void withdraw_written_method(msv_method *method) {
    msv_rank(method, 0);
    msv_retire_buried(method->owner, method->selector);
    msv_changed(method->owner, method->selector);
}

static void withdraw_records(const msv_image *old, const msv_image *next) {
    EACH_FOREIGN_METHOD (method, old)
        withdraw_written_method(method);
    EACH_FOREIGN_MIXIN (record, i, old)
        if (is_only_in(old, next, record->cls, record->mixins[i]))
            msv_mix_out(record->cls, record->mixins[i]);
    switch_conformances(old, false);
}

bool msv_switch(msv_version *old, msv_version *next) {
    if (next && !make_attempt(old, next, false))
        return false;
    if (old)
        withdraw_records(&old->image, image_of(next));
    if (old && next)
        msv_pass_instances_on(old, next);
    if (next) {
        switch_conformances(&next->image, true);
        next->image.state = MSV_IMAGE_LIVE;
    }
    return true;
}

/* Whether the class is one of the image's, or the own class of something in it, or inherits from such a class. */
static bool belongs_to(const msv_class *cls, const msv_image *image) {
    while (cls && !msv_image_contains(image, cls) && !msv_image_contains(image, cls->object))
        cls = cls->parent;
    return cls != NULL;
}

static void withdraw_methods_set_at_run_time(msv_link *list, const msv_image *image) {
    uint64_t start = msv_next_serial();
    EACH_NODE (node, list) {
        msv_method *method = &ITEM_OF(node, msv_allocated_method)->method;
        if (!msv_needs_image(method, image) || belongs_to(method->owner, image))
            continue;
        if (method->rank)
            msv_rank(method, 0);
        msv_retire_slots_once(method->owner, start);
    }
}

/* Its code may still be running, and may undo any of this. So it is done again before the version is unloaded. */
bool msv_withdraw_leftovers(msv_version *version) {
    const msv_image *image = &version->image;
    msv_release_classes(version);
    if (image->is_referred_to) {
        EACH_FOREIGN_METHOD (method, image)
            if (method->rank)
                withdraw_written_method(method);
        withdraw_methods_set_at_run_time(msv_allocated_retired, image);
        withdraw_methods_set_at_run_time(msv_reclaimable, image);
        withdraw_methods_set_at_run_time(msv_allocated_in_force, image);
        msv_clear_weak_between(image->low, image->high);
    }
    return msv_drop_handlers(image);
}

/* A library's own classes, from one version to the next.
 * A class's successor has its name and its fields. Whatever inherited from the class, its stand-in among them, then inherits from
 * that. A class with no successor keeps its instances, and they keep its version loaded. */
#include "loading.h"

typedef struct {
    msv_reloadable *begin, *end;
} namesakes;

static namesakes classes_named(msv_version *version, const char *name) {
    msv_reloadable *begin = version->classes, *last = begin + version->class_count, *end = last;
    while (begin < end) {
        msv_reloadable *middle = begin + (end - begin) / 2;
        if (strcmp(middle->record->cls->name, name) < 0)
            begin = middle + 1;
        else
            end = middle;
    }
    while (end < last && strcmp(end->record->cls->name, name) == 0)
        end++;
    return (namesakes){begin, end};
}

/* Private classes may share a name, and are then told apart by their files. */
static msv_reloadable *counterpart_of(const msv_class_record *record, msv_version *old, msv_version *next) {
    namesakes before = classes_named(old, record->cls->name), after = classes_named(next, record->cls->name);
    bool is_only_one = before.end - before.begin == 1 && after.end - after.begin == 1;
    for (msv_reloadable *each = after.begin; each < after.end; each++)
        if (is_only_one || strcmp(each->record->file, record->file) == 0)
            return each;
    return NULL;
}

static bool have_same_private_fields(msv_class *successor, msv_class *cls) {
    return msv_settle(cls, NULL) && msv_settle(successor, cls->state->layout) &&
           msv_has_private_fields_of(cls, successor) && msv_has_private_fields_of(successor, cls);
}

/* A description shows a change of fields that keeps the size. */
static size_t digest_of_fields(msv_class *cls) {
    const msv_image *image = msv_named(cls)->reloadable->image;
    size_t digest = 0;
    for (msv_order order = msv_order_of(cls); order.next;) {
        const msv_class *each = msv_order_next(&order);
        if (msv_image_contains(image, each))
            digest += msv_named(each)->fields_digest;
    }
    return digest;
}

static bool may_succeed(msv_class *successor, msv_class *cls, const msv_image *old) {
    if (digest_of_fields(successor) != digest_of_fields(cls))
        return false;
    if (successor->instance_size != cls->instance_size || successor->instance_alignment != cls->instance_alignment ||
        !msv_layout_starts_with(cls->state->layout, successor->state->layout))
        return false;
    for (const msv_class *ancestor = cls->parent; ancestor; ancestor = ancestor->parent)
        if (!msv_image_contains(old, ancestor) && msv_has_finals(ancestor) && !msv_inherits(successor, ancestor))
            return false; /* those may be called directly */
    return have_same_private_fields(successor, cls);
}

/* The old code finds the successor through the stand-in, so there is one even if there is no instance yet. */
static void pass_on(msv_class *cls, msv_reloadable *successor) {
    msv_class *stand_in = msv_stand_in_for(cls);
    if (!stand_in)
        return;
    msv_move_to_next_version(stand_in, successor->record->cls);
    if (!successor->stand_in) {
        msv_hold_class(stand_in);
        PUBLISH(successor->stand_in, stand_in);
    }
}

void msv_pass_instances_on(msv_version *old, msv_version *next) {
    for (size_t i = 0; i < old->class_count; i++) {
        const msv_class_record *record = old->classes[i].record;
        msv_reloadable *successor = counterpart_of(record, old, next);
        if (successor && may_succeed(successor->record->cls, record->cls, &old->image))
            pass_on(record->cls, successor);
    }
}

static bool is_part_of(const msv_image *image, const msv_class *cls) {
    return msv_image_contains(image, cls) || msv_image_contains(image, cls->object);
}

/* Mixing a class in is a change to another's class, so it is undone even if there is no successor. */
static void release_class(msv_class *cls, const msv_image *image) {
    msv_class *successor = msv_newest_version(cls) == cls ? NULL : msv_newest_version(cls);
    if (!msv_named(cls)->unnamed)
        msv_unname_class(cls);
    msv_pass_tags_on(cls, successor ? successor : &msv_no_class);
    EACH_NODE (node, cls->state->dependents) {
        const msv_edge *edge = ITEM_OF(node, msv_edge);
        if (is_part_of(image, edge->from))
            continue;
        if (edge != &edge->from->state->to_parent)
            msv_replace_mixin(edge->from, cls, successor);
        else if (successor)
            msv_move_to_next_version(edge->from, successor);
    }
}

void msv_release_classes(msv_version *version) {
    for (size_t i = 0; i < version->class_count; i++)
        release_class(version->classes[i].record->cls, &version->image);
}

/* The class's own hold on its stand-in is not a use. */
static bool has_heirs_outside(const msv_class *cls, const msv_image *image, const msv_class *stand_in) {
    EACH_NODE (node, cls->state->dependents) {
        const msv_class *heir = ITEM_OF(node, msv_edge)->from;
        if (heir == stand_in ? __atomic_load_n(&msv_created(heir)->holds, __ATOMIC_SEQ_CST) > 1
                             : !is_part_of(image, heir))
            return true;
    }
    return false;
}

static bool has_clones(const msv_image *image) {
    if (image->clones > 0)
        return true;
    if (image->is_referred_to && msv_static_objects_known)
        EACH_LISTED (cls, msv_all_classes())
            if (cls->flags & MSV_CLASS_WATCHED && is_part_of(image, cls) && has_heirs_outside(cls, image, NULL))
                return true;
    return false;
}

bool msv_has_instances(const msv_version *version) {
    for (size_t i = 0; i < version->class_count; i++)
        if (has_heirs_outside(version->classes[i].record->cls, &version->image, version->classes[i].stand_in))
            return true;
    return has_clones(&version->image);
}

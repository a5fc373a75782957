/* Unloading a library: its records go, with whatever was made at run time and points into it. */
#include "loading.h"

/* Whatever still inherits from a class of an unloaded library moves up to its parent. */
static void release_dependents(msv_class *cls) {
    while (cls->state->dependents) {
        msv_edge *edge = ITEM_OF(cls->state->dependents, msv_edge);
        if (edge == &edge->from->state->to_parent)
            msv_move_class(edge->from, cls->parent);
        else
            msv_mix_out(edge->from, cls);
    }
}

/* A library that was refused may have classes that are not ready, and records of classes that are another's. */
static void unload_class(const msv_image *image, const msv_class_record *record) {
    msv_class *cls = record->cls;
    if (!cls->state || (msv_named(cls)->record != record && !msv_image_contains(image, cls)))
        return;
    msv_class *stand_in = cls->flags & MSV_CLASS_RELOADABLE ? msv_named(cls)->reloadable->stand_in : NULL;
    release_dependents(cls);
    msv_withdraw_class(cls);
    if (stand_in)
        msv_let_go(stand_in);
}

/* For a static object. */
static void withdraw_own_class(msv_class *cls) {
    msv_object *object = cls->object;
    msv_pass_holds_on(cls);
    release_dependents(cls);
    if (cls->parent->object)
        msv_release_later(cls, cls->parent->object);
    if (!msv_is_immortal(object))
        msv_hold_class(msv_visible(cls));
    PUBLISH(object->isa, msv_visible(cls));
    msv_free_hidden_class(cls);
}

bool msv_needs_image(const msv_method *method, const msv_image *image) {
    const void *destroy = (const void *)msv_destructor_of(method);
    return msv_image_contains(image, msv_origin(method)) || msv_image_contains(image, (const void *)method->code) ||
           msv_image_contains(image, destroy) || msv_image_contains(image, method->context) ||
           msv_image_contains(image, msv_origin(method)->context); /* a handler's function */
}

/* Even a retired record may be in a slot: as a lookup function's answer, or in the key of its super sends. */
void msv_retire_slots_once(msv_class *cls, uint64_t since) {
    if (cls->state->affected_stamp < since)
        msv_changed(cls, NULL);
}

/* The methods of the image's own classes go with those. */
static void unload_method(const msv_image *image, msv_method *method, uint64_t start) {
    if (!msv_is_in_table(&method->node) || msv_image_contains(image, msv_record_of(method)->self_class))
        return;
    msv_forget_method(method);
    msv_retire_buried(method->owner, method->selector);
    msv_retire_slots_once(method->owner, start);
}

static void unload_mixins(const msv_mixins_record *record) {
    for (size_t i = 0; i < record->count; i++)
        msv_mix_out(record->cls, record->mixins[i]);
}

/* Claims are granted in order, so a library that was refused has the first few. */
static void yield_claims(msv_image *image) {
    EACH_RECORD (const msv_declaration, declaration, image, MSV_RECORD_SELECTOR)
        if (image->claims > 0) {
            image->claims--;
            msv_yield_fast_entry(declaration);
        }
}

/* Later classes go first, since they tend to inherit from earlier ones. */
static void unload_classes(const msv_image *image) {
    for (void *const *each = image->end; each-- > image->begin;)
        if (MSV_TAG_KIND(msv_tag_of_record(*each)) == MSV_RECORD_CLASS)
            unload_class(image, *each);
}

static void unload_records(msv_image *image) {
    EACH_RECORD (msv_conformance, record, image, MSV_RECORD_CONFORMANCE)
        msv_remove_conformance(record);
    EACH_RECORD (msv_description, record, image, MSV_RECORD_DESCRIPTION)
        record->unload(record);
    if (image->state == MSV_IMAGE_PLAIN) /* switch.c has seen to any other's */
        EACH_RECORD (const msv_mixins_record, record, image, MSV_RECORD_MIXINS)
            unload_mixins(record);
    uint64_t start = msv_next_serial();
    EACH_RECORD (msv_method, method, image, MSV_RECORD_METHOD)
        unload_method(image, method, start);
    unload_classes(image);
    EACH_RECORD (msv_guard_record, record, image, MSV_RECORD_GUARD)
        msv_forget_guard(record);
    yield_claims(image);
}

/* Descendants go first, so that none has to be moved up. Withdrawing makes no walk that needs next_in_order. */
static void withdraw_own_classes(const msv_image *image) {
    msv_class *newest = NULL;
    EACH_LISTED (cls, msv_all_classes())
        if (!(cls->flags & MSV_CLASS_META) && msv_image_contains(image, cls->object)) {
            cls->state->next_in_order = newest;
            newest = cls;
        }
    for (msv_class *cls = newest, *next; cls; cls = next) {
        next = cls->state->next_in_order;
        withdraw_own_class(cls);
    }
}

static void sweep_methods(msv_link *list, const msv_image *image) {
    uint64_t start = msv_next_serial();
    EACH_NODE (node, list) {
        msv_method *method = &ITEM_OF(node, msv_allocated_method)->method;
        if (msv_needs_image(method, image)) {
            msv_retire_slots_once(method->owner, start);
            msv_forget_method(method);
        }
    }
}

void msv_sweep_retired_methods(const msv_image *image) {
    sweep_methods(msv_allocated_retired, image);
    sweep_methods(msv_reclaimable, image);
}

/* Takes away what was made at run time and points into the image. */
static void sweep(const msv_image *image) {
    if (image->state != MSV_IMAGE_PLAIN && !image->is_referred_to)
        return;
    if (msv_static_objects_known) {
        withdraw_own_classes(image);
        msv_clear_weak_between(image->low, image->high);
    }
    sweep_methods(msv_allocated_in_force, image);
    msv_sweep_retired_methods(image);
}

bool msv_drop_handlers(const msv_image *image) {
    bool has_error_handler = msv_image_contains(image, (const void *)ACQUIRE(msv_current_error_handler));
    bool has_unhandled_handler = msv_image_contains(image, (const void *)ACQUIRE(msv_current_unhandled_handler));
    if (has_error_handler)
        msv_set_error_handler(NULL);
    if (has_unhandled_handler)
        msv_set_unhandled_handler(NULL);
    return has_error_handler || has_unhandled_handler;
}

/* Contexts go first, while the image's classes can still serve their destructors. */
void msv_remove_image(msv_image *image) {
    sweep(image);
    while (msv_has_garbage()) {
        msv_leave_and_collect();
        msv_enter();
        sweep(image);
    }
    unload_records(image);
    msv_list_remove(&image->node);
    if (image->state != MSV_IMAGE_PLAIN)
        msv_list_remove(&image->watched);
    msv_forget_conformances(); /* of its types and protocols, whose addresses others may get */
    msv_drop_handlers(image);
}

/* Only exit runs the destructors of an image that msv_library_open has not let go of. */
void msv_unload(void *const *begin) {
    msv_enter();
    msv_image *image = msv_image_of(begin);
    if (image && image->state != MSV_IMAGE_PLAIN && image->state != MSV_IMAGE_UNLOADING)
        image->pinned = true;
    if (!image || image->pinned) {
        msv_leave();
        return;
    }
    msv_remove_image(image);
    msv_leave_and_collect();
    msv_free(image);
}

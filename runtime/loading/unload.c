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

static void unload_class(msv_class *cls) {
    release_dependents(cls);
    msv_withdraw_class(cls);
}

/* For a static object. */
static void withdraw_own_class(msv_class *cls) {
    msv_object *object = cls->object;
    release_dependents(cls);
    if (cls->parent->object)
        msv_release_later(cls, cls->parent->object);
    if (!msv_is_immortal(object))
        msv_hold_class(msv_visible(cls));
    PUBLISH(object->isa, msv_visible(cls));
    msv_free_hidden_class(cls);
}

static bool needs_image(const msv_method *method, const msv_image *image) {
    const void *destroy = (const void *)msv_destructor_of(method);
    return msv_image_contains(image, msv_origin(method)) || msv_image_contains(image, destroy) ||
           msv_image_contains(image, method->context);
}

/* The methods of the image's own classes go with those. */
static void unload_method(const msv_image *image, msv_method *method) {
    if (!msv_is_in_table(&method->node) || msv_image_contains(image, msv_record_of(method)->self_class))
        return;
    msv_forget_method(method);
    msv_retire_buried(method->owner, method->selector);
    msv_changed(method->owner, NULL); /* its address is in the keys of its super sends, of any selector */
}

static void unload_record(const msv_image *image, void *record, unsigned kind) {
    const msv_mixins_record *mixins = record;
    switch (kind) {
    case MSV_RECORD_SELECTOR:
        msv_yield_fast_entry(record);
        break;
    case MSV_RECORD_GUARD:
        msv_forget_guard(record);
        break;
    case MSV_RECORD_CLASS:
        unload_class(((const msv_class_record *)record)->cls);
        break;
    case MSV_RECORD_CONFORMANCE:
        msv_remove_conformance(record);
        break;
    case MSV_RECORD_METHOD:
        unload_method(image, record);
        break;
    case MSV_RECORD_MIXINS:
        for (size_t i = 0; i < mixins->count; i++)
            msv_mix_out(mixins->cls, mixins->mixins[i]);
        break;
    default:
        break;
    }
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
    EACH_NODE (node, list) {
        msv_allocated_method *made = ITEM_OF(node, msv_allocated_method);
        if (needs_image(&made->method, image))
            msv_discard_method(made);
    }
}

/* Takes away what was made at run time and points into the image. */
static void sweep(const msv_image *image) {
    if (msv_static_objects_known) {
        withdraw_own_classes(image);
        msv_clear_weak_between(image->low, image->high);
    }
    sweep_methods(msv_allocated_in_force, image);
    sweep_methods(msv_allocated_retired, image);
}

static void drop_handlers(const msv_image *image) {
    if (msv_image_contains(image, (const void *)ACQUIRE(msv_current_error_handler)))
        msv_set_error_handler(NULL);
    if (msv_image_contains(image, (const void *)ACQUIRE(msv_current_unhandled_handler)))
        msv_set_unhandled_handler(NULL);
}

/* Contexts go first, while the image's classes can still serve their destructors. */
void msv_unload(void *const *begin) {
    msv_enter();
    msv_image *image = msv_image_of(begin);
    if (!image || image->pinned) {
        msv_leave();
        return;
    }
    sweep(image);
    while (msv_has_garbage()) {
        msv_leave_and_collect();
        msv_enter();
        sweep(image);
    }
    for (size_t step = MSV_LOAD_STEPS; step-- > 0;)
        for (void *const *each = image->end; each-- > image->begin;)
            if (MSV_TAG_KIND(msv_tag_of_record(*each)) == msv_load_order[step])
                unload_record(image, *each, msv_load_order[step]);
    msv_list_remove(&image->node);
    drop_handlers(image);
    msv_leave_and_collect();
    free(image);
}

/* Layouts: which fields a class's instances were made with.
 * - A class that adds fields makes a layout on top of its parent's; any other shares its parent's. It keeps that layout
 *   wherever it is moved, and its layout always starts with its parent's and its mixins'.
 * - Sizes cannot show that two structs agree, so only a public class in source may match another, as the versions of
 *   one class in a reloaded library do: by name, size and ancestry. So may a private one, among the versions of one msv_library. */
#include "classes.h"

static msv_layout *public_part(const msv_layout *layout) {
    return layout && layout->part_count ? layout->base : (msv_layout *)layout;
}

msv_layout *msv_share_layout(msv_layout *layout) {
    if (layout)
        layout->references++;
    return layout;
}

bool msv_make_layout(msv_layout **made, const msv_class *parent, const char *public_name, size_t size) {
    if (!parent || size == parent->instance_size) {
        *made = parent ? msv_share_layout(public_part(parent->state->layout)) : NULL;
        return true;
    }
    *made = msv_malloc(sizeof **made);
    if (!*made)
        return msv_refuse_memory();
    **made = (msv_layout){.base = msv_share_layout(public_part(parent->state->layout)),
                          .size = size,
                          .name_hash = public_name ? msv_hash_text(public_name) : 0,
                          .references = 1};
    return true;
}

void msv_name_layout(const msv_class *cls, uint64_t library) {
    if (cls->flags & MSV_CLASS_PRIVATE && cls->instance_size > cls->parent->instance_size)
        public_part(cls->state->layout)->name_hash = msv_hash_text(cls->name) + library;
    if (msv_named(cls)->private_fields)
        msv_named(cls)->private_fields->library = library;
}

void msv_drop_layout(msv_layout *layout) {
    while (layout && --layout->references == 0) {
        msv_layout *base = layout->base;
        msv_free(layout);
        layout = base;
    }
}

static bool same_layout(const msv_layout *a, const msv_layout *b) {
    for (; a != b; a = a->base, b = b->base)
        if (!a || !b || !a->name_hash || a->name_hash != b->name_hash || a->size != b->size)
            return false;
    return true;
}

bool msv_layout_starts_with(const msv_layout *layout, const msv_layout *start) {
    layout = public_part(layout);
    start = public_part(start);
    if (!start)
        return true;
    while (layout && layout->size > start->size)
        layout = layout->base;
    return same_layout(layout, start);
}

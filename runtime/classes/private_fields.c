/* Private fields: where each class's lie, before the header.
 * - A class is settled when it first needs to be, as when it gets an instance. Its layout then lists all the private fields that its
 *   instances have, for good: its parent's, its mixins' and its own. A settled class takes no parent or mixin that needs others.
 * - Fields have one offset in every instance, so that a method needs only to load that. A class's go beyond those that it inherits.
 * - A mixin's go beyond those of every kind of its parent, and kinds that are settled later step over them.
 * - The next version of a class takes the same place, if its fields have the same size. */
#include "classes.h"

bool msv_has_private_fields;
static msv_link *placed_mixins;

static const msv_private_record *record_of(const msv_class *cls) {
    const msv_private_state *fields = cls->object ? NULL : msv_named(cls)->private_fields;
    return fields ? fields->record : NULL;
}

bool msv_add_private_fields(const msv_private_record *record) {
    msv_class *cls = record->cls;
    if (record_of(cls))
        return msv_refuse("the private fields of %s are defined twice", cls->name);
    if (cls->progress & MSV_SETTLED)
        return msv_refuse("%s was used before its private fields were loaded", cls->name);
    msv_private_state *fields = msv_malloc(sizeof *fields);
    if (!fields)
        return msv_refuse_memory();
    *fields = (msv_private_state){.record = record};
    msv_named(cls)->private_fields = fields;
    msv_has_private_fields = true;
    return true;
}

void msv_remove_private_fields(msv_class *cls) {
    msv_private_state *fields = msv_named(cls)->private_fields;
    if (fields && fields->node.back)
        msv_list_remove(&fields->node);
    msv_free(fields);
}

/* Where a class's own fields lie, once they have been placed. */
static msv_part part_of(const msv_class *cls) {
    const msv_private_record *record = record_of(cls);
    size_t library = cls->flags & MSV_CLASS_PRIVATE ? msv_named(cls)->private_fields->library : 0;
    bool is_unique = cls->flags & MSV_CLASS_PRIVATE && !library;
    size_t identity = is_unique ? cls->state->serial : msv_hash_text(cls->name) + library;
    return (msv_part){identity, -*record->offset, record->size, record->alignment};
}

static bool are_alike(msv_part a, msv_part b) {
    return a.identity == b.identity && a.size == b.size && a.alignment == b.alignment;
}

static bool overlap(msv_part a, msv_part b) { return a.depth - a.size < b.depth && b.depth - b.size < a.depth; }

static size_t count_parts(const msv_layout *layout) { return layout ? layout->part_count : 0; }

static const msv_part *find_alike(const msv_layout *layout, msv_part part) {
    for (size_t i = 0; i < count_parts(layout); i++)
        if (are_alike(layout->parts[i], part))
            return &layout->parts[i];
    return NULL;
}

static bool has_part(const msv_layout *layout, msv_part part) {
    for (size_t i = 0; i < count_parts(layout); i++)
        if (are_alike(layout->parts[i], part) && layout->parts[i].depth == part.depth)
            return true;
    return false;
}

static size_t depth_beyond(size_t depth, msv_part part) {
    return (depth + part.size + part.alignment - 1) & -(size_t)part.alignment;
}

/* Whether some class could have the fields of both. */
static bool may_meet(msv_class *kind, const msv_class *mixin) {
    return msv_inherits(kind, mixin->parent) || msv_inherits(mixin->parent, kind);
}

static size_t step_over_mixins(msv_class *kind, msv_part part) {
    for (msv_link *node = placed_mixins; node;) {
        const msv_class *mixin = ITEM_OF(node, msv_private_state)->record->cls;
        bool is_in_the_way = overlap(part, part_of(mixin)) && may_meet(kind, mixin);
        if (is_in_the_way)
            part.depth = depth_beyond(part_of(mixin).depth, part);
        node = is_in_the_way ? placed_mixins : node->next;
    }
    return part.depth;
}

static size_t free_depth(msv_class *cls, size_t inherited) {
    size_t depth = inherited > sizeof(msv_preamble) ? inherited : sizeof(msv_preamble);
    if (cls->mixed_in)
        EACH_LISTED (each, msv_affected(cls->parent))
            if (msv_private_depth(each) > depth)
                depth = msv_private_depth(each);
    msv_part part = part_of(cls);
    part.depth = depth_beyond(depth, part);
    return step_over_mixins(cls->mixed_in ? cls->parent : cls, part);
}

static bool add_part(msv_layout *layout, msv_part part, const msv_class *cls) {
    if (has_part(layout, part))
        return true;
    for (size_t i = 0; i < layout->part_count; i++)
        if (overlap(layout->parts[i], part))
            return msv_refuse(
                "%s has a mixin whose private fields overlap others: mix a class in before it is first used",
                cls->name);
    if (part.depth > MSV_DEEPEST_PRIVATE)
        return msv_refuse("%s has too many private fields", cls->name);
    layout->parts[layout->part_count++] = part;
    if (part.depth > layout->depth)
        layout->depth = part.depth;
    if (part.alignment > layout->alignment)
        layout->alignment = part.alignment;
    return true;
}

static bool add_parts_of(msv_layout *layout, const msv_class *from, const msv_class *cls) {
    for (size_t i = 0; i < count_parts(from->state->layout); i++)
        if (!add_part(layout, from->state->layout->parts[i], cls))
            return false;
    return true;
}

static bool place_own_fields(msv_class *cls, msv_layout *layout, const msv_layout *model) {
    msv_part part = part_of(cls);
    const msv_part *former = find_alike(model, part);
    part.depth = former ? former->depth : free_depth(cls, layout->depth);
    if (!add_part(layout, part, cls))
        return false;
    *record_of(cls)->offset = -(msv_offset)part.depth;
    if (cls->mixed_in)
        msv_list_push(&placed_mixins, &msv_named(cls)->private_fields->node);
    return true;
}

static bool fill_layout(msv_class *cls, msv_layout *layout, const msv_layout *model) {
    if (!add_parts_of(layout, cls->parent, cls))
        return false;
    EACH_MIXIN (branch, cls)
        if (!add_parts_of(layout, branch->to, cls))
            return false;
    return !record_of(cls) || place_own_fields(cls, layout, model);
}

/* Its parent and mixins are settled. */
static bool settle_one(msv_class *cls, const msv_layout *model) {
    size_t most_parts = cls->parent ? count_parts(cls->parent->state->layout) + (record_of(cls) != NULL) : 0;
    EACH_MIXIN (branch, cls)
        most_parts += count_parts(branch->to->state->layout);
    if (cls->parent && most_parts) {
        msv_layout *layout = msv_malloc(sizeof *layout + most_parts * sizeof(msv_part));
        if (!layout)
            return msv_refuse_memory();
        *layout = (msv_layout){.base = cls->state->layout, .references = 1};
        if (!fill_layout(cls, layout, model)) {
            msv_free(layout);
            return false;
        }
        cls->state->layout = layout;
    }
    cls->progress |= MSV_SETTLED;
    return true;
}

bool msv_settle(msv_class *cls, const msv_layout *model) {
    msv_ascent ascent = msv_ascend_from(cls, MSV_SETTLED);
    for (msv_class *each = msv_next_eldest(&ascent); each; each = msv_next_eldest(&ascent))
        if (!settle_one(each, model))
            return false;
    return true;
}

bool msv_has_private_fields_of(const msv_class *cls, const msv_class *other) {
    for (size_t i = 0; i < count_parts(other->state->layout); i++)
        if (!has_part(cls->state->layout, other->state->layout->parts[i]))
            return false;
    return true;
}

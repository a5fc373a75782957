/* Finding descriptions. A struct's are filed by its name, one for each file that has it; a class's are filed by its address. */
#include "values.h"

static msv_table filed; /* locked */
const void *const msv_descriptions = &filed;

static size_t hash_of(const msv_description *description) {
    return description->cls ? msv_hash_address(description->cls) : msv_hash_text(description->name);
}

static const msv_description *description_of(const msv_class *cls, bool is_private) {
    EACH_NODE (node, msv_bucket(&filed, msv_hash_address(cls))) {
        const msv_description *each = ITEM_OF(node, msv_description);
        if (each->cls == cls && (each->private_offset != NULL) == is_private)
            return each;
    }
    return NULL;
}

/* Equal for descriptions that say the same, in any file. */
static size_t digest_of(const msv_description *description) {
    size_t digest = description->size;
    for (const msv_field *field = description->fields; field < description->fields + description->count; field++) {
        size_t nested = field->nested ? digest_of(field->nested) : 0;
        size_t parts[] = {msv_hash_text(field->name), field->offset, field->length, field->type.kind,
                          field->type.size,           field->role,   nested};
        for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
            digest = (digest ^ digest >> 29 ^ parts[i]) * 0x9e3779b97f4a7c15U;
    }
    return digest;
}

/* A description from elsewhere could come or go while instances live. */
static bool may_describe_class(const msv_description *description) {
    const msv_class *cls = description->cls;
    if (!cls->state || !msv_image_contains(description->image, msv_named(cls)->record))
        return msv_refuse("the description of %s must be in the library that defines it", cls->name);
    if (description_of(cls, description->private_offset != NULL))
        return msv_refuse("%s is described twice", cls->name);
    return description->private_offset || msv_size_agrees(cls, description->size, "a description");
}

bool msv_load_description(msv_description *description) {
    description->image = msv_image_of(description);
    description->serial = msv_next_serial();
    if ((description->cls && !may_describe_class(description)) || !msv_add_releaser(description))
        return false;
    if (description->cls)
        msv_named(description->cls)->fields_digest += digest_of(description);
    msv_table_add(&filed, &description->node, hash_of(description));
    return true;
}

/* A library that was refused may have some that never went in. */
void msv_unload_description(msv_description *description) {
    if (!msv_is_in_table(&description->node))
        return;
    msv_table_remove(&filed, &description->node);
    msv_remove_releaser(description);
}

static const char *bare_name(const char *spelling) {
    static const char *const prefixes[] = {"const ", "volatile ", "struct ", "union "};
    for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes; i++)
        if (strncmp(spelling, prefixes[i], strlen(prefixes[i])) == 0)
            spelling += strlen(prefixes[i]);
    return spelling;
}

static bool is_in_force(const msv_description *description) {
    const msv_image *image = description->image;
    return image->state == MSV_IMAGE_PLAIN || image->state == MSV_IMAGE_LIVE;
}

/* Of several that agree, the oldest is the least likely to be unloaded. */
static const msv_description *find_struct(const char *name, size_t size) {
    const msv_description *oldest = NULL;
    EACH_NODE (node, msv_bucket(&filed, msv_hash_text(name))) {
        const msv_description *each = ITEM_OF(node, msv_description);
        if (each->cls || each->size != size || strcmp(each->name, name) != 0 || !is_in_force(each))
            continue;
        if (oldest && digest_of(oldest) != digest_of(each))
            return NULL;
        if (!oldest || each->serial < oldest->serial)
            oldest = each;
    }
    return oldest;
}

const msv_description *msv_find_description(msv_passed_type type) {
    if (type.kind != MSV_TYPE_STRUCT || !type.spelling)
        return NULL;
    msv_enter();
    const msv_description *found = find_struct(bare_name(type.spelling), type.size);
    msv_leave();
    return found;
}

/* The order has descendants first, so this fills from the end of a list of `count`. It returns how many there are. */
static size_t list_backwards(msv_class *cls, const msv_description **descriptions, size_t capacity, size_t count) {
    size_t seen = 0;
    for (msv_order order = msv_order_of(cls); order.next;) {
        const msv_class *each = msv_order_next(&order);
        const msv_description *parts[] = {description_of(each, true), description_of(each, false)};
        for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
            if (!parts[i])
                continue;
            seen++;
            if (count - seen < capacity)
                descriptions[count - seen] = parts[i];
        }
    }
    return seen;
}

size_t msv_list_descriptions(msv_class *cls, const msv_description **descriptions, size_t capacity) {
    msv_enter();
    size_t count = msv_usable(cls) ? list_backwards(cls, NULL, 0, 0) : 0;
    if (count && capacity)
        list_backwards(cls, descriptions, capacity, count);
    msv_leave();
    return count;
}

void *msv_fields_in(const msv_description *description, const void *value) {
    return msv_at_offset(value, description->private_offset ? *description->private_offset : 0);
}

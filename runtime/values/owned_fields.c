/* What described fields own.
 * A death releases it through the ordinary dealloc of each description's releaser (detail/describe.h). A clone, and an object
 * whose construction has failed, find their descriptions by walking that same chain of deallocs, so the three always agree. */
#include "../changes/changes.h"
#include "values.h"

static msv_table by_releaser; /* locked */

static void *element_of(const msv_field *field, void *fields, size_t index) {
    return (char *)fields + field->offset + index * field->type.size;
}

static void release_element(const msv_field *field, void *element) {
    switch (field->role) {
    case MSV_ROLE_NESTED:
        msv_release_fields(field->nested, element);
        break;
    case MSV_ROLE_OWNED_STRING:
        free(msv_exchange(element, NULL));
        break;
    case MSV_ROLE_WEAK:
        msv_weak_store(element, NULL);
        break;
    default:
        msv_release(msv_exchange(element, NULL));
    }
}

void msv_release_field(const msv_field *field, void *fields) {
    for (size_t i = 0; field->needs_release && i < msv_elements_in(field); i++)
        release_element(field, element_of(field, fields, i));
}

void msv_release_fields(const msv_description *description, void *value) {
    if (!description || !value)
        return;
    for (size_t i = 0; i < description->count; i++)
        msv_release_field(&description->fields[i], msv_fields_in(description, value));
}

static bool duplicate_string(void *place) {
    const char *original = msv_load_pointer(place);
    if (!original)
        return true;
    char *copy = strdup(original);
    msv_exchange(place, copy);
    return copy || msv_report("out of memory");
}

static bool take_shares(const msv_description *description, void *copy);

static bool take_share(const msv_field *field, void *element) {
    switch (field->role) {
    case MSV_ROLE_NESTED:
        return take_shares(field->nested, element);
    case MSV_ROLE_OWNED_STRING:
        return duplicate_string(element);
    case MSV_ROLE_WEAK:
        return true;
    default:
        msv_retain(msv_load_pointer(element));
        return true;
    }
}

/* It goes on after a failure, so that each field ends with a share of its own or with NULL. */
static bool take_shares(const msv_description *description, void *copy) {
    void *fields = msv_fields_in(description, copy);
    bool has_all = true;
    for (const msv_field *field = description->fields; field < description->fields + description->count; field++)
        for (size_t i = 0; field->needs_release && i < msv_elements_in(field); i++)
            has_all &= take_share(field, element_of(field, fields, i));
    return has_all;
}

bool msv_retain_fields(const msv_description *description, void *copy) {
    if (!description || !copy || take_shares(description, copy))
        return true;
    msv_release_fields(description, copy);
    return false;
}

static const msv_description *released_by(const msv_class *cls) {
    EACH_NODE (node, msv_bucket(&by_releaser, msv_hash_address(cls))) {
        const msv_description *each = CONTAINER_OF(node, msv_description, by_releaser);
        if (each->releaser == cls)
            return each;
    }
    return NULL;
}

/* Moves `dealloc`, which starts as NULL, on to the next that is a releaser's. The object keeps those loaded. */
static const msv_description *next_owner(const msv_object *object, const msv_method **dealloc) {
    const msv_description *found = NULL;
    msv_enter();
    while (!found && (*dealloc = msv_next_dealloc(object->isa, *dealloc)))
        found = released_by((*dealloc)->owner);
    msv_leave();
    return found;
}

static bool copy_object(msv_object *clone) {
    const msv_method *dealloc = NULL;
    bool has_all = true;
    for (const msv_description *each; (each = next_owner(clone, &dealloc));)
        has_all &= take_shares(each, clone);
    return has_all;
}

static void release_object(msv_object *object) {
    const msv_method *dealloc = NULL;
    for (const msv_description *each; (each = next_owner(object, &dealloc));)
        msv_release_fields(each, object);
}

static msv_class *next_lost_releaser(msv_class *cls, msv_class *leaving, const msv_class *staying) {
    for (msv_order order = msv_order_of(leaving); order.next;) {
        msv_class *each = msv_order_next(&order);
        const msv_description *owner = released_by(each);
        if (owner && !msv_climbs_to(staying, owner->cls) && !msv_find_branch(cls, each, MSV_MIXIN))
            return each;
    }
    return NULL;
}

/* A class that comes twice in an order keeps its last place, so a releaser that is mixed in here is back where it was whenever its
 * class is. Mixing in ends a walk of an order, so each search starts afresh. */
static bool keep_releasers(msv_class *cls, msv_class *leaving, msv_class *staying) {
    if (msv_climbs_to(staying, msv_visible(leaving)))
        return true;
    for (msv_class *lost; (lost = next_lost_releaser(cls, leaving, staying));) {
        if (!msv_mix_in(cls, lost))
            return false;
        msv_move_branch(msv_find_branch(cls, lost, MSV_MIXIN), NULL); /* behind the deallocs of the other mixins */
    }
    return true;
}

static size_t end_of(const msv_field *field) { return field->offset + msv_elements_in(field) * field->type.size; }

/* The members of a union, or `base`, would be retained twice or mistaken for each other. */
static bool owns_alone(const msv_description *description, const msv_field *field) {
    bool has_parent = description->cls && !description->private_offset;
    if (has_parent && field->offset < description->cls->parent->instance_size)
        return msv_refuse("the description of %s owns the field %s, which is its parent's", description->name,
                          field->name);
    for (const msv_field *other = description->fields; other < description->fields + description->count; other++)
        if (other != field && other->offset < end_of(field) && field->offset < end_of(other))
            return msv_refuse("the description of %s owns the field %s, which overlaps %s", description->name,
                              field->name, other->name);
    return true;
}

bool msv_add_releaser(msv_description *description) {
    static const msv_field_hooks hooks = {copy_object, release_object, keep_releasers};
    for (size_t i = 0; i < description->count; i++)
        if (description->fields[i].needs_release && !owns_alone(description, &description->fields[i]))
            return false;
    if (description->releaser) {
        msv_table_add(&by_releaser, &description->by_releaser, msv_hash_address(description->releaser));
        PUBLISH(msv_owned_fields, &hooks);
    }
    return true;
}

void msv_remove_releaser(msv_description *description) {
    if (description->releaser)
        msv_table_remove(&by_releaser, &description->by_releaser);
}

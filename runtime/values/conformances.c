/* Conformances, for questions at run time.
 * The table holds the records of loaded images alone, under the runtime lock, and answers.c forgets
 * what came from it at each change. A class's records are hashed by its address, and a value type's by name. */
#include "values.h"

static msv_table conformances;

void msv_add_conformance(msv_conformance *record) {
    size_t hash = record->cls ? msv_hash_address(record->cls) : msv_hash_text(record->type->name);
    msv_table_add(&conformances, &record->node, hash);
    msv_forget_conformances();
}

/* A record that is not offered has no serial number. It serves only its own image's types and questions. */
void msv_offer_conformance(msv_conformance *record, bool is_offered) {
    record->serial = is_offered ? msv_next_serial() : 0;
    msv_forget_conformances();
}

void msv_remove_conformance(msv_conformance *record) {
    if (msv_is_in_table(&record->node))
        msv_table_remove(&conformances, &record->node);
    msv_forget_conformances();
}

static bool same_selector(const msv_declaration *a, const msv_declaration *b) {
    const msv_selector *selector = a && b ? msv_intern_declaration((msv_declaration *)a) : NULL;
    return selector && selector == msv_intern_declaration((msv_declaration *)b);
}

static bool same_protocol(const msv_protocol *a, const msv_protocol *b) {
    size_t i = 0;
    while (same_selector(a->selectors[i], b->selectors[i]))
        i++;
    return !a->selectors[i] && !b->selectors[i] && strcmp(a->name, b->name) == 0;
}

static bool implies(const msv_protocol *protocol, const msv_protocol *wanted) {
    for (const msv_protocol *const *refined = protocol->refined; *refined; refined++)
        if (implies(*refined, wanted))
            return true;
    return same_protocol(protocol, wanted);
}

/* Several images may have the conformance, such as two versions of a plugin. After the asking file's own, the best
 * is that of the value's maker, which cannot be unloaded too soon; and then the program's. */
static int merit(const msv_conformance *record, const msv_type *type) {
    enum { ANY_OTHER, THE_PROGRAMS, THE_MAKERS };
    const msv_image *image = msv_image_of(record);
    if (image == msv_image_of(type))
        return THE_MAKERS;
    return image && image->came_with_program ? THE_PROGRAMS : ANY_OTHER;
}

/* Among equals, the newest shadows the rest, as a method does. */
static bool is_better(const msv_conformance *record, const msv_conformance *other, const msv_type *type) {
    int lead = merit(record, type) - merit(other, type);
    return lead ? lead > 0 : record->serial > other->serial;
}

static bool is_from(const msv_image *image, const msv_conformance *record) {
    return image && msv_image_contains(image, record);
}

static const msv_conformance *find_for_type(const msv_type *type, const msv_protocol *protocol) {
    const msv_conformance *found = NULL;
    const msv_image *maker = msv_image_of(type), *asker = msv_image_of(protocol);
    EACH_NODE (node, msv_bucket(&conformances, msv_hash_text(type->name))) {
        const msv_conformance *record = ITEM_OF(node, msv_conformance);
        if (!record->serial && !is_from(maker, record) && !is_from(asker, record))
            continue;
        if (record->cls || !msv_same_type(record->type, type) || !implies(record->protocol, protocol))
            continue;
        if (record->protocol == protocol)
            return record;
        if (!found || is_better(record, found, type))
            found = record;
    }
    return found;
}

static bool class_conforms(const msv_class *cls, const msv_protocol *protocol) {
    EACH_NODE (node, msv_bucket(&conformances, msv_hash_address(cls)))
        if (ITEM_OF(node, msv_conformance)->cls == cls && implies(ITEM_OF(node, msv_conformance)->protocol, protocol))
            return true;
    return false;
}

/* A class's serial number outlasts its address. An own class with no mixins has its class's answers. */
static uintptr_t subject_for(msv_class *isa) {
    const msv_class_state *state = (ACQUIRE(msv_objects_have_mixins) ? isa : msv_visible(isa))->state;
    return state ? 2 * state->serial + 1 : 0;
}

__attribute__((noinline)) static bool search_order(const void *object, const msv_protocol *protocol) {
    bool found = false;
    msv_enter();
    msv_class *isa = msv_isa(object);
    if (isa && msv_usable(isa)) {
        msv_order order = msv_order_of(isa);
        while (order.next && !found)
            found = class_conforms(msv_order_next(&order), protocol);
        msv_remember_answer(subject_for(isa), protocol, found ? protocol : NULL);
    }
    msv_leave();
    return found;
}

bool msv_object_conforms(const void *object, const msv_protocol *protocol) {
    msv_class *isa = msv_isa(object);
    const void *answer = NULL;
    if (!isa || LIKELY(msv_recall_answer(subject_for(isa), protocol, &answer)))
        return answer != NULL;
    return search_order(object, protocol);
}

/* The record may be for a protocol that refines this one. */
static const msv_witness *witnesses_within(const msv_conformance *record, const msv_protocol *protocol) {
    size_t place = 0;
    while (!same_selector(record->protocol->selectors[place], protocol->selectors[0]))
        place++;
    return (const msv_witness *)record->witnesses + place;
}

__attribute__((noinline)) static const void *search_for_witnesses(const msv_type *type, const msv_protocol *protocol) {
    msv_enter();
    const msv_conformance *record = find_for_type(type, protocol);
    const msv_witness *first = record ? witnesses_within(record, protocol) : NULL;
    msv_remember_answer((uintptr_t)type, protocol, first);
    msv_leave();
    return first;
}

const void *msv_find_witnesses(const msv_type *type, const msv_protocol *protocol) {
    const void *witnesses;
    return LIKELY(msv_recall_answer((uintptr_t)type, protocol, &witnesses)) ? witnesses
                                                                            : search_for_witnesses(type, protocol);
}

/* Keeping what an observer's old value points to.
 * The value's type does not say whether its words are objects' addresses, so none can be retained. Instead each last
 * release looks here while any value is being kept, and gives its reference to a word that points into the object. */
#include "objects.h"

typedef struct {
    msv_link node;
    msv_node by_place;
    const void *value; /* its place on the observer's stack */
    size_t count;
    struct {
        uintptr_t word;
        msv_object *object; /* whose last reference it has been given, or NULL */
    } targets[];
} kept_value;

static msv_link *kept_values; /* newest first */
static msv_table places;
size_t msv_keepers;
static const msv_method no_method;
const msv_method *msv_skippable_dealloc = &no_method;

void msv_update_skippable_dealloc(void) {
    bool sees_every_death = msv_keepers || SANITIZER_LISTENS;
    __atomic_store_n(&msv_skippable_dealloc, sees_every_death ? &no_method : msv_reserved.root_dealloc,
                     __ATOMIC_RELAXED);
}

static void count_keeper(int change) {
    __atomic_store_n(&msv_keepers, msv_keepers + change, __ATOMIC_RELAXED);
    msv_update_skippable_dealloc();
}

static kept_value *kept_at(const void *value) {
    EACH_NODE (node, msv_bucket(&places, msv_hash_address(value)))
        if (CONTAINER_OF(node, kept_value, by_place)->value == value)
            return CONTAINER_OF(node, kept_value, by_place);
    return NULL;
}

static kept_value *take_kept_at(const void *value) {
    kept_value *kept = kept_at(value);
    if (kept) {
        msv_list_remove(&kept->node);
        msv_table_remove(&places, &kept->by_place);
        count_keeper(-1);
    }
    return kept;
}

static void release_targets(kept_value *kept) {
    if (!kept)
        return;
    for (size_t i = 0; i < kept->count; i++)
        msv_release(kept->targets[i].object);
    msv_free(kept);
}

static void keep(const void *value, size_t count) {
    kept_value *kept = msv_malloc(sizeof *kept + count * sizeof kept->targets[0]);
    if (!kept) {
        msv_refuse_memory();
        return;
    }
    *kept = (kept_value){.value = value, .count = count};
    for (size_t i = 0; i < count; i++) {
        kept->targets[i].word = (uintptr_t)msv_load_pointer((void *const *)value + i);
        kept->targets[i].object = NULL;
    }
    msv_list_push(&kept_values, &kept->node);
    msv_table_add(&places, &kept->by_place, msv_hash_address(value));
    count_keeper(1);
}

/* A setter that is left by longjmp abandons its observer's value, which shows when another takes its place. */
const void *msv_keep_targets(const void *value, size_t size) {
    msv_enter();
    kept_value *abandoned = take_kept_at(value);
    keep(value, size / sizeof(void *));
    msv_leave();
    release_targets(abandoned);
    return value;
}

void msv_stop_keeping(const void *value) {
    msv_enter();
    kept_value *kept = take_kept_at(value);
    msv_leave();
    release_targets(kept);
}

static bool give_to_keeper(msv_object *object) {
    size_t lead = msv_has_preamble(object) ? msv_lead_of(*msv_preamble_of(object)) : 0;
    uintptr_t start = (uintptr_t)object - lead, size = lead + msv_size_of(object);
    EACH_NODE (node, kept_values) {
        kept_value *kept = ITEM_OF(node, kept_value);
        for (size_t i = 0; i < kept->count; i++)
            if (kept->targets[i].word - start < size) {
                kept->targets[i].object = object;
                return true;
            }
    }
    return false;
}

/* For an object on the heap whose last reference has just been released. */
bool msv_keep_if_wanted(msv_object *object, uint32_t flags) {
    msv_enter();
    bool wanted = give_to_keeper(object);
    if (wanted)
        __atomic_store_n(&object->count, flags | MSV_COUNT_ONE, __ATOMIC_RELAXED);
    msv_leave();
    return wanted;
}

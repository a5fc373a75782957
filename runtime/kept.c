/* Keeping what an observer's old value points to.
 * The value's type does not say whether its words are objects' addresses, so none can be retained. Instead each last
 * release looks here while any value is being kept, and gives its reference to a word that points into the object. */
#include "runtime.h"
#include <malloc.h>

typedef struct msv_kept {
    msv_node node;
    const void *value; /* its place on the observer's stack */
    size_t count;
    struct {
        uintptr_t word;
        msv_object *object; /* whose last reference it has been given, or NULL */
    } targets[];
} kept_value;

static msv_node *kept_values; /* newest first */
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

/* A setter that is left by longjmp abandons its observer's value, which shows when another takes its place. */
static kept_value *abandoned_at(const void *value) {
    kept_value *newest = kept_values ? ITEM_OF(kept_values, kept_value) : NULL;
    return newest && newest->value == value ? newest : NULL;
}

kept_value *msv_keep_targets(const void *value, size_t size) {
    size_t count = size / sizeof(void *);
    msv_enter();
    kept_value *abandoned = abandoned_at(value), *kept = malloc(sizeof *kept + count * sizeof kept->targets[0]);
    if (kept) {
        *kept = (kept_value){.value = value, .count = count};
        for (size_t i = 0; i < count; i++) {
            kept->targets[i].word = (uintptr_t)msv_load_pointer((void *const *)value + i);
            kept->targets[i].object = NULL;
        }
        msv_list_push(&kept_values, &kept->node);
        count_keeper(1);
    } else {
        msv_refuse_memory();
    }
    msv_leave();
    if (abandoned)
        msv_stop_keeping(abandoned);
    return kept;
}

void msv_stop_keeping(kept_value *kept) {
    msv_enter();
    msv_list_remove(&kept->node);
    count_keeper(-1);
    msv_leave();
    for (size_t i = 0; i < kept->count; i++)
        msv_release(kept->targets[i].object);
    free(kept);
}

static bool give_to_keeper(msv_object *object) {
    size_t size = malloc_usable_size(object);
    EACH_NODE (node, kept_values) {
        kept_value *kept = ITEM_OF(node, kept_value);
        for (size_t i = 0; i < kept->count; i++)
            if (kept->targets[i].word - (uintptr_t)object < size) {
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

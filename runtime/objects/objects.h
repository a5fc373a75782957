/* Objects and their lives, and the ends of the classes that they keep alive. */
#ifndef MISSIVE_RUNTIME_OBJECTS_H
#define MISSIVE_RUNTIME_OBJECTS_H

#include "../dispatch/dispatch.h"

#pragma GCC visibility push(hidden)

/* Locked. Some object that is not a block of malloc's has an own class or a weak reference. */
extern bool msv_static_objects_known;

/* disposal.c, all locked. Whoever may have let go of a class or dropped a method unlocks with msv_leave_and_collect. */
static inline bool msv_has_garbage(void) { return msv_unheld_classes || msv_dead_methods; }
void msv_leave_and_collect(void);
void msv_release_unlocked(void *object);    /* as the lock is released; with no memory, never */
void msv_withdraw_class(msv_class *cls);    /* nothing may inherit from it */
void msv_free_hidden_class(msv_class *cls); /* likewise */

/* Locked. The reference becomes the context of a new record of cls. NULL with no memory. */
msv_method *msv_keep_reference(msv_class *cls, void *object);

/* Locked. For the own class of a prototype in a watched image, whose references are not counted. */
static inline void msv_count_clone(const msv_class *cls, int change) {
    msv_image *image = msv_note_use(cls->object);
    if (image)
        image->clones += change;
}

/* former_prototypes.c, all locked */
bool msv_keep_own_class(msv_class *heir, msv_class *cls);
void msv_pass_holds_on(const msv_class *heir); /* which is about to go */
void msv_end_class(msv_class *cls);            /* it lets go of all that it holds, but for an own class's prototype */
void msv_end_created_class(msv_class *cls);    /* as its last hold goes; this and the next also free it, if they can */
void msv_end_own_class(msv_class *cls);        /* as its object dies */

/* kept.c */
extern size_t msv_keepers;
extern const msv_method *msv_skippable_dealloc; /* the root's, or none while every death must be seen */
void msv_update_skippable_dealloc(void);        /* locked */
bool msv_keep_if_wanted(msv_object *object, uint32_t flags);

/* storage.c. A class's `storage` is one of these or MSV_STORAGE_PLAIN. It is cleared when a change may bear on it.
 * For the last two it may have a lead added, if that is small and there is nothing more to making an instance. */
enum { MSV_STORAGE_UNKNOWN, MSV_STORAGE_MALLOC = MSV_STORAGE_PLAIN + 1, MSV_STORAGE_PREAMBLE, MSV_STORAGE_ALLOCATOR };
enum { MSV_STORAGE_KIND = MSV_MALLOC_ALIGNMENT - 1 }; /* the bits that a lead leaves free */
typedef struct {
    msv_node node;
    msv_object *object;
    msv_class *lender; /* of its deallocator; held */
} msv_listed_object;
extern msv_table msv_listed_objects;               /* locked */
void msv_unlist_object(msv_listed_object *listed); /* locked */
uint8_t msv_choose_storage(msv_class *cls);        /* readies it for instances; MSV_STORAGE_UNKNOWN after a refusal */
msv_object *msv_take_block(msv_class *cls, uint8_t storage, size_t size); /* with a preamble, and nothing else set */
void *msv_make_from_malloc(msv_class *cls, size_t size,
                           size_t lead); /* this and the next, for a `storage` with a lead */
void *msv_make_from_allocator(msv_class *cls, size_t size, size_t lead);
void msv_give_block_back(msv_object *object);
size_t msv_size_of(msv_object *object); /* from its header on */
static inline msv_preamble *msv_preamble_of(msv_object *object) { return (msv_preamble *)object - 1; }
static inline size_t msv_lead_of(msv_preamble preamble) { return (size_t)preamble.lead_units * MSV_MALLOC_ALIGNMENT; }

/* objects.c. The instance is a copy of `original`, of that one's size, or else zeroed. */
void *msv_make(msv_class *cls, size_t size, const msv_object *original);

/* clones.c, locked. NULL starts and ends the chain. */
const msv_method *msv_next_dealloc(msv_class *cls, const msv_method *after);

/* lifetimes.c. Set, under the lock, once some class's description has owned fields. It may be read with no lock. */
typedef struct {
    bool (*copy)(msv_object *clone); /* takes a share in each; on false, the clone has only what it did get */
    void (*release)(msv_object *object);
    /* Locked. Called before `staying` takes the place of `leaving` above cls. */
    bool (*keep)(msv_class *cls, msv_class *leaving, msv_class *staying);
} msv_field_hooks;
extern const msv_field_hooks *msv_owned_fields;
void msv_let_go_of_class(msv_class *cls); /* a created one */
void msv_run_cloned(msv_object *clone);
bool msv_try_retain(msv_object *object);
typedef struct {
    bool (*passes)(msv_class *cls, const msv_construction *progress);
    const msv_construction *progress;
} msv_class_filter;
void msv_abandon_partly(msv_object *object, const msv_class_filter *initialised); /* with NULL, no dealloc runs */

/* weak.c, all locked */
void msv_clear_weak(msv_object *object);
void msv_clear_weak_between(uintptr_t low, uintptr_t high);

/* A count this high never falls again. Those that race to MSV_COUNT_LIMIT stay far below it. */
#define MSV_COUNT_SETTLED (MSV_COUNT_LIMIT / 2 + MSV_COUNT_IMMORTAL / 2)
static inline bool msv_is_immortal(const msv_object *object) { return RELAXED(object->count) >= MSV_COUNT_SETTLED; }

static inline bool msv_is_from_malloc(const msv_object *object) {
    return (RELAXED(object->count) & (MSV_COUNT_HEAP | MSV_COUNT_PREAMBLE)) == MSV_COUNT_HEAP;
}

#pragma GCC visibility pop

#endif

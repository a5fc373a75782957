/* Objects and their lives, and the ends of the classes that they keep alive. */
#ifndef MISSIVE_RUNTIME_OBJECTS_H
#define MISSIVE_RUNTIME_OBJECTS_H

#include "../dispatch/dispatch.h"

#pragma GCC visibility push(hidden)

/* Locked. Some object that is not on the heap has an own class or a weak reference. */
extern bool msv_static_objects_known;

/* disposal.c, all locked. Whoever may have let go of a class or dropped a method unlocks with msv_leave_and_collect. */
static inline bool msv_has_garbage(void) { return msv_unheld_classes || msv_dead_methods; }
void msv_leave_and_collect(void);
void msv_withdraw_class(msv_class *cls);    /* nothing may inherit from it */
void msv_free_hidden_class(msv_class *cls); /* likewise */

/* Locked. For the own class of a prototype in a watched image, whose references are not counted. */
static inline void msv_count_clone(const msv_class *cls, int change) {
    msv_image *image = msv_note_use(cls->object);
    if (image)
        image->clones += change;
}

/* former_prototypes.c, all locked */
bool msv_keep_own_class(msv_class *heir, msv_class *cls);
void msv_pass_holds_on(const msv_class *heir); /* which is about to go */
void msv_end_own_class(msv_class *cls);        /* as its object dies */

/* kept.c */
extern size_t msv_keepers;
extern const msv_method *msv_skippable_dealloc; /* the root's, or none while every death must be seen */
void msv_update_skippable_dealloc(void);        /* locked */
bool msv_keep_if_wanted(msv_object *object, uint32_t flags);

/* lifetimes.c */
void msv_run_cloned(msv_object *clone);
bool msv_try_retain(msv_object *object);

/* weak.c, all locked */
void msv_clear_weak(msv_object *object);
void msv_clear_weak_between(uintptr_t low, uintptr_t high);

/* A count this high never falls again. Those that race to MSV_COUNT_LIMIT stay far below it. */
#define MSV_COUNT_SETTLED (MSV_COUNT_LIMIT / 2 + MSV_COUNT_IMMORTAL / 2)
static inline bool msv_is_immortal(const msv_object *object) { return RELAXED(object->count) >= MSV_COUNT_SETTLED; }

static inline bool msv_is_on_heap(const msv_object *object) { return RELAXED(object->count) & MSV_COUNT_HEAP; }

#pragma GCC visibility pop

#endif

/* What the runtime's files share. A function marked "locked" needs the runtime lock. No user code and no call to the
 * dynamic loader runs under that lock. */
#ifndef MISSIVE_RUNTIME_H
#define MISSIVE_RUNTIME_H

#define MSV_NO_REGISTRATION
#include "sanitizer.h"
#include "table.h"
#include <missive.h>
#include <stdlib.h>
#include <string.h>
#include <sys/single_threaded.h>

#pragma GCC visibility push(hidden)

#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define ACQUIRE(place) __atomic_load_n(&(place), __ATOMIC_ACQUIRE)
#define RELAXED(place) __atomic_load_n(&(place), __ATOMIC_RELAXED)
/* Storing a constant, to clear or retire something, publishes no data. */
#define PUBLISH(place, value)                                                             \
    (__builtin_constant_p((uintptr_t)(value)) ? (void)0 : msv_announce_release(&(place)), \
     __atomic_store_n(&(place), value, __ATOMIC_RELEASE))
#define PRINTF_LIKE __attribute__((cold, format(printf, 1, 2)))

enum { MSV_MALLOC_ALIGNMENT = 16 };
enum { MSV_CLASS_OWN = 0x100 }; /* a flag: the class has an `object` */

/* root.c: the runtime's own selectors, set when the lock is first taken. */
extern struct msv_reserved_selectors {
    const msv_selector *dealloc, *find, *forward, *cloned;
    const msv_method *root_dealloc; /* does nothing */
} msv_reserved;
void msv_start(void); /* locked */

/* Whether the runtime runs every class's method for the selector in turn, in place of super sends. */
static inline bool msv_is_chained(const msv_selector *selector) {
    return selector == msv_reserved.dealloc || selector == msv_reserved.cloned;
}

/* critical.c: the runtime lock, and errors. */
extern msv_error_handler *msv_current_error_handler;
void msv_enter(void);
void msv_leave(void);                                 /* unlocks, reports any refusal, and destroys what has died */
extern bool msv_has_errands;                          /* locked; msv_leave has more to do than unlock */
bool msv_refuse(const char *format, ...) PRINTF_LIKE; /* locked; returns false */
bool msv_report(const char *format, ...) PRINTF_LIKE; /* not locked; returns false */
void msv_fatal(const char *format, ...) PRINTF_LIKE __attribute__((noreturn));
bool msv_refuse_memory(void) __attribute__((cold));
extern uint64_t msv_last_serial;
static inline uint64_t msv_next_serial(void) { return ++msv_last_serial; } /* locked; never repeats, never below 2 */

/* passing.c: a code for the registers that the probe's type at that place travels in. */
uint16_t msv_passing_of(msv_type_probe *probe, int place);

/* selectors.c */
typedef struct {
    uint32_t types[MSV_MAX_ARGUMENTS + 1];
    uint32_t passing; /* a digest of msv_passing_of for each aggregate */
} msv_signature;
struct msv_selector {
    msv_node node;
    const char *name, *spelling;
    msv_signature signature;
    uint32_t fast_entries; /* a bit for each entry that it has claimed */
    uint32_t final_methods;
    msv_key key;
    bool is_companion; /* some guard has vouched for one of its methods */
    bool reserved;     /* the runtime's own: lookup functions and forwarding never see it */
    bool looked_up;    /* until it is, no change to it has anything to retire */
};
msv_selector *msv_intern_declaration(msv_declaration *declaration);                                /* locked */
const msv_selector *msv_next_namesake(const msv_selector *selector, const msv_selector *previous); /* locked */
bool msv_claim_fast_entry(msv_declaration *declaration);                                           /* locked */
void msv_yield_fast_entry(const msv_declaration *declaration);                                     /* locked */

/* layouts.c, all locked. NULL is the layout of a bare header. */
typedef struct msv_layout msv_layout;
bool msv_make_layout(msv_layout **made, const msv_class *parent, const char *public_name, size_t size);
msv_layout *msv_share_layout(msv_layout *layout);
void msv_drop_layout(msv_layout *layout);
bool msv_layout_starts_with(const msv_layout *layout, const msv_layout *start);

/* classes.c */
typedef struct {
    msv_node node; /* in the dependents of `to`, or in its former dependents */
    msv_class *from, *to;
} msv_edge;
typedef enum { MSV_MIXIN, MSV_FORMER_MIXIN, MSV_FORMER_PARENT } msv_branch_kind;
typedef struct msv_branch { /* any edge but that to the parent */
    msv_edge edge;
    struct msv_branch *next;
    msv_branch_kind kind;
    uint64_t revived_for; /* the stamp of the one walk in which a former mixin counts again */
} msv_branch;
typedef struct msv_class_state {
    msv_table methods;
    msv_edge to_parent;
    msv_branch *branches; /* oldest first */
    msv_node *dependents, *former_dependents;
    msv_class *visible; /* of an own class: the nearest ancestor that is not one */
    msv_layout *layout;
    msv_class *next_affected, *next_in_order, *next_descendant;
    uint64_t serial, affected_stamp, order_stamp;
    uint32_t slot_count, final_methods;
} msv_class_state;
typedef struct {
    msv_class cls;
    msv_class_state state;
} msv_hidden_class;
typedef struct {   /* what a class that users can name has besides its msv_class */
    msv_node node; /* among the named or the unnamed; first, so that leak checkers follow it */
    msv_class_state state;
    msv_hidden_class meta;
    const msv_class_record *record;
    msv_class *written; /* the nearest class at or above it that was written in source, or NULL if that is not known */
    bool unnamed;
} msv_named_state;
typedef struct {
    msv_named_state named;
    size_t holds; /* disposal.c */
    msv_class *next_unheld;
    bool disposed;
    msv_class cls;
    char name[];
} msv_created_class;
#define CONTAINER_OF(pointer, Type, member) ((Type *)((char *)(pointer) - offsetof(Type, member)))
static inline msv_named_state *msv_named(const msv_class *cls) {
    return CONTAINER_OF(cls->state, msv_named_state, state);
}
static inline msv_created_class *msv_created(const msv_class *cls) { return CONTAINER_OF(cls, msv_created_class, cls); }
static inline msv_class *msv_visible(msv_class *cls) { return cls && cls->object ? ACQUIRE(cls->state->visible) : cls; }

bool msv_ready(msv_class *cls);                        /* locked */
bool msv_define_class(const msv_class_record *record); /* locked */
void msv_unname_class(msv_class *cls);                 /* locked */
msv_class *msv_find_class(const char *name);           /* locked */
const char *msv_describe(const msv_class *cls);        /* "one instance of", and so on, to go before its name */

/* Locked. Refuses a file that was compiled with another struct for the class. 0 is the size of one that it never saw. */
bool msv_size_agrees(const msv_class *cls, size_t size, const char *user);
#define MSV_OTHER_STRUCT "%s was compiled when %s had %zu bytes, but it has %zu: rebuild it with the class's header"

/* disposal.c */
void msv_withdraw_class(msv_class *cls);     /* locked */
void msv_withdraw_own_class(msv_class *cls); /* locked */
void msv_withdraw_unheld_classes(void);      /* locked */
void msv_dispose_own_class(msv_class *cls);
void msv_let_go(msv_class *cls); /* locked */

static inline void msv_hold_class(msv_class *cls) {
    if (LIKELY(!(cls->flags & MSV_CLASS_ALLOCATED)))
        return;
    if (__libc_single_threaded)
        msv_created(cls)->holds++;
    else
        __atomic_fetch_add(&msv_created(cls)->holds, 1, __ATOMIC_RELAXED);
}

/* Lets go of a created class with no lock, but declines the last hold. */
static inline bool msv_let_go_quickly(msv_class *cls) {
    size_t *holds = &msv_created(cls)->holds, seen = RELAXED(*holds);
    if (seen > 1 && __libc_single_threaded) {
        *holds = seen - 1;
        return true;
    }
    while (seen > 1)
        if (__atomic_compare_exchange_n(holds, &seen, seen - 1, true, __ATOMIC_RELEASE, __ATOMIC_RELAXED))
            return true;
    return false;
}

/* Locked. Readies a static class on its first use, and refuses NULL. */
static inline bool msv_usable(msv_class *cls) {
    if (cls)
        return LIKELY(cls->state) || msv_ready(cls);
    msv_refuse("a class was expected, but NULL was given");
    return false;
}

/* hierarchy.c, all locked */
static inline bool msv_has_mixins(const msv_class *cls) {
    const msv_branch *branch = cls->state->branches;
    while (branch && branch->kind != MSV_MIXIN)
        branch = branch->next;
    return branch != NULL;
}
void msv_link(msv_edge *edge, msv_class *from, msv_class *to);
void msv_unlink(msv_edge *edge);
msv_class *msv_affected(msv_class *cls); /* cls and all that inherit from it, through state->next_affected */
msv_class *msv_all_classes(void);        /* likewise */
#define EACH_LISTED(each, list) for (msv_class *each = (list); each; each = each->state->next_affected)
typedef struct {
    msv_class *next;
    bool listed;
} msv_order; /* start from {cls}; one walk at a time */
void msv_list_rest(msv_order *order);

/* Most lookups end before they meet a mixin, and never pay for the list. */
static inline msv_class *msv_order_next(msv_order *order) {
    msv_class *cls = order->next;
    if (!order->listed && msv_has_mixins(cls))
        msv_list_rest(order);
    order->next = order->listed ? cls->state->next_in_order : cls->parent;
    return cls;
}
bool msv_skip_past(msv_order *order, const msv_class *cls); /* false if the order runs out first */
msv_order msv_former_order(msv_class *cls, msv_class *departed);
bool msv_inherits(msv_class *cls, const msv_class *ancestor); /* through parents alone */

/* reshape.c, all locked */
bool msv_may_inherit(const msv_class *parent, const char *name, size_t size, bool is_own_class);
void msv_move_class(msv_class *cls, msv_class *parent);
bool msv_mix_in(msv_class *cls, msv_class *mixin);
bool msv_mix_out(msv_class *cls, msv_class *mixin);
void msv_remove_branch(msv_branch *branch);

/* saved.c, all locked */
typedef struct {
    msv_node node; /* its hash is its serial number */
    size_t sharers;
    void *context;
    void (*destroy)(void *context);
} msv_shared_context;
msv_shared_context *msv_find_shared_context(uint64_t serial);
bool msv_stop_sharing(msv_shared_context *shared); /* true for the last sharer */
bool msv_would_inherit(msv_class *cls, const msv_selector *selector, const msv_implementation *saved);

/* methods.c, all locked but msv_destroy_methods */
typedef struct {
    /* Files the wrapper while it is in force. Its hash is the wrapper's rank, which outlasts the unwrapping in case the
     * wrapper is still running. */
    msv_node by_rank;
    msv_method *outer, *inner; /* its neighbours among the class's wrappers for the selector */
} msv_wrapping;
typedef struct {
    msv_node node; /* in one of the two lists below, then among the dead; first, so that leak checkers follow it */
    msv_method method;
    const msv_method *origin; /* the static record that it was made from */
    void (*destroy)(void *context);
    msv_shared_context *shared; /* or NULL, if no other record can have a share in the context */
    bool cached_unranked;       /* slots may name the record even while it is not in force */
    union {
        msv_wrapping wrapping; /* of a wrapper */
        uint64_t lender;       /* of a borrowed method: the serial number of the class that it came from */
    } role[];
} msv_allocated_method;
extern msv_node *msv_allocated_in_force, *msv_allocated_retired;
static inline msv_allocated_method *msv_as_allocated(const msv_method *method) {
    return method->flags & MSV_METHOD_ALLOCATED ? CONTAINER_OF(method, msv_allocated_method, method) : NULL;
}
enum {
    MSV_METHOD_BORROWED = 0x100, /* a flag: it was saved from another class, where its super sends go on from */
    MSV_METHOD_KEEPER = 0x200    /* a flag: it is never in force, and only keeps its context */
};
static inline uint64_t msv_lender_of(const msv_method *method) {
    return method->flags & MSV_METHOD_BORROWED ? msv_as_allocated(method)->role->lender : 0;
}
#define MSV_WRAPPER_RANK (1ULL << 63)
extern size_t msv_final_methods;
static inline const msv_method *msv_origin(const msv_method *method) {
    return msv_as_allocated(method) ? msv_as_allocated(method)->origin : method;
}
static inline const msv_method_record *msv_record_of(const msv_method *method) {
    return (const msv_method_record *)msv_origin(method);
}
static inline msv_method *msv_method_below(const msv_class *cls, const msv_selector *selector, uint64_t rank) {
    msv_method *best = NULL;
    EACH_NODE (node, msv_bucket(&cls->state->methods, msv_hash_word((uintptr_t)selector))) {
        msv_method *method = ITEM_OF(node, msv_method);
        if (method->selector == selector && method->rank < rank && method->rank > (best ? best->rank : 0))
            best = method;
    }
    return best;
}
static inline msv_method *msv_outermost_method(const msv_class *cls, const msv_selector *selector) {
    return msv_method_below(cls, selector, UINT64_MAX);
}
static inline msv_method *msv_definition(const msv_class *cls, const msv_selector *selector) {
    return msv_method_below(cls, selector, MSV_WRAPPER_RANK);
}
msv_method *msv_wrapped_by(const msv_method *wrapper);
msv_method *msv_find_wrapper(uint64_t rank);
msv_method *msv_bind(msv_class *cls, const msv_selector *selector, const msv_implementation *implementation,
                     uint32_t flags);
bool msv_install(msv_method *method);
void msv_rank(msv_method *method, uint64_t rank);
void msv_retire_buried(const msv_class *cls, const msv_selector *selector);
bool msv_release_later(msv_class *cls, void *object);
void msv_forget_method(msv_method *method);
void msv_drop_method(msv_method *method);
msv_node *msv_take_dead_methods(void);
void msv_destroy_methods(msv_node *dead);

/* changes.c, locked: forgets one, and retires the slots that may hold it. */
void msv_discard_method(msv_allocated_method *made);

/* resolve.c, all locked */
msv_method *msv_resolve(msv_class *cls, const msv_selector *selector, const msv_method *after, const msv_method *passed,
                        bool *cacheable);
msv_method *msv_first_method(msv_class *cls, const msv_selector *selector);
msv_method *msv_first_definition(msv_order order, const msv_selector *selector);
const msv_method *msv_resolve_by_ancestors(msv_class *cls, const msv_selector *selector, const msv_method *after,
                                           bool *cacheable);
static inline bool msv_is_lookup_function(const msv_method *resolved, const msv_selector *selector) {
    return resolved && resolved->selector != selector;
}
bool msv_finals_hold(msv_class *cls, const msv_selector *selector);

/* unhandled.c */
extern msv_unhandled_handler *msv_current_unhandled_handler;
void msv_unhandled(void *receiver, const msv_selector *selector, const char *spelling, bool is_super);

/* search.c. `after` is the running method of a super send, and `site` has ways to refill; either may be NULL. */
msv_target msv_reach(void *receiver, const msv_selector *selector, const msv_method *after, msv_site *site);
const msv_method *msv_method_for(const void *receiver, const msv_selector *selector, const msv_method *after);

/* images.c */
extern bool
    msv_static_objects_known; /* locked; some object that is not on the heap has an own class or a weak reference */
bool msv_in_same_image(const void *a, const void *b); /* locked */
bool msv_came_with_program(const void *address);      /* locked */
void msv_pin_images(void);

/* duplicates.c: each stops the process if it finds one. */
void msv_check_for_other_runtime(bool loading_program);
void msv_check_runtime_of(const msv_class *cls, const char *image);
void msv_check_for_copy_of(const msv_class *cls, const char *image);

/* exit.c */
void msv_watch_for_exit(bool loading_program);

/* kept.c */
extern size_t msv_keepers;
extern const msv_method *msv_skippable_dealloc; /* the root's, or none while every death must be seen */
void msv_update_skippable_dealloc(void);        /* locked */
bool msv_keep_if_wanted(msv_object *object, uint32_t flags);

/* lifetimes.c, weak.c and tagged.c */
extern const msv_class msv_no_class;
void msv_clear_tags_of(const msv_class *cls); /* locked */
void msv_run_cloned(msv_object *clone);
void msv_clear_weak(msv_object *object);                    /* locked */
void msv_clear_weak_between(uintptr_t low, uintptr_t high); /* locked */
bool msv_try_retain(msv_object *object);

/* A count this high never falls again. Those that race to MSV_COUNT_LIMIT stay far below it. */
#define MSV_COUNT_SETTLED (MSV_COUNT_LIMIT / 2 + MSV_COUNT_IMMORTAL / 2)
static inline bool msv_is_immortal(const msv_object *object) { return RELAXED(object->count) >= MSV_COUNT_SETTLED; }

static inline bool msv_is_on_heap(const msv_object *object) { return RELAXED(object->count) & MSV_COUNT_HEAP; }

static inline void *msv_aligned(size_t size, size_t alignment) {
    if (LIKELY(alignment <= MSV_MALLOC_ALIGNMENT))
        return malloc(size);
    void *storage;
    return posix_memalign(&storage, alignment, size) == 0 ? storage : NULL;
}

/* For what comes and goes often. glibc's calloc passes by its per-thread cache, and compilers turn a malloc and a memset
 * back into calloc. */
static inline void *msv_zeroed(size_t size) {
    void *block = malloc(size);
    if (block)
        explicit_bzero(block, size);
    return block;
}

static inline msv_class *msv_isa(const void *receiver) {
    if (LIKELY(MSV_IS_POINTER(receiver)))
        return ACQUIRE(((const msv_object *)receiver)->isa);
    const msv_class *cls = msv_dispatch_class(receiver);
    return cls == &msv_no_class ? NULL : (msv_class *)cls;
}

#pragma GCC visibility pop

#endif

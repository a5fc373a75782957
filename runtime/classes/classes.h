/* What classes are: selectors, the hierarchy, method records, and the plain resolution of a send. Nothing here is cached. */
#ifndef MISSIVE_RUNTIME_CLASSES_H
#define MISSIVE_RUNTIME_CLASSES_H

#include "../support/support.h"

#pragma GCC visibility push(hidden)

enum {
    MSV_CLASS_OWN = 0x100,      /* a flag: the class has an `object` */
    MSV_CLASS_STAND_IN = 0x200, /* a flag: see stand_ins.c */
    MSV_CLASS_WATCHED = 0x400   /* a flag: its `object` is in a watched image */
};

/* start.c: the runtime's own selectors, set when the first image is loaded or class is used. */
extern struct msv_reserved_selectors {
    const msv_selector *dealloc, *find, *forward, *cloned, *allocate, *deallocate, *initialise, *receive, *accepts;
    const msv_method *root_dealloc; /* does nothing */
} msv_reserved;
void msv_start(void); /* locked */

/* Whether the runtime runs every class's method for the selector in turn, in place of super sends. */
static inline bool msv_is_chained(const msv_selector *selector) {
    return selector == msv_reserved.dealloc || selector == msv_reserved.cloned;
}

/* Whether it is for a class method that the runtime calls. Only msv_allocate may have a gate. */
static inline bool msv_is_class_hook(const msv_selector *selector) {
    return selector == msv_reserved.allocate || selector == msv_reserved.deallocate ||
           selector == msv_reserved.initialise;
}

/* selectors.c */
typedef struct {
    uint32_t types[MSV_MAX_ARGUMENTS + 1];
    msv_passing passing[MSV_MAX_ARGUMENTS + 1]; /* zeros where the type's code says it all */
} msv_signature;
typedef struct {       /* what the declarations of one selector may disagree on; each mask has a bit for each place */
    uint16_t marked;   /* as MSV_KIND_WIDE_SIGNED or MSV_KIND_STRING, by the first */
    uint16_t disputed; /* by a later one */
    bool has_wide_vectors; /* all were compiled for AVX */
} msv_nuances;
struct msv_selector {
    msv_node node;
    const char *name, *spelling;
    msv_signature signature;
    /* messages/ makes these when they are first needed. */
    struct msv_plan *plan;
    const char **spellings;
    const msv_method *offering; /* gives a send to msv_receive */
    msv_nuances nuances;
    uint32_t fast_entries; /* a bit for each entry that it has claimed */
    uint32_t final_methods;
    msv_key key;
    uint8_t declared_as; /* MSV_AS_INITIALISER, MSV_AS_ORDINARY or both; it may be read with no lock */
    bool is_companion;   /* some guard has vouched for one of its methods */
    bool reserved;       /* the runtime's own: lookup functions and forwarding never see it */
    bool looked_up;      /* until it is, no change to it has anything to retire */
};
enum { MSV_AS_INITIALISER = 1, MSV_AS_ORDINARY = 2 };
static inline bool msv_takes_construction(const msv_selector *selector) {
    return RELAXED(selector->declared_as) == MSV_AS_INITIALISER;
}
msv_key msv_new_key(void);                                                          /* locked */
size_t msv_key_count(void);                                                         /* locked */
msv_selector *msv_intern_declaration(msv_declaration *declaration);                 /* locked */
const msv_selector *msv_next_named(const char *name, const msv_selector *previous); /* locked */
msv_selector *msv_intern_signature(const char *name, const char *spelling, const msv_signature *signature,
                                   msv_nuances nuances); /* locked */

static inline void msv_add_to_signature(msv_signature *signature, msv_nuances *nuances, int place, msv_type_code type) {
    signature->types[place] = msv_essence_of(type).code;
    nuances->marked |= (type.parts.kind == MSV_KIND_WIDE_SIGNED || type.parts.kind == MSV_KIND_STRING) << place;
}

static inline msv_type_kind msv_kind_of_code(msv_type_code type) {
    static const unsigned char kinds[16] = {[MSV_KIND_VOID] = MSV_TYPE_VOID,
                                            [MSV_KIND_BOOL] = MSV_TYPE_BOOL,
                                            [MSV_KIND_INTEGER] = MSV_TYPE_UNSIGNED,
                                            [MSV_KIND_NARROW_SIGNED] = MSV_TYPE_SIGNED,
                                            [MSV_KIND_POINTER] = MSV_TYPE_POINTER,
                                            [MSV_KIND_FLOAT] = MSV_TYPE_FLOATING,
                                            [MSV_KIND_LONG_DOUBLE] = MSV_TYPE_FLOATING,
                                            [MSV_KIND_COMPLEX] = MSV_TYPE_COMPLEX,
                                            [MSV_KIND_AGGREGATE] = MSV_TYPE_STRUCT,
                                            [MSV_KIND_OTHER] = MSV_TYPE_OTHER,
                                            [MSV_KIND_WIDE_SIGNED] = MSV_TYPE_SIGNED,
                                            [MSV_KIND_STRING] = MSV_TYPE_STRING};
    return (msv_type_kind)kinds[type.parts.kind];
}

/* contents.c, all locked */
void msv_settle_content(uint64_t *content, const msv_names **names);
uint64_t msv_content_of_copy(const msv_method *origin, const msv_selector *selector);

/* layouts.c, all locked. NULL is the layout of a bare header. */
typedef struct {
    size_t identity;
    size_t depth; /* how far before the header it starts */
    uint32_t size, alignment;
} msv_part; /* one class's private fields */
typedef struct msv_layout {
    struct msv_layout *base;
    size_t size, name_hash; /* the hash is 0 if the class can match no other */
    size_t references;
    /* A layout with parts adds only those to its base, and is no other's base. */
    uint32_t depth;
    uint16_t part_count, alignment;
    msv_part parts[];
} msv_layout;
bool msv_make_layout(msv_layout **made, const msv_class *parent, const char *public_name, size_t size);
msv_layout *msv_share_layout(msv_layout *layout);
void msv_drop_layout(msv_layout *layout);
void msv_name_layout(const msv_class *cls,
                     uint64_t library); /* lets a private class match that library's next version */
bool msv_layout_starts_with(const msv_layout *layout, const msv_layout *start);

/* classes.c */
typedef struct {
    msv_link node; /* in the dependents of the class that it leads to */
    msv_class *from;
} msv_edge;
typedef struct msv_class_state {
    msv_table methods;
    struct msv_slot_table *table; /* dispatch/tables.c; leak checkers distrust `entries`, which points into it */
    msv_edge to_parent;
    struct msv_branch *branches; /* oldest first */
    msv_link *dependents;
    msv_class *visible; /* of an own class: the nearest ancestor that is not one */
    msv_layout *layout;
    msv_class *next_affected, *next_in_order, *next_descendant; /* the lists of walks, which the stamps mark */
    uint64_t affected_stamp, order_stamp;
    uint64_t serial;
} msv_class_state;
typedef struct {   /* what a class that users can name has besides its msv_class */
    msv_node node; /* among the named or the unnamed; first, so that leak checkers follow it */
    msv_class_state state;
    msv_class *cls;
    const msv_class_record *record;
    struct msv_reloadable *reloadable; /* of a class with MSV_CLASS_RELOADABLE */
    msv_class *written; /* the nearest class at or above it that was written in source, or NULL if that is not known */
    uint32_t final_methods, final_class_methods;
    struct msv_private_state *private_fields; /* or NULL */
    uint32_t fields_digest;                   /* of its descriptions, or 0 */
    bool unnamed, disposed, has_run_initialiser;
} msv_named_state;
typedef struct {
    msv_named_state named;
    size_t holds;
    msv_class *next_unheld;
    msv_class cls;
    char name[];
} msv_created_class;
static inline msv_named_state *msv_named(const msv_class *cls) {
    return CONTAINER_OF(cls->state, msv_named_state, state);
}
static inline msv_created_class *msv_created(const msv_class *cls) { return CONTAINER_OF(cls, msv_created_class, cls); }
static inline msv_class *msv_visible(msv_class *cls) { return cls && cls->object ? ACQUIRE(cls->state->visible) : cls; }
static inline bool msv_is_an_instances(const msv_class *cls) { return cls->object && !(cls->flags & MSV_CLASS_META); }

/* Only a named class or its metaclass can have final methods. */
static inline uint32_t *msv_final_count(const msv_class *cls) {
    return cls->object ? &msv_named(cls->object)->final_class_methods : &msv_named(cls)->final_methods;
}
static inline bool msv_has_finals(const msv_class *cls) {
    return !msv_is_an_instances(cls) && *msv_final_count(cls) > 0;
}

bool msv_may_inherit(msv_class *parent, const char *name, size_t size, bool is_own_class); /* locked */

void msv_unlist_class(msv_class *cls);                                                         /* locked */
bool msv_ready(msv_class *cls);                                                                /* locked */
bool msv_define_class(const msv_class_record *record);                                         /* locked */
void msv_unname_class(msv_class *cls);                                                         /* locked */
msv_class *msv_create_class(const char *name, msv_class *parent, size_t size, uint32_t flags); /* locked */
msv_class *msv_find_class(const char *name);                                                   /* locked */
const char *msv_describe(const msv_class *cls); /* "one instance of", and so on, to go before its name */

/* Locked. Refuses a file that was compiled with another struct for the class. 0 is the size of one that it never saw. */
bool msv_size_agrees(const msv_class *cls, size_t size, const char *user);
#define MSV_OTHER_STRUCT "%s was compiled when %s had %zu bytes, but it has %zu: rebuild it with the class's header"

extern msv_class *msv_unheld_classes; /* locked; through next_unheld */
void msv_let_go(msv_class *cls);      /* locked */

static inline void msv_hold_class(msv_class *cls) {
    if (LIKELY(!(cls->flags & MSV_CLASS_ALLOCATED)))
        return;
    if (__libc_single_threaded)
        msv_created(cls)->holds++;
    else
        __atomic_fetch_add(&msv_created(cls)->holds, 1, __ATOMIC_SEQ_CST); /* for msv_hold_stand_in */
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

/* A class's `progress`, locked. If a class is settled or initialised, so are its parent and mixins. */
enum { MSV_SETTLED = 1, MSV_INITIALISED = 2, MSV_ENDED = 4 /* see objects/former_prototypes.c */ };
static inline bool msv_has_ended(const msv_class *cls) { return cls->progress & MSV_ENDED; }

/* private_fields.c, all locked. Fields that are like some in `model`, which may be NULL, take their place. */
typedef struct msv_private_state {
    msv_link node; /* among the mixins that have been placed, if it is one */
    const msv_private_record *record;
    uint64_t library; /* the serial number of its msv_library, or 0 */
} msv_private_state;
extern bool msv_has_private_fields; /* some class has had any */
bool msv_add_private_fields(const msv_private_record *record);
void msv_remove_private_fields(msv_class *cls);
bool msv_settle(msv_class *cls, const msv_layout *model);
bool msv_has_private_fields_of(const msv_class *cls, const msv_class *other); /* both are settled */

/* The word before the header of an object that has MSV_COUNT_PREAMBLE. objects/storage.c has the rest. */
typedef struct {
    uint64_t lead_units : 22; /* from the start of its block to the header */
    uint64_t has_deallocator : 1, is_listed : 1;
    uint64_t size : 40; /* from the header on */
} msv_preamble;
enum { MSV_DEEPEST_PRIVATE = 32 << 20 };
static inline bool msv_has_preamble(const msv_object *object) { return RELAXED(object->count) & MSV_COUNT_PREAMBLE; }

/* How far before the header the private fields reach, or 0. Once the class is settled, this needs no lock. */
static inline size_t msv_private_depth(const msv_class *cls) {
    return cls->state->layout ? cls->state->layout->depth : 0;
}

/* initialisers.c, all locked */
extern bool msv_has_class_hooks; /* some class has had an initialiser or an allocator */
extern msv_link *msv_running_initialisers;
void msv_initialise_class(msv_class *cls);    /* may unlock meanwhile */
void msv_initialise_if_final(msv_class *cls); /* likewise; if it has or inherits a final method */
msv_method *msv_empty_initialiser(void);

/* Whether the answers of this class, or of the class whose metaclass it is, must not be cached yet. */
static inline bool msv_is_initialising(const msv_class *cls) {
    if (LIKELY(!msv_running_initialisers))
        return false;
    return !((cls->flags & MSV_CLASS_META && cls->object ? (msv_class *)cls->object : cls)->progress & MSV_INITIALISED);
}

/* stand_ins.c */
typedef struct msv_reloadable {
    const msv_class_record *record;
    msv_image *image;
    msv_class *stand_in; /* that it holds, once it needs one; it may be read with no lock */
} msv_reloadable;
msv_class *msv_hold_stand_in(msv_class *cls); /* gives the isa for a new instance */
msv_class *msv_stand_in_for(msv_class *cls);  /* locked; NULL if there is no memory */

/* The class that has this one's instances now: itself, unless a later version of its library has taken them. */
static inline msv_class *msv_newest_version(const msv_class *cls) {
    const msv_class *stand_in =
        cls->flags & MSV_CLASS_RELOADABLE ? ACQUIRE(msv_named(cls)->reloadable->stand_in) : NULL;
    return stand_in ? ACQUIRE(stand_in->parent) : (msv_class *)cls;
}

/* What users are told of a class: never a hidden one. */
static inline msv_class *msv_shown(msv_class *cls) {
    cls = msv_visible(cls);
    return cls && UNLIKELY(cls->flags & MSV_CLASS_STAND_IN) ? ACQUIRE(cls->parent) : cls;
}

static inline bool msv_is_staged(const msv_class *cls) {
    return cls->flags & MSV_CLASS_RELOADABLE && msv_named(cls)->reloadable->image->state == MSV_IMAGE_STAGED;
}

/* hidden.c. The makers are locked, and give NULL or false if there is no memory. */
typedef struct {
    msv_class cls;
    msv_class_state state;
} msv_hidden_class;
extern msv_hidden_class msv_placeholder_metaclass;
static inline bool msv_lacks_metaclass(const msv_class *cls) { return cls->base.isa == &msv_placeholder_metaclass.cls; }
msv_class *msv_new_hidden_class(void *object, msv_class *parent, const char *name);
bool msv_add_metaclass(msv_class *cls);  /* for a class whose parent has one */
bool msv_make_metaclass(msv_class *cls); /* and its ancestors', where they are lacking */

/* Locked. Makes the metaclass; with no memory, gives the nearest ancestor's, which has the same answers for now. */
msv_class *msv_nearest_metaclass(msv_class *cls);

msv_class *msv_settled_isa(const void *receiver); /* not locked; msv_isa, but never the placeholder */

/* branches.c, all locked */
typedef enum { MSV_MIXIN, MSV_FORMER_MIXIN, MSV_FORMER_PARENT } msv_branch_kind;
typedef struct msv_branch { /* any edge but that to the parent */
    msv_node node;          /* files a former one */
    msv_edge edge;          /* linked only while it is a mixin */
    msv_class *to;
    struct msv_branch *next;
    msv_branch_kind kind;
    bool is_prototype;    /* the mixin is the own class of a prototype of another class */
    uint64_t left_at;     /* a serial number, if it is a former one */
    uint64_t revived_for; /* the stamp of the one walk in which a former mixin counts again */
} msv_branch;
extern bool msv_objects_have_mixins; /* some instance has had one; it may be read with no lock */
extern bool msv_objects_are_mixins;  /* some instance's own class has been one; likewise */
msv_branch *msv_find_branch(const msv_class *cls, const msv_class *to, msv_branch_kind kind);
msv_branch *msv_prototype_branch(const msv_class *cls); /* or NULL */
bool msv_remember_parent(msv_class *cls);
bool msv_add_mixin_branch(msv_class *cls, msv_class *mixin);
void msv_retire_mixin_branch(msv_class *cls, msv_class *mixin);
void msv_move_branch(msv_branch *branch, msv_branch *older); /* to just after that one, or first if it is NULL */
void msv_remove_branch(msv_branch *branch);
void msv_remove_all_branches(msv_class *cls); /* its own, and the former ones that lead to it */

#define EACH_MIXIN(each, cls)                \
    EACH_NODE (each, (cls)->state->branches) \
        if (each->kind == MSV_MIXIN)

static inline bool msv_has_mixins(const msv_class *cls) {
    const msv_branch *branch = cls->state->branches;
    while (branch && branch->kind != MSV_MIXIN)
        branch = branch->next;
    return branch != NULL;
}

/* hierarchy.c, all locked */
extern uint64_t msv_conformance_era; /* changes whenever what conforms to a protocol may; it may be read with no lock */
static inline void msv_forget_conformances(void) { PUBLISH(msv_conformance_era, msv_conformance_era + 1); }
void msv_link_edge(msv_edge *edge, msv_class *from, msv_class *to);
void msv_unlink_edge(msv_edge *edge, msv_class *to);
msv_class *msv_affected(msv_class *cls); /* cls and all that inherit from it, through state->next_affected */
msv_class *msv_all_classes(void);        /* likewise */
#define EACH_LISTED(each, list) for (msv_class *each = (list); each; each = each->state->next_affected)
typedef struct {
    msv_class *next;
    bool listed;
} msv_order; /* a walk of a lookup order; there is one at a time */
static inline msv_order msv_order_of(msv_class *cls) { return (msv_order){cls, false}; }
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
typedef struct {
    msv_class *top; /* of a stack, through next_descendant */
    uint64_t stamp;
    unsigned progress;
} msv_ascent; /* a walk of the classes that one depends on, itself included, and that lack some progress */
msv_ascent msv_ascend_from(msv_class *cls, unsigned progress);
msv_class *msv_next_eldest(msv_ascent *ascent);               /* each after its parent and mixins, and then NULL */
bool msv_inherits(msv_class *cls, const msv_class *ancestor); /* through parents alone */
/* The same with no cache, so that it may be asked during a move that has not been published. */
bool msv_climbs_to(const msv_class *cls, const msv_class *ancestor);

/* saved.c, all locked */
typedef void msv_destructor(void *context);
typedef struct {
    msv_node node;
    uint64_t serial;
    size_t sharers;
    void *context;
    msv_destructor *destroy;
} msv_shared_context;
msv_shared_context *msv_find_shared_context(uint64_t serial);
void msv_stop_sharing(msv_method *method); /* it keeps its destructor only if it was the last sharer */
bool msv_would_inherit(msv_class *cls, const msv_selector *selector, const msv_implementation *saved);

/* methods.c, all locked */
enum {
    MSV_METHOD_BORROWED = 0x100, /* a flag: it was saved from another class, where its super sends go on from */
    MSV_METHOD_KEEPER = 0x200,   /* a flag: it is never in force, and only keeps its context */
    MSV_METHOD_ANSWER = 0x400,   /* a flag: this gated record serves a lookup function */
    MSV_METHOD_EXTRAS = 0x800,   /* a flag: it has msv_method_extras */
    MSV_METHOD_NOTED = 0x1000    /* a flag: see messages/construction.c */
};
typedef struct {
    msv_node by_rank;          /* files the wrapper while it is in force */
    uint64_t rank;             /* outlasts the unwrapping, in case the wrapper is still running */
    msv_method *outer, *inner; /* its neighbours among the class's wrappers for the selector */
} msv_wrapping;
typedef struct {
    uint64_t last_ticket;   /* a pin with any ticket from its own to this keeps it */
    const msv_slot *slot;   /* of an answer: the only slot that has ever had it, or NULL */
    const msv_class *asked; /* that slot's class */
    uint64_t version;       /* and its version when it got this answer, or 0 */
    msv_code gate;
    bool is_spent;
    bool was_wrapped;    /* another wrapper has been outside this one */
    bool is_next_method; /* some super send has reached the record */
} msv_gating;
typedef struct {
    msv_gate gate; /* of a gated method */
    msv_destructor *destroy;
    msv_shared_context *shared; /* or NULL, if no other record can have a share in the context */
    union {
        msv_wrapping wrapping; /* of a wrapper */
        uint64_t lender;       /* of a borrowed method: the serial number of the class that it came from */
    };
} msv_method_extras; /* a gated method's msv_gating follows */
typedef struct {
    msv_link node; /* in one of the lists below; first, so that leak checkers follow it */
    msv_method method;
    const msv_method *origin; /* the static record that it was made from */
    msv_method_extras extras[];
} msv_allocated_method;
_Static_assert(offsetof(msv_allocated_method, extras) - sizeof(msv_link) == offsetof(msv_gated_method, gate),
               "a gate finds its words");
/* Of the records that are not in force, those that reclaiming must look at are in a list of their own. */
extern msv_link *msv_allocated_in_force, *msv_allocated_retired, *msv_reclaimable, *msv_dead_methods;
static inline msv_allocated_method *msv_as_allocated(const msv_method *method) {
    return method->flags & MSV_METHOD_ALLOCATED ? CONTAINER_OF(method, msv_allocated_method, method) : NULL;
}
static inline msv_method_extras *msv_extras_of(const msv_method *method) {
    return method->flags & MSV_METHOD_EXTRAS ? CONTAINER_OF(method, msv_allocated_method, method)->extras : NULL;
}
static inline bool msv_is_gated(const msv_method *method) { return method->flags & MSV_METHOD_GATED; }
static inline bool msv_needs_pin(const msv_method *method) { /* false too if its gate has been removed */
    return msv_is_gated(method) && RELAXED(method->code) != msv_gate_of(method)->body;
}
static inline msv_gating *msv_gating_of(const msv_method *gated) {
    return (msv_gating *)(CONTAINER_OF(gated, msv_allocated_method, method)->extras + 1);
}
static inline msv_destructor *msv_destructor_of(const msv_method *method) {
    const msv_method_extras *extras = msv_extras_of(method);
    return extras ? extras->destroy : NULL;
}
static inline msv_shared_context *msv_shared_context_of(const msv_method *method) {
    const msv_method_extras *extras = msv_extras_of(method);
    return extras ? extras->shared : NULL;
}
static inline uint64_t msv_lender_of(const msv_method *method) {
    return method->flags & MSV_METHOD_BORROWED ? msv_as_allocated(method)->extras->lender : 0;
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
    EACH_NODE (node, msv_bucket(&cls->state->methods, msv_hash_address(selector))) {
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
static inline msv_method *msv_outermost_wrapper(const msv_class *cls, const msv_selector *selector) {
    msv_method *method = msv_outermost_method(cls, selector);
    return method && method->flags & MSV_METHOD_WRAPPER ? method : NULL;
}
msv_method *msv_wrapped_by(const msv_method *wrapper);
msv_method *msv_find_wrapper(uint64_t rank);
void msv_rank(msv_method *method, uint64_t rank);
void msv_retire_buried(const msv_class *cls, const msv_selector *selector);
void msv_forget_method(msv_method *method);
void msv_drop_method(msv_method *method);
void msv_leave_and_destroy(void); /* unlocks, and then destroys the dead methods */

/* bindings.c, all locked. A gated record that is given must next be opened, or else unbound. */
typedef struct {
    const msv_slot *slot; /* in which the answer will be cached, if that exists yet */
    bool is_lasting;      /* it is the first answer to a question that will not be asked often */
} msv_occasion;
extern msv_code (*msv_noting_stub)(const msv_selector *selector); /* NULL in a program with no constructions */
msv_method *msv_bind(msv_class *cls, const msv_selector *selector, const msv_implementation *implementation,
                     uint32_t flags);
msv_method *msv_bind_answer(msv_class *cls, const msv_selector *selector, const msv_implementation *implementation,
                            msv_occasion occasion);
void msv_unbind(msv_method *method);
bool msv_spend(msv_method *method); /* false if there is no memory */
void msv_forget_question(msv_method *spent);
size_t msv_retired_hash(const msv_method *method);
void msv_count_replaced(const msv_method *method);
bool msv_has_keeper(const msv_class *cls, void *context);
msv_method *msv_add_keeper(msv_class *cls, void *context, msv_destructor *destroy);

/* gates.c. Pinning fails if the method is spent. A method with no gate needs no pin, and gets NULL. */
void msv_open_gate(const msv_method *method);                  /* locked */
bool msv_pin_locked(const msv_method *method, uint64_t **pin); /* locked */
bool msv_pin(const msv_method *method, uint64_t **pin);
bool msv_pin_for_sender(const msv_method *method); /* which is about to call it */
void msv_pin_answer(const msv_method *answer);     /* locked; opens it, and does likewise */
void msv_keep_context(
    const msv_method *pinned); /* for as long as its class, since a call with no gate may be using it */
void msv_drop_handed_pin(void);
typedef enum { MSV_ASKED, MSV_UNASKED } msv_reclaiming;
extern size_t msv_retired_closures;            /* locked; since the last census */
void msv_reclaim_closures(msv_reclaiming how); /* locked */
void msv_reclaim_if_due(void);                 /* locked */

static inline void msv_unpin(uint64_t *const *pin) {
    if (*pin)
        msv_give_back(*pin);
}
#define PIN(name) uint64_t *name __attribute__((cleanup(msv_unpin))) = NULL

/* What to call once the method is pinned. */
static inline msv_code msv_body_of(const msv_method *method) {
    msv_announce_acquire(&method->code);
    return msv_is_gated(method) ? msv_gate_of(method)->body : method->code;
}

/* resolve.c, all locked */
msv_method *msv_resolve(msv_class *cls, const msv_selector *selector, const msv_method *after, const msv_method *passed,
                        bool *cacheable);
msv_method *msv_first_method(msv_class *cls, const msv_selector *selector);
msv_method *msv_first_definition(msv_order order, const msv_selector *selector);

static inline msv_method *msv_lookup_function(const msv_class *cls, const msv_selector *selector) {
    return selector->reserved ? NULL : msv_outermost_method(cls, msv_reserved.find);
}

/* A lookup function is a method for msv_find, and is never asked for that selector. */
static inline bool msv_is_lookup_function(const msv_method *resolved, const msv_selector *selector) {
    return resolved && resolved->selector == msv_reserved.find && selector != msv_reserved.find;
}

/* tagged.c */
extern const msv_class msv_no_class;
void msv_pass_tags_on(const msv_class *cls, const msv_class *heir); /* locked; to msv_no_class, if there is no heir */

/* NULL for NULL, and for a tag that has no class. */
static inline msv_class *msv_isa(const void *receiver) {
    if (LIKELY(MSV_IS_POINTER(receiver)))
        return ACQUIRE(((const msv_object *)receiver)->isa);
    const msv_class *cls = msv_dispatch_class(receiver);
    return cls == &msv_no_class ? NULL : (msv_class *)cls;
}

#pragma GCC visibility pop

#endif

/* Guards: where the module shows a selector's methods, test for them and skip the call. guards.c describes the whole. */
#ifndef MISSIVE_PASS_GUARDS_H
#define MISSIVE_PASS_GUARDS_H

#include "model/model.h"

/* The two stages. Between them a guard is a marker, which LLVM's own passes carry along. */
void guard_sends(program *);  /* guards.c */
void lower_guards(program *); /* lowering.c */

/* ---- The rest is what their parts share. ---- */

/* What guard_sends knows of one method's code. */
typedef struct {
    unsigned inline_cost; /* roughly the instructions that inlining it adds */
    uint64_t frame_size;  /* and the bytes of stack */
    bool is_leaf, sends_own_selector;
    bool is_called;          /* directly, by some send */
    LLVMValueRef unmodified; /* a copy of its code from before any guard went in, or NULL */
} method_facts;

/* Of a method or group that some send tests for. Its ticket is a global that stands for it in those tests. */
typedef struct {
    method_info *method;
    LLVMValueRef ticket;
    method_list companions;
} guarded_method;

/* And of one selector. */
typedef struct {
    LIST(guarded_method *) guarded;
    double guard_weight;   /* how often its guards are likely to run */
    value_list senders;    /* its shared senders, */
    value_list prototypes; /* and the relay that each was made from */
} selector_facts;

typedef struct {
    program *program;
    frame_survey frames;
    bridge_map *codes, *selectors; /* to their facts */
    bridge_map *guarded;           /* from both the method and the ticket */
    value_list latecomers;         /* shared senders and imported bodies, whose own sends are treated last */
} guard_stage;

/* facts.c */
enum { TINY = 6 };                        /* the instructions in a method that is no larger than its call */
guard_stage begin_guard_stage(program *); /* while every method is still as it was written */
method_facts *facts_of_method(const guard_stage *, const method_info *);
selector_facts *facts_of_selector(const guard_stage *, const selector_info *);
guarded_method *mark_guarded(guard_stage *, method_info *);
guarded_method *holder_of(const guard_stage *, LLVMValueRef ticket); /* NULL for any other value */

/* weights.c. The last two fill in a weight for each method. */
enum { WEIGHT = 1000 }; /* of a method that one class runs */
uint32_t likelihood(program *, method_info *);
bool weigh_by_counts(const method_list *, uint32_t *weights);
void weigh_by_guesses(const guard_stage *, const method_list *, uint32_t *weights);

/* candidates.c */
enum { MAX_CANDIDATES = FEW_METHODS };
typedef struct {
    size_t count;
    method_info *methods[MAX_CANDIDATES]; /* likeliest first */
    uint32_t weights[MAX_CANDIDATES];
    uint32_t others; /* the weight of all that they leave out */
    const char *why_none;
} candidates;
typedef struct {
    heat warmth;
    const class_list *likely_classes; /* of the receiver, or NULL */
    const method_info *in_method;     /* or NULL */
} send_context;
candidates choose_candidates(const guard_stage *, const send *, const send_context *);
bool can_call(const send *, const method_info *);
bool worth_inlining(const method_facts *, size_t candidate_count, heat);

/* finals.c */
LLVMValueRef call_if_final(program *, const send *, method_info **method);

/* shared.c */
bool is_shared_sender(LLVMValueRef function);
bool can_share(program *, const send *);
void share_send(guard_stage *, const send *);

/* markers.c. A marker gives one of the tickets that end its operands, if the send would run that ticket's method.
 * Otherwise it gives NULL. Its site is NULL but for a super send. */
#define GUARD_MARKER "missive.guard"
enum { MARKER_RECEIVER, MARKER_DECLARATION, MARKER_SITE, MARKER_MAY_BE_TAGGED, MARKER_TICKETS };
LLVMValueRef marker_function(program *); /* NULL if there are no markers */
bool markers_are_sound(program *, bool any_expected);
void set_guards_acquire(program *, bool acquire); /* they do, but for one analysis in receivers.c */
selector_info *marked_selector(program *, LLVMValueRef marker);

typedef struct {
    LLVMBasicBlockRef test; /* it has the marker; its one predecessor sets aside the receivers that it cannot take */
    LLVMBasicBlockRef fallback, join;
    bool fails_often;
} guard;
typedef LIST(guard) guard_list;
guard build_guard(guard_stage *, const send *, const candidates *,
                  LLVMValueRef *calls); /* gives each candidate's call */

/* side_exits.c */
void add_side_exits(program *, LLVMValueRef function, const guard_list *);

/* receivers.c */
bool reuse_receivers(program *, LLVMValueRef function); /* says whether it changed any */

/* merge.c */
bool is_barrier(LLVMValueRef instruction);
void merge_guards(guard_stage *, LLVMValueRef function);

/* near_guards.c. Each counts from 1, and is 0 if there is none. */
typedef struct {
    selector_info *selector;
    unsigned plain, merged;
} near_choice;
typedef LIST(near_choice) near_choices;
near_choices choose_near_guards(guard_stage *); /* for each selector that still has a marker */

/* tickets.c */
typedef struct {
    LLVMValueRef record;                  /* an msv_guard_record */
    LLVMValueRef content;                 /* or NULL, if it is only known at load, and must be read from the record */
    size_t content_offset, number_offset; /* in the record */
    unsigned near_guard;
    bool is_merged, may_change;
} ticket_terms;
LLVMValueRef add_ticket(program *);
void write_tickets(guard_stage *);
bool read_ticket(program *, LLVMValueRef ticket, ticket_terms *);
void remove_tickets(program *);

#endif

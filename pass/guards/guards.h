/* Guards: where the module shows a selector's methods, test for them and skip the call. guards.c describes the whole. */
#ifndef MISSIVE_PASS_GUARDS_H
#define MISSIVE_PASS_GUARDS_H

#include "model/model.h"

/* The two stages. Between them a guard is a marker, which LLVM's own passes carry along. */
void guard_sends(program *);  /* guards.c */
void lower_guards(program *); /* lowering.c */

/* ---- The rest is what their parts share. ---- */

/* What guard_sends knows of one method. */
typedef struct {
    unsigned inline_cost; /* roughly the instructions that inlining it adds */
    uint64_t frame_size;  /* and the bytes of stack */
    bool is_leaf;
    LLVMValueRef unmodified; /* a copy of its code from before any guard went in, or NULL */
    bool is_guarded;         /* some send tests for it */
    method_list companions;
} method_facts;

/* And of one selector. */
typedef struct {
    double guard_weight;   /* how often its guards are likely to run */
    value_list senders;    /* its shared senders, */
    value_list prototypes; /* and the relay that each was made from */
} selector_facts;

typedef struct {
    program *program;
    frame_survey frames;
    bridge_map *methods, *selectors; /* to their facts */
    value_list senders;
} guard_stage;

/* facts.c */
enum { TINY = 6 };                        /* the instructions in a method that is no larger than its call */
guard_stage begin_guard_stage(program *); /* while every method is still as it was written */
method_facts *facts_of_method(const guard_stage *, const method_info *);
selector_facts *facts_of_selector(const guard_stage *, const selector_info *);

/* candidates.c */
enum { MAX_CANDIDATES = FEW_METHODS };
typedef struct {
    size_t count;
    method_info *methods[MAX_CANDIDATES]; /* likeliest first */
    uint32_t weights[MAX_CANDIDATES];
    uint32_t others; /* the weight of all that they leave out */
    const char *why_none;
} candidates;
candidates choose_candidates(const guard_stage *, const send *, const class_list *likely_classes, heat, bool in_method);
bool can_call(const send *, const method_info *);
bool worth_inlining(const method_facts *, size_t candidate_count, heat);

/* finals.c */
LLVMValueRef call_if_final(program *, const send *, method_info **method);

/* shared.c */
bool is_shared_sender(LLVMValueRef function);
bool can_share(program *, const send *);
void share_send(guard_stage *, const send *);

/* markers.c. A marker gives the record of the method that the receiver's class runs for a selector, if sends test for that
 * record. Otherwise it gives something that is no record of that selector's. */
#define GUARD_MARKER "missive.guard"
enum { MARKER_RECEIVER, MARKER_DECLARATION, MARKER_MAY_BE_TAGGED, MARKER_OPERANDS };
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
guard build_guard(program *, const send *, const candidates *, LLVMValueRef *calls); /* gives each candidate's call */

/* side_exits.c */
void add_side_exits(program *, LLVMValueRef function, const guard_list *);

/* receivers.c */
bool reuse_receivers(program *, LLVMValueRef function); /* says whether it changed any */

/* merge.c */
bool is_barrier(LLVMValueRef instruction);
void merge_guards(guard_stage *, LLVMValueRef function);

/* near_guards.c */
void write_guarded_records(guard_stage *);

#endif

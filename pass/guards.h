/* What the parts of guarded inlining share. guards.c describes the whole. */
#ifndef MISSIVE_GUARDS_H
#define MISSIVE_GUARDS_H

#include "pass.h"

/* heat.c */
typedef enum { RARE, COLD, TEPID, WARM, HOT } heat;
bool is_called_often(program *, LLVMValueRef function);
heat heat_of(program *, const send *, bool called_often, size_t sends_in_function);
void note_heat(program *, const send *, heat);
heat noted_heat(program *, const send *);

/* shared.c */
bool is_shared_sender(LLVMValueRef function);
bool can_share(program *, const send *);
void share_send(program *, const send *);

/* candidates.c */
enum { MAX_CANDIDATES = 16 };
typedef struct {
    size_t count;
    method_info *methods[MAX_CANDIDATES]; /* likeliest first */
    uint32_t weights[MAX_CANDIDATES];
    uint32_t others; /* the weight of all that they leave out */
    const char *why_none;
} candidates;
candidates choose_candidates(program *, const send *, const class_list *likely_classes, heat);
bool can_call(const send *, const method_info *);
void weigh_method(program *, method_info *);
bool worth_inlining(const method_info *, size_t candidate_count, heat);

/* finals.c */
LLVMValueRef call_if_final(program *, const send *, method_info **method);

/* side_exits.c */
typedef struct {
    LLVMBasicBlockRef test, fallback, join; /* `test` has the marker; its one predecessor tests for NULL */
    bool fails_often;
} guard;
typedef LIST(guard) guard_list;
void add_side_exits(program *, LLVMValueRef function, const guard_list *);

/* receivers.c */
bool reuse_receivers(program *, LLVMValueRef function); /* says whether it changed any */

/* merge.c */
bool is_barrier(LLVMValueRef instruction);
void merge_guards(program *, LLVMValueRef function);

/* entries.c. A marker gives the record that the receiver's class has in the selector's guard entry. */
#define GUARD_MARKER "missive.guard"
bool markers_are_sound(program *, bool any_expected);
void set_guards_acquire(program *, bool acquire); /* they do, but for one analysis in receivers.c */
LLVMValueRef build_marker(program *, LLVMValueRef receiver, const declaration_info *, bool may_be_tagged);
selector_info *marked_selector(program *, LLVMValueRef marker);
void write_guarded_records(program *);

#endif

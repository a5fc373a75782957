/* Reference counts: remove the retains and releases that are not needed, and inline the common case of the rest. */
#ifndef MISSIVE_PASS_COUNTING_H
#define MISSIVE_PASS_COUNTING_H

#include "model/model.h"

/* locals.c. Only a local's releases use the result of its marker. */
#define OWN_MARKER "missive.own"
void mark_locals(program *);

/* nesting.c */
void merge_locals(program *);

/* pairs.c. `name` is MSV_NAME_RETAIN or MSV_NAME_RELEASE. */
void remove_pairs(program *);
value_list counting_calls(program *, const char *name); /* those that a stage may change */
bool is_counting_call(program *, LLVMValueRef value, const char *name);
LLVMValueRef counted_object(program *, LLVMValueRef reference);
bool may_end_a_life(program *, LLVMValueRef instruction);
void erase_retain(program *, LLVMValueRef retain);

/* counts.c */
void inline_counts(program *);

#endif

/* The top of the pass: its entry, its options, and leaving the lowering to the linker. pass.c lists the stages. */
#ifndef MISSIVE_PASS_H
#define MISSIVE_PASS_H

#include "llvm/bridge.h"

LLVM_C_EXTERN_C_BEGIN

typedef struct program program;

/* pass.c */
bool missive_run(LLVMModuleRef module, bridge_pipeline *pipeline, pipeline_point point);

/* options.c */
bool read_options(program *, bool at_link);
void record_options(program *);

/* deferral.c */
bool is_for_full_lto(const program *);
bool has_jump_tables(const program *);
bool is_native_half(const program *); /* of a fat object, whose bitcode has been set aside already */
void mark_unlowered(program *);
void unmark_unlowered(program *);

LLVM_C_EXTERN_C_END

#endif

/* The top of the pass: its entry, its options, and leaving the lowering to the linker. pass.c lists the stages. */
#ifndef MISSIVE_PASS_H
#define MISSIVE_PASS_H

#include "llvm/bridge.h"

LLVM_C_EXTERN_C_BEGIN

typedef struct program program;
typedef struct body_options body_options;

/* pass.c */
bool missive_run(LLVMModuleRef module, bridge_pipeline *pipeline, pipeline_point point);

/* options.c */
typedef enum { IN_COMPILER, IN_THIN_LINK, IN_FULL_LINK } place;
bool read_options(program *, place, body_options *);
void record_options(program *, const body_options *);

/* deferral.c */
bool is_for_full_lto(const program *);
bool is_for_thin_lto(const program *);
bool has_jump_tables(const program *);
bool is_native_half(const program *); /* of a fat object, whose bitcode has been set aside already */
void mark_unlowered(program *);
void unmark_unlowered(program *);

LLVM_C_EXTERN_C_END

#endif

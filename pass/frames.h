/* Stack frames. frames.c says why they are limited. Sizes are in bytes. */
#ifndef MISSIVE_FRAMES_H
#define MISSIVE_FRAMES_H

#include "pass.h"

enum {
    INLINED_FRAME = 256, /* the most that inlined methods, one inside another, add to their sender's frame */
    ROUGH_FRAME = 512,   /* the limit for a function that may still have temporaries which LLVM will remove */
    UNKNOWN_FRAME = 1 << 30
};

/* What the function's own variables take, with `variable_array` for each whose size is not constant. */
uint64_t own_frame(program *, LLVMValueRef function, uint64_t variable_array);

/* Not if its copies of large structs would swell the sender's frame. */
bool can_inline_relay(program *, LLVMValueRef send);

typedef struct {
    program *program;
    uint64_t out_of_sight; /* what to assume of a function that is only declared */
    bridge_map *sizes;
} frame_survey;
frame_survey begin_survey(program *, uint64_t out_of_sight);

/* What inlining the function may add to a frame, if LLVM also inlines all that it calls. */
uint64_t full_frame(frame_survey *, LLVMValueRef function);

/* Forbids inlining the call if that might add more than `room`. */
void limit_frame(frame_survey *, LLVMValueRef call, uint64_t room);

#endif

/* Frames: keep a large stack frame out of a caller that reached it only through a pointer.
 * A send or a witness call costs the callee's stack only while it runs. Once the call is direct, the pass or LLVM may
 * inline it, and then a recursive caller pays for that frame at every level, even if it never makes the call.
 * Before:  call void @msv_Node__complain(ptr %self, ptr @msv_method_Node__complain)    ; it has a 16 kB buffer
 * After:   call void @msv_Node__complain(ptr %self, ptr @msv_method_Node__complain) noinline
 * Bodies that are inlined one after another share their stack slots, so only nested ones add up. */
#include "model.h"
#include <llvm-c/Target.h>

enum { MAX_CALL_DEPTH = 32 };

static uint64_t at_most_unknown(uint64_t bytes) { return bytes < UNKNOWN_FRAME ? bytes : UNKNOWN_FRAME; }

static uint64_t size_of_type(program *p, LLVMTypeRef type) {
    return at_most_unknown(LLVMABISizeOfType(LLVMGetModuleDataLayout(p->ir.module), type));
}

/* A single word is likely to end up in a register. */
static uint64_t size_of_variable(program *p, LLVMValueRef variable, uint64_t variable_array) {
    LLVMValueRef count = LLVMIsAConstantInt(LLVMGetOperand(variable, 0));
    if (!count)
        return variable_array;
    uint64_t bytes = size_of_type(p, LLVMGetAllocatedType(variable)) * at_most_unknown(LLVMConstIntGetZExtValue(count));
    return bytes > sizeof(void *) ? at_most_unknown(bytes) : 0;
}

uint64_t own_frame(program *p, LLVMValueRef function, uint64_t variable_array) {
    uint64_t bytes = 0;
    for (unsigned i = 0; i < LLVMCountParams(function); i++)
        if (copied_type(function, i))
            bytes += size_of_type(p, copied_type(function, i));
    EACH_BLOCK (block, function)
        EACH_INSTRUCTION (instruction, block)
            if (LLVMIsAAllocaInst(instruction))
                bytes += size_of_variable(p, instruction, variable_array);
    return at_most_unknown(bytes);
}

frame_survey begin_survey(program *p, uint64_t out_of_sight) {
    return (frame_survey){p, out_of_sight, bridge_new_map(p->ir.arena)};
}

static LLVMValueRef inlinable_callee(LLVMValueRef instruction) {
    if (!is_call(instruction) || LLVMIsAIntrinsicInst(instruction) || bridge_has_attribute(instruction, "noinline"))
        return NULL;
    return LLVMIsAFunction(LLVMGetCalledValue(instruction));
}

static uint64_t measure(frame_survey *survey, LLVMValueRef function, unsigned depth) {
    if (LLVMIsDeclaration(function))
        return survey->out_of_sight;
    uint64_t *size = bridge_get(survey->sizes, function);
    if (size)
        return *size;
    if (depth > MAX_CALL_DEPTH)
        return UNKNOWN_FRAME;
    size = NEW(survey->program->ir.arena, uint64_t);
    *size = UNKNOWN_FRAME; /* for any cycle of calls that comes back here */
    bridge_put(survey->sizes, function, size);

    uint64_t largest_callee = 0;
    EACH_BLOCK (block, function)
        EACH_INSTRUCTION (instruction, block) {
            LLVMValueRef callee = inlinable_callee(instruction);
            uint64_t bytes = callee && callee != function ? measure(survey, callee, depth + 1) : 0;
            if (bytes > largest_callee)
                largest_callee = bytes;
        }
    *size = at_most_unknown(own_frame(survey->program, function, UNKNOWN_FRAME) + largest_callee);
    return *size;
}

uint64_t full_frame(frame_survey *survey, LLVMValueRef function) { return measure(survey, function, 0); }

void limit_frame(frame_survey *survey, LLVMValueRef call, uint64_t room) {
    LLVMValueRef callee = inlinable_callee(call);
    if (callee && full_frame(survey, callee) > room)
        add_call_attribute(&survey->program->ir, call, "noinline");
}

bool can_inline_relay(program *p, LLVMValueRef send) {
    return attributes_allow_inlining(p, send) && own_frame(p, LLVMGetCalledValue(send), UNKNOWN_FRAME) <= ROUGH_FRAME;
}

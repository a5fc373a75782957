/* Heat: a forecast of how often a send runs, which decides how much code it deserves. */
#include "guards.h"
#include "profile.h"

enum { FEW_SENDS = 8, BUSY_CALLS = 2000, CALLER_DEPTH = 3, MOST_CALLERS = 4 };
static const double cold_runs_per_call = 0.002;

static bool reached_from_loop(program *p, LLVMValueRef function, unsigned depth) {
    if (bridge_get(p->by_code, function))
        return true;
    unsigned callers = 0;
    EACH_USE (use, function) {
        LLVMValueRef call = LLVMGetUser(use);
        if (!is_call(call) || LLVMGetCalledValue(call) != function)
            continue;
        if (function_of(call) == function || bridge_loop_depth(p->pipeline, LLVMGetInstructionParent(call)) ||
            (depth && callers++ < MOST_CALLERS && reached_from_loop(p, function_of(call), depth - 1)))
            return true;
    }
    return false;
}

/* Methods are taken to be called from loops, and so is whatever a method, a loop or a recursion calls. */
bool is_called_often(program *p, LLVMValueRef function) {
    int64_t calls = bridge_entry_count(function);
    return calls >= 0 ? calls > BUSY_CALLS : reached_from_loop(p, function, CALLER_DEPTH);
}

heat heat_of(program *p, const send *s, bool called_often, size_t sends_in_function) {
    LLVMValueRef function = function_of(s->call);
    LLVMBasicBlockRef block = LLVMGetInstructionParent(s->call);
    if (is_shared_sender(function))
        return WARM;
    int64_t calls = bridge_entry_count(function);
    double runs_per_call = bridge_runs_per_call(p->pipeline, block);
    if (wants_small_code(function) ||
        (calls >= 0 ? (double)calls * runs_per_call < 1 : runs_per_call < cold_runs_per_call))
        return RARE;
    if (bridge_loop_depth(p->pipeline, block))
        return HOT;
    /* A small function may be some other file's inner loop, and costs little if it is not. */
    return called_often ? WARM : sends_in_function <= FEW_SENDS ? TEPID : COLD;
}

void note_heat(program *p, const send *s, heat warmth) {
    set_note(&p->ir, s->call, NOTE_HEAT, (char[]){(char)('0' + warmth), '\0'});
}

heat noted_heat(program *p, const send *s) {
    const char *note = get_note(&p->ir, s->call, NOTE_HEAT);
    return note && *note >= '0' && *note <= '0' + HOT ? (heat)(*note - '0') : TEPID;
}

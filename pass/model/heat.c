/* Heat: a forecast of how often a send runs, which decides how much code it deserves. */
#include "model.h"

enum {
    FEW_SENDS = 8,     /* in a function that counts as small */
    BUSY_CALLS = 2000, /* of a function, by LLVM's profile */
    CALLER_DEPTH = 3,  /* how far up the search for a loop goes, */
    MOST_CALLERS = 4   /* and through how many callers of each function */
};
static const double rare_runs_per_call = 0.002;

static bool reached_from_loop(program *p, LLVMValueRef function, unsigned depth_left) {
    bool is_method = bridge_get(p->by_code, function) != NULL;
    if (is_method)
        return true;
    unsigned callers = 0;
    EACH_USE (use, function) {
        LLVMValueRef call = LLVMGetUser(use);
        if (!is_call(call) || LLVMGetCalledValue(call) != function)
            continue;
        LLVMValueRef caller = function_of(call);
        if (caller == function || bridge_loop_depth(p->pipeline, LLVMGetInstructionParent(call)))
            return true;
        callers++;
        if (depth_left && callers <= MOST_CALLERS && reached_from_loop(p, caller, depth_left - 1))
            return true;
    }
    return false;
}

/* Methods are taken to be called from loops, and so is whatever a method, a loop or a recursion calls. */
bool is_called_often(program *p, LLVMValueRef function) {
    int64_t calls = bridge_entry_count(function);
    return calls >= 0 ? calls > BUSY_CALLS : reached_from_loop(p, function, CALLER_DEPTH);
}

static bool hardly_runs(program *p, LLVMBasicBlockRef block) {
    int64_t calls = bridge_entry_count(LLVMGetBasicBlockParent(block));
    double runs_per_call = bridge_runs_per_call(p->pipeline, block);
    return calls >= 0 ? (double)calls * runs_per_call < 1 : runs_per_call < rare_runs_per_call;
}

heat heat_of(program *p, const send *s, bool called_often, size_t sends_in_function) {
    LLVMBasicBlockRef block = LLVMGetInstructionParent(s->call);
    if (wants_small_code(function_of(s->call)) || hardly_runs(p, block))
        return RARE;
    if (bridge_loop_depth(p->pipeline, block))
        return HOT;
    if (called_often)
        return WARM;
    /* A small function may be some other file's inner loop, and costs little if it is not. */
    return sends_in_function <= FEW_SENDS ? NEUTRAL : COLD;
}

static const char *const heat_names[] = {
    [RARE] = "rare", [COLD] = "cold", [NEUTRAL] = "neutral", [WARM] = "warm", [HOT] = "hot"};

void note_heat(program *p, const send *s, heat warmth) { set_note(&p->ir, s->call, NOTE_HEAT, heat_names[warmth]); }

heat noted_heat(program *p, const send *s) {
    const char *note = get_note(&p->ir, s->call, NOTE_HEAT);
    if (!note)
        return NEUTRAL;
    for (heat each = RARE; each <= HOT; each++)
        if (strcmp(note, heat_names[each]) == 0)
            return each;
    return NEUTRAL;
}

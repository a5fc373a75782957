/* Counts: do the common case of a retain or release in line.
 * Before:         call void @msv_release(ptr %object)
 * After:          br i1 %object_is_a_pointer, label %load, label %done
 *        load:    %count = load atomic i32, ptr %object.count monotonic
 *                 br i1 %count_is_ordinary, label %test, label %call     ; neither the last reference nor near the limit
 *        test:    br i1 %process_has_one_thread, label %alone, label %shared
 *        alone:   store atomic i32 %count_less_one, ptr %object.count monotonic
 *        shared:  cmpxchg ptr %object.count, i32 %count, i32 %count_less_one release   ; if that fails, to %call
 *        call:    call void @msv_release(ptr %object)
 * So the last reference is always released by the runtime. A retain is the same, with an atomic addition.
 * It declines in code that is cold, is to be small, or is checked by a sanitizer, and for all but a function's busiest. */
#include "counting.h"
#include <stdlib.h>

enum { MOST_IN_A_FUNCTION = 200 }; /* LLVM takes more than linear time to generate code for many blocks */
static const double cold_runs_per_call = 0.01;

static LLVMValueRef constant(program *p, uint32_t value) { return LLVMConstInt(p->ir.i32, value, false); }

static void continue_if(program *p, LLVMValueRef condition, LLVMBasicBlockRef otherwise, LLVMBasicBlockRef before,
                        uint32_t weight) {
    LLVMBasicBlockRef next = LLVMInsertBasicBlockInContext(p->ir.context, before, "count");
    build_branch(&p->ir, condition, next, otherwise, weight, 1);
    build_at_end(&p->ir, next);
}

static LLVMValueRef relaxed(LLVMValueRef access, unsigned alignment) {
    LLVMSetAlignment(access, alignment);
    LLVMSetOrdering(access, LLVMAtomicOrderingMonotonic);
    return access;
}

static LLVMValueRef build_has_one_thread(program *p) {
    static const char name[] = "__libc_single_threaded";
    LLVMValueRef flag = LLVMGetNamedGlobal(p->ir.module, name);
    flag = LLVMBuildLoad2(p->ir.builder, p->ir.i8, flag ? flag : LLVMAddGlobal(p->ir.module, p->ir.i8, name), "");
    return LLVMBuildIsNotNull(p->ir.builder, flag, "");
}

/* Counts from `least` up to the limit are ordinary. */
static void inline_count(program *p, LLVMValueRef call, uint32_t least, uint32_t change) {
    enum { USUALLY = 16 };
    LLVMBuilderRef builder = p->ir.builder;
    LLVMValueRef object = LLVMGetOperand(call, 0);
    if (LLVMGetFirstUse(call))
        LLVMReplaceAllUsesWith(call, object);
    set_note(&p->ir, call, NOTE_LOWERED, "");
    bridge_forget_analyses(p->pipeline, function_of(call));
    LLVMBasicBlockRef done = bridge_split_before(LLVMGetNextInstruction(call));
    LLVMBasicBlockRef slow = open_gap_before(&p->ir, call);

    continue_if(p, build_is_pointer(&p->ir, object), done, slow, 2);
    LLVMValueRef place = build_offset(&p->ir, object, offsetof(msv_object, count));
    LLVMValueRef count = relaxed(LLVMBuildLoad2(builder, p->ir.i32, place, "count"), sizeof(uint32_t));
    LLVMValueRef above = least ? LLVMBuildSub(builder, count, constant(p, least), "") : count;
    continue_if(p, LLVMBuildICmp(builder, LLVMIntULT, above, constant(p, MSV_COUNT_LIMIT - least), ""), slow, slow,
                USUALLY);
    LLVMValueRef changed = LLVMBuildAdd(builder, count, constant(p, change), "");
    LLVMBasicBlockRef shared = LLVMInsertBasicBlockInContext(p->ir.context, slow, "count.shared");
    continue_if(p, build_has_one_thread(p), shared, shared, 1);
    relaxed(LLVMBuildStore(builder, changed, place), sizeof(uint32_t));
    LLVMBuildBr(builder, done);

    build_at_end(&p->ir, shared);
    if (least) {
        LLVMValueRef exchange = LLVMBuildAtomicCmpXchg(builder, place, count, changed, LLVMAtomicOrderingRelease,
                                                       LLVMAtomicOrderingMonotonic, false);
        build_branch(&p->ir, LLVMBuildExtractValue(builder, exchange, 1, ""), done, slow, ALMOST_ALWAYS, 1);
    } else {
        LLVMBuildAtomicRMW(builder, LLVMAtomicRMWBinOpAdd, place, constant(p, change), LLVMAtomicOrderingMonotonic,
                           false);
        LLVMBuildBr(builder, done);
    }
    p->changed = true;
}

typedef struct {
    LLVMValueRef call;
    double runs_per_call;
    size_t order; /* settles ties, so that builds repeat */
} count_call;
typedef LIST(count_call) count_list;

static void add_worth_inlining(program *p, const char *name, count_list *chosen) {
    value_list all = counting_calls(p, name);
    EACH_ITEM (call, all) {
        LLVMValueRef function = function_of(*call);
        if (wants_small_code(function) || is_sanitized_function(function) || LLVMIsAConstant(LLVMGetOperand(*call, 0)))
            continue;
        count_call each = {*call, bridge_runs_per_call(p->pipeline, LLVMGetInstructionParent(*call)), chosen->count};
        if (each.runs_per_call >= cold_runs_per_call)
            APPEND(p->ir.arena, *chosen, each);
    }
}

static int busiest_first(const void *a, const void *b) {
    const count_call *first = a, *second = b;
    if (first->runs_per_call != second->runs_per_call)
        return first->runs_per_call < second->runs_per_call ? 1 : -1;
    return first->order < second->order ? -1 : 1;
}

void inline_counts(program *p) {
    count_list chosen = {0};
    add_worth_inlining(p, MSV_NAME_RETAIN, &chosen);
    add_worth_inlining(p, MSV_NAME_RELEASE, &chosen);
    if (chosen.count)
        qsort(chosen.items, chosen.count, sizeof *chosen.items, busiest_first);
    bridge_map *inlined = bridge_new_map(p->ir.arena);
    EACH_ITEM (each, chosen) {
        if (tally(inlined, function_of(each->call)) > MOST_IN_A_FUNCTION)
            continue;
        if (is_call_of(each->call, MSV_NAME_RETAIN))
            inline_count(p, each->call, 0, MSV_COUNT_ONE);
        else
            inline_count(p, each->call, 2 * MSV_COUNT_ONE, -MSV_COUNT_ONE);
    }
}

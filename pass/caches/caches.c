/* Building a send in the form that plans.c has chosen. The fullest is an inline cache:
 * Before:        %r = call double @msv_send_area(ptr %self, ptr null)
 * After:         %class = ...                                              ; from the object, or by its tag
 *                ...                                                       ; the accessor test: see fields.c
 *                br i1 (%way.isa == %class), label %way, label %next       ; once for each way
 *        way:    br i1 (%way.slot.version == %way.version), label %hit, label %miss
 *        hit:    %r = call double %way.slot.method.code(ptr %self, ptr %way.slot.method)
 *        next:   br i1 (%way.isa != null), label %probe, label %miss       ; to fill an empty way
 *        probe:  br i1 (%entry.key == %key), label %found, label %miss
 *        found:  %r = call double %entry.method.code(ptr %self, ptr %entry.method)
 *        miss:   %r = call double @msv_send_area(ptr %self, ptr @missive.site)
 * Each way has a call of its own, which the processor predicts apart. The miss is the whole send again, so nothing has to
 * be kept alive across it. The runtime's slots.c states the protocol that orders these loads. */
#include "caches.h"

enum {
    NEXT_WAY_ODDS = 3
}; /* against a way's being the receiver's: this keeps the tests together, ahead of the calls */

/* An msv_inline_cache and its ways. All that follows `way_count` starts as zeros. */
static LLVMValueRef make_site(program *p, unsigned ways) {
    ir_context *ir = &p->ir;
    size_t size = sizeof(msv_inline_cache) + ways * sizeof(msv_way);
    size_t words_from_key = (size - offsetof(msv_site, key)) / sizeof(uint64_t);
    LLVMValueRef fields[] = {LLVMConstInt(ir->i16, MSV_SITE_WAYS, false), LLVMConstInt(ir->i16, ways, false),
                             LLVMConstNull(ir->i32), LLVMConstNull(LLVMArrayType(ir->i64, words_from_key))};
    LLVMValueRef contents = LLVMConstStructInContext(ir->context, fields, LENGTH(fields), false);
    return add_global(ir, "missive.site", contents, false);
}

/* Goes on in a new block if the condition holds, and otherwise takes the original call. */
static void miss_unless(program *p, const send_fork *fork, LLVMValueRef condition) {
    LLVMBasicBlockRef next = fork_block(p, fork, "send.hit");
    build_branch(&p->ir, condition, next, fork->original, ALMOST_ALWAYS, 1);
    build_at_end(&p->ir, next);
}

/* Gives the class that the way serves. Building goes on where that is not `cls`. */
static LLVMValueRef build_way(program *p, const send_fork *fork, LLVMValueRef cls, LLVMValueRef way) {
    ir_context *ir = &p->ir;
    LLVMValueRef served = build_shared_load(ir, ir->ptr, way, offsetof(msv_way, isa), "way.isa");
    LLVMBasicBlockRef matched = fork_block(p, fork, "send.way");
    LLVMBasicBlockRef next = fork_block(p, fork, "");
    build_branch(ir, build_equal(ir, cls, served), matched, next, 1, NEXT_WAY_ODDS);

    build_at_end(ir, matched);
    LLVMValueRef slot = build_shared_load(ir, ir->ptr, way, offsetof(msv_way, slot), "slot");
    LLVMValueRef expected = build_shared_load(ir, ir->i64, way, offsetof(msv_way, version), "way.version");
    LLVMValueRef version = build_shared_load(ir, ir->i64, slot, offsetof(msv_slot, version), "slot.version");
    miss_unless(p, fork, build_equal(ir, expected, version));
    fork_call_method(p, fork, build_shared_load(ir, ir->ptr, slot, offsetof(msv_slot, method), "method"));
    build_at_end(ir, next);
    return served;
}

static void build_inline_cache(program *p, const send_fork *fork, LLVMValueRef cls, const send_plan *plan) {
    LLVMValueRef site = make_site(p, plan->ways);
    if (plan->tests_accessor)
        build_field_access_by_site(p, fork, cls, site);
    LLVMValueRef last_served = NULL;
    for (unsigned i = 0; i < plan->ways; i++) {
        LLVMValueRef way = build_offset(&p->ir, site, sizeof(msv_inline_cache) + i * sizeof(msv_way));
        last_served = build_way(p, fork, cls, way);
    }
    /* Ways are taken in order, so the last shows whether any is empty. */
    miss_unless(p, fork, LLVMBuildIsNotNull(p->ir.builder, last_served, ""));
    LLVMSetOperand(fork->send->call, fork->send->receiver_index + 1, site);
}

static void build_probe(program *p, const send_fork *fork, LLVMValueRef cls, const send_plan *plan) {
    ir_context *ir = &p->ir;
    LLVMValueRef key = build_key(p, fork->send->declaration->record);
    LLVMValueRef entry = build_entry(p, cls, key);
    if (plan->tests_accessor && !plan->ways)
        build_field_access_by_entry(p, fork, entry, key);
    LLVMValueRef held = build_shared_load(ir, ir->i64, entry, offsetof(msv_entry, key), "entry.key");
    miss_unless(p, fork, build_equal(ir, key, held));
    fork_call_method(p, fork, build_shared_load(ir, ir->ptr, entry, offsetof(msv_entry, method), "method"));
}

static void build_fast_call(program *p, const send_fork *fork, LLVMValueRef cls) {
    ir_context *ir = &p->ir;
    LLVMValueRef table = build_shared_load(ir, ir->ptr, cls, offsetof(msv_class, fast), "fast");
    size_t offset = fork->send->declaration->fast_entry * sizeof(msv_method *);
    LLVMValueRef method = build_shared_load(ir, ir->ptr, table, offset, "method");
    miss_unless(p, fork, LLVMBuildIsNotNull(ir->builder, method, ""));
    fork_call_method(p, fork, method);
}

static LLVMValueRef build_receivers_class(program *p, const send_fork *fork, const send_plan *plan) {
    if (plan->class_holder)
        return build_class_of_object(p, plan->class_holder);
    return build_class_of(p, fork->send->receiver, fork_zero(p, fork));
}

void build_send(program *p, const send *s, const send_plan *plan) {
    send_fork fork = fork_send(p, s);
    LLVMValueRef cls = build_receivers_class(p, &fork, plan);
    if (plan->form == BY_FAST_TABLE) {
        build_fast_call(p, &fork, cls);
        return;
    }
    if (plan->ways)
        build_inline_cache(p, &fork, cls, plan);
    build_probe(p, &fork, cls, plan);
}

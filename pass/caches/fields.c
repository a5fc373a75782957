/* Field access: let a send of a getter or setter touch the field itself, or take a constant result, wherever the method was compiled.
 *        %expected = load i64, ptr %site.accessor                  ; an offset above a key; 0 until it meets an accessor
 *        %actual   = load i64, ptr %entry.accessor
 *        br i1 (%actual == %expected), label %field, label %other
 * field: %r = load double, ptr (%self + the offset in %expected)
 * other: if %actual is for this key, the same with its offset, or %entry.constant if that is 0; otherwise on to the ways
 * The first address does not depend on the class, so a chain of such sends waits only for the fields. An offset and its
 * key are one word, so no change can come between them. A send with no ways has no site, and starts at `other`. */
#include "caches.h"

enum { ACCESSOR_ODDS = 5 }; /* that a site which tests for an accessor has met one */

/* A bool is one bit when it is passed, and a byte in memory. */
static LLVMTypeRef stored_type(program *p, const send *s) {
    return accessed_type(s) == p->ir.i1 ? p->ir.i8 : accessed_type(s);
}

static void yield_stored(program *p, const send_fork *fork, LLVMValueRef value) {
    fork_yield(p, fork, LLVMBuildTruncOrBitCast(p->ir.builder, value, accessed_type(fork->send), ""));
}

static void touch_field(program *p, const send_fork *fork, LLVMValueRef address) {
    LLVMBuilderRef builder = p->ir.builder;
    LLVMTypeRef stored = stored_type(p, fork->send);
    if (fork->result) {
        yield_stored(p, fork, LLVMBuildLoad2(builder, stored, address, "field"));
    } else {
        LLVMValueRef argument = LLVMGetOperand(fork->send->call, 2);
        LLVMBuildStore(builder, LLVMBuildZExtOrBitCast(builder, argument, stored, ""), address);
        fork_yield(p, fork, NULL);
    }
}

static void touch_field_at(program *p, const send_fork *fork, LLVMValueRef offset) {
    finish_acquiring(&p->ir);
    touch_field(p, fork, LLVMBuildInBoundsGEP2(p->ir.builder, p->ir.i8, fork->send->receiver, &offset, 1, ""));
}

static LLVMValueRef build_offset_in(ir_context *ir, LLVMValueRef accessor) {
    return LLVMBuildAShr(ir->builder, accessor, LLVMConstInt(ir->i64, MSV_ACCESSOR_SHIFT, false), "");
}

/* Building goes on where the condition holds. */
static void leave_unless(program *p, const send_fork *fork, LLVMValueRef condition, LLVMBasicBlockRef otherwise,
                         uint32_t odds, const char *name) {
    LLVMBasicBlockRef next = fork_block(p, fork, name);
    build_branch(&p->ir, condition, next, otherwise, odds, 1);
    build_at_end(&p->ir, next);
}

/* Building goes on where the entry's word is for the key, which may have anything in its high half. */
static void leave_unless_for(program *p, const send_fork *fork, LLVMValueRef accessor, LLVMValueRef key,
                             LLVMBasicBlockRef otherwise, uint32_t odds) {
    ir_context *ir = &p->ir;
    LLVMValueRef held = LLVMBuildTrunc(ir->builder, accessor, ir->i32, "");
    LLVMValueRef wanted = LLVMBuildTrunc(ir->builder, key, ir->i32, "");
    leave_unless(p, fork, build_equal(ir, held, wanted), otherwise, odds, "");
}

static void use_accessor(program *p, const send_fork *fork, LLVMValueRef entry, LLVMValueRef accessor,
                         uint32_t odds_of_field) {
    ir_context *ir = &p->ir;
    LLVMValueRef offset = build_offset_in(ir, accessor);
    if (!fork->result) {
        touch_field_at(p, fork, offset);
        return;
    }
    LLVMBasicBlockRef constant = fork_block(p, fork, "send.constant");
    leave_unless(p, fork, LLVMBuildIsNotNull(ir->builder, offset, ""), constant, odds_of_field, "send.field");
    touch_field_at(p, fork, offset);
    build_at_end(ir, constant);
    LLVMTypeRef type = stored_type(p, fork->send);
    yield_stored(p, fork, build_shared_load(ir, type, entry, offsetof(msv_entry, constant), "constant"));
}

/* Such sends are many and seldom run, so the processor has no room to predict them. The field is reached with no jump. */
void build_field_access_by_entry(program *p, const send_fork *fork, LLVMValueRef entry, LLVMValueRef key) {
    LLVMValueRef actual = build_shared_load(&p->ir, p->ir.i64, entry, offsetof(msv_entry, accessor), "actual");
    LLVMBasicBlockRef probe = fork_block(p, fork, "");
    leave_unless_for(p, fork, actual, key, probe, ACCESSOR_ODDS);
    use_accessor(p, fork, entry, actual, ALMOST_ALWAYS);
    build_at_end(&p->ir, probe);
}

void build_field_access_by_site(program *p, const send_fork *fork, LLVMValueRef cls, LLVMValueRef site) {
    ir_context *ir = &p->ir;
    LLVMValueRef expected = build_relaxed_load(ir, ir->i64, site, offsetof(msv_inline_cache, accessor), "expected");
    LLVMBasicBlockRef other = fork_block(p, fork, "");
    LLVMBasicBlockRef ways = fork_block(p, fork, "");
    leave_unless(p, fork, LLVMBuildIsNotNull(ir->builder, expected, ""), ways, ACCESSOR_ODDS, "send.accessor");
    LLVMValueRef entry = build_entry(p, cls, expected); /* its low half is the key */
    LLVMValueRef actual = build_shared_load(ir, ir->i64, entry, offsetof(msv_entry, accessor), "actual");
    leave_unless(p, fork, build_equal(ir, actual, expected), other, ALMOST_ALWAYS, "send.field");
    touch_field_at(p, fork, build_offset_in(ir, expected));

    build_at_end(ir, other);
    leave_unless_for(p, fork, actual, expected, ways, 1);
    use_accessor(p, fork, entry, actual, 1);
    build_at_end(ir, ways);
}

/* Field access: let a send of a getter or setter touch the field itself, wherever the method was compiled.
 *        %expected = load i64, ptr %site.accessor                  ; an offset above a key; 0 until it meets an accessor
 *        %actual   = load i64, ptr %entry.accessor
 *        br i1 (%actual == %expected), label %field, label %other
 * field: %r = load double, ptr (%self + the offset in %expected)
 * other: the same with the offset in %actual, if that is for this key; otherwise on to the ways
 * The first address does not depend on the class, so a chain of such sends waits only for the fields. An offset and its
 * key are one word, so no change can come between them. */
#include "caches.h"

enum { ACCESSOR_ODDS = 5 }; /* that a site which tests for an accessor has met one */

/* A bool is one bit when it is passed, and a byte in memory. */
static void touch_field(program *p, const send_fork *fork, LLVMValueRef address) {
    LLVMBuilderRef builder = p->ir.builder;
    LLVMTypeRef passed = accessed_type(fork->send);
    LLVMTypeRef stored = passed == p->ir.i1 ? p->ir.i8 : passed;
    if (fork->result) {
        LLVMValueRef field = LLVMBuildLoad2(builder, stored, address, "field");
        fork_yield(p, fork, LLVMBuildTruncOrBitCast(builder, field, passed, ""));
    } else {
        LLVMValueRef argument = LLVMGetOperand(fork->send->call, 2);
        LLVMBuildStore(builder, LLVMBuildZExtOrBitCast(builder, argument, stored, ""), address);
        fork_yield(p, fork, NULL);
    }
}

/* Building goes on at `otherwise`. */
static void touch_field_if(program *p, const send_fork *fork, LLVMValueRef condition, LLVMValueRef accessor,
                           LLVMBasicBlockRef otherwise, uint32_t odds) {
    ir_context *ir = &p->ir;
    LLVMBasicBlockRef field = fork_block(p, fork, "send.field");
    build_branch(ir, condition, field, otherwise, odds, 1);
    build_at_end(ir, field);
    finish_acquiring(ir);
    LLVMValueRef offset = LLVMBuildLShr(ir->builder, accessor, LLVMConstInt(ir->i64, MSV_ACCESSOR_SHIFT, false), "");
    touch_field(p, fork, LLVMBuildInBoundsGEP2(ir->builder, ir->i8, fork->send->receiver, &offset, 1, ""));
    build_at_end(ir, otherwise);
}

void build_field_access(program *p, const send_fork *fork, LLVMValueRef cls, LLVMValueRef site) {
    ir_context *ir = &p->ir;
    LLVMValueRef expected = build_relaxed_load(ir, ir->i64, site, offsetof(msv_inline_cache, accessor), "expected");
    LLVMBasicBlockRef test = fork_block(p, fork, "send.accessor");
    LLVMBasicBlockRef other = fork_block(p, fork, "");
    LLVMBasicBlockRef ways = fork_block(p, fork, "");
    build_branch(ir, LLVMBuildIsNotNull(ir->builder, expected, ""), test, ways, ACCESSOR_ODDS, 1);

    build_at_end(ir, test);
    LLVMValueRef entry = build_entry(p, cls, expected); /* its low half is the key */
    LLVMValueRef actual = build_shared_load(ir, ir->i64, entry, offsetof(msv_entry, accessor), "actual");
    touch_field_if(p, fork, build_equal(ir, actual, expected), expected, other, ALMOST_ALWAYS);

    LLVMValueRef actual_key = LLVMBuildTrunc(ir->builder, actual, ir->i32, "");
    LLVMValueRef expected_key = LLVMBuildTrunc(ir->builder, expected, ir->i32, "");
    touch_field_if(p, fork, build_equal(ir, actual_key, expected_key), actual, ways, 1);
}

/* Probes: the pass's copy of <missive/detail/probe.h>, from a receiver to its class, and from a class to an entry. */
#include "caches.h"

static LLVMValueRef classes_by_tag(program *p) {
    LLVMValueRef table = LLVMGetNamedGlobal(p->ir.module, MSV_NAME_CLASSES_BY_TAG);
    return table ? table : LLVMAddGlobal(p->ir.module, p->ir.ptr, MSV_NAME_CLASSES_BY_TAG);
}

LLVMValueRef build_class_of_object(program *p, LLVMValueRef object) {
    return build_shared_load(&p->ir, p->ir.ptr, object, offsetof(msv_object, isa), "isa");
}

/* A place in the table of tags is laid out as the start of an object is. */
static LLVMValueRef build_holder_by_tag(program *p, LLVMValueRef receiver) {
    ir_context *ir = &p->ir;
    LLVMValueRef bits = LLVMBuildPtrToInt(ir->builder, receiver, ir->i64, "");
    LLVMValueRef tag = LLVMBuildLShr(ir->builder, bits, LLVMConstInt(ir->i64, MSV_TAG_SHIFT, false), "tag");
    return LLVMBuildGEP2(ir->builder, ir->ptr, classes_by_tag(p), &tag, 1, "");
}

typedef struct {
    LLVMBasicBlockRef object, tagged, join;
} tag_fork;

static tag_fork fork_on_tag(program *p, LLVMValueRef receiver) {
    ir_context *ir = &p->ir;
    tag_fork fork = {.object = add_block_after(ir, LLVMGetInsertBlock(ir->builder), "send.object")};
    fork.tagged = add_block_after(ir, fork.object, "send.tagged");
    fork.join = add_block_after(ir, fork.tagged, "send.class");
    build_branch(ir, build_is_pointer(ir, receiver), fork.object, fork.tagged, ALMOST_ALWAYS, 1);
    return fork;
}

static LLVMValueRef join_on_tag(program *p, tag_fork fork, LLVMValueRef of_object, LLVMValueRef of_tagged) {
    ir_context *ir = &p->ir;
    build_at_end(ir, fork.object);
    LLVMBuildBr(ir->builder, fork.join);
    build_at_end(ir, fork.tagged);
    LLVMBuildBr(ir->builder, fork.join);
    build_at_end(ir, fork.join);
    LLVMValueRef joined = LLVMBuildPhi(ir->builder, ir->ptr, "");
    add_incoming(joined, of_object, fork.object);
    add_incoming(joined, of_tagged, fork.tagged);
    return joined;
}

LLVMValueRef build_class_holder(program *p, LLVMValueRef receiver) {
    tag_fork fork = fork_on_tag(p, receiver);
    build_at_end(&p->ir, fork.tagged);
    return join_on_tag(p, fork, receiver, build_holder_by_tag(p, receiver));
}

LLVMValueRef build_class_of(program *p, LLVMValueRef receiver, LLVMBasicBlockRef if_null) {
    ir_context *ir = &p->ir;
    tag_fork fork = fork_on_tag(p, receiver);
    build_at_end(ir, fork.object);
    LLVMValueRef of_object = build_class_of_object(p, receiver);
    build_at_end(ir, fork.tagged);
    if (if_null) {
        fork.tagged = add_block_after(ir, fork.tagged, "");
        build_branch(ir, LLVMBuildIsNull(ir->builder, receiver, ""), if_null, fork.tagged, 1, 1);
        build_at_end(ir, fork.tagged);
    }
    return join_on_tag(p, fork, of_object, build_class_of_object(p, build_holder_by_tag(p, receiver)));
}

LLVMValueRef build_key(program *p, LLVMValueRef declaration) {
    return build_relaxed_load(&p->ir, p->ir.i64, declaration, offsetof(msv_declaration, key), "key");
}

/* Tables only grow, so a mask that is read first fits whichever table is read next. */
LLVMValueRef build_entry(program *p, LLVMValueRef cls, LLVMValueRef key) {
    ir_context *ir = &p->ir;
    LLVMValueRef mask = build_shared_load(ir, ir->i32, cls, offsetof(msv_class, mask), "mask");
    LLVMValueRef offset = LLVMBuildAnd(ir->builder, mask, LLVMBuildTrunc(ir->builder, key, ir->i32, ""), "");
    offset = LLVMBuildZExt(ir->builder, offset, ir->i64, "");
    LLVMValueRef entries = build_shared_load(ir, ir->ptr, cls, offsetof(msv_class, entries), "entries");
    return LLVMBuildInBoundsGEP2(ir->builder, ir->i8, entries, &offset, 1, "entry");
}

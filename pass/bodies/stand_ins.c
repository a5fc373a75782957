/* Stand-ins: a relay for a selector that only imported code sends. Relays would otherwise be most of a bundle.
 *                br i1 (%site == null), label %probe, label %lookup
 *        probe:  br i1 (%entry.key == %key), label %call, label %lookup
 *        lookup: %target = call @msv_lookup(ptr %self, ptr %site, ptr @msv_declaration_area)
 *                br i1 (%target.method != null), label %call, label %zero
 *        call:   %r = call double %method.code(ptr %receiver, ptr %method)
 * It is the least that docs/front-ends.md asks of a relay, with a probe for plain sends. */
#include "bodies.h"
#include "caches/caches.h"
#include <llvm-c/Target.h>

enum { TARGET_RECEIVER, TARGET_METHOD, TARGET_FIELDS };

/* The block that calls the method, and its two phis. */
typedef struct {
    LLVMBasicBlockRef block;
    LLVMValueRef receiver, method;
} method_call;

static void build_return(program *p, LLVMValueRef result) {
    if (result && LLVMGetTypeKind(LLVMTypeOf(result)) != LLVMVoidTypeKind)
        LLVMBuildRet(p->ir.builder, result);
    else
        LLVMBuildRetVoid(p->ir.builder);
}

static method_call build_method_call(program *p, LLVMValueRef relay) {
    ir_context *ir = &p->ir;
    method_call call = {.block = LLVMAppendBasicBlockInContext(ir->context, relay, "call")};
    build_at_end(ir, call.block);
    call.receiver = LLVMBuildPhi(ir->builder, ir->ptr, "receiver");
    call.method = LLVMBuildPhi(ir->builder, ir->ptr, "method");

    unsigned count = LLVMCountParams(relay), receiver_index = receiver_index_of(relay);
    LLVMValueRef *arguments = bridge_allocate(ir->arena, count * sizeof *arguments);
    LLVMGetParams(relay, arguments);
    arguments[receiver_index] = call.receiver;
    arguments[receiver_index + 1] = call.method;
    LLVMValueRef code = build_shared_load(ir, ir->ptr, call.method, offsetof(msv_method, code), "code");
    finish_acquiring(ir);
    LLVMValueRef result = LLVMBuildCall2(ir->builder, LLVMGlobalGetValueType(relay), code, arguments, count, "");
    adopt_convention(p, result, relay);
    build_return(p, result);
    return call;
}

static void build_zero(program *p, LLVMValueRef relay) {
    ir_context *ir = &p->ir;
    LLVMAttributeRef in_memory = LLVMGetEnumAttributeAtIndex(relay, 1, attribute_kind("sret"));
    if (in_memory) {
        uint64_t size = LLVMABISizeOfType(LLVMGetModuleDataLayout(ir->module), LLVMGetTypeAttributeValue(in_memory));
        LLVMBuildMemSet(ir->builder, LLVMGetParam(relay, 0), LLVMConstNull(ir->i8), LLVMConstInt(ir->i64, size, false),
                        1);
    }
    LLVMTypeRef result = LLVMGetReturnType(LLVMGlobalGetValueType(relay));
    build_return(p, LLVMGetTypeKind(result) == LLVMVoidTypeKind ? NULL : LLVMConstNull(result));
}

static LLVMValueRef build_lookup(program *p, LLVMValueRef receiver, LLVMValueRef site, LLVMValueRef declaration) {
    ir_context *ir = &p->ir;
    LLVMValueRef arguments[] = {receiver, site, declaration};
    LLVMTypeRef pointers[] = {ir->ptr, ir->ptr, ir->ptr};
    LLVMTypeRef target = LLVMStructTypeInContext(ir->context, pointers, TARGET_FIELDS, false);
    LLVMTypeRef type = LLVMFunctionType(target, pointers, LENGTH(arguments), false);
    return LLVMBuildCall2(ir->builder, type, declare_function(ir, MSV_NAME_LOOKUP, type), arguments, LENGTH(arguments),
                          "");
}

void build_stand_in(program *p, LLVMValueRef relay, LLVMValueRef declaration) {
    ir_context *ir = &p->ir;
    LLVMValueRef self = LLVMGetParam(relay, receiver_index_of(relay)), site = LLVMGetNextParam(self);
    LLVMBasicBlockRef start = LLVMAppendBasicBlockInContext(ir->context, relay, "");
    LLVMBasicBlockRef probe = add_block_after(ir, start, "probe"), hit = add_block_after(ir, probe, "hit");
    LLVMBasicBlockRef lookup = add_block_after(ir, hit, "lookup"), zero = add_block_after(ir, lookup, "zero");
    LLVMSetCurrentDebugLocation2(ir->builder, NULL);
    method_call call = build_method_call(p, relay);

    build_at_end(ir, start);
    build_branch(ir, LLVMBuildIsNull(ir->builder, site, ""), probe, lookup, ALMOST_ALWAYS, 1);
    build_at_end(ir, probe);
    LLVMValueRef cls = build_class_of(p, self, NULL);
    LLVMValueRef key = build_key(p, declaration), entry = build_entry(p, cls, key);
    LLVMValueRef held = build_shared_load(ir, ir->i64, entry, offsetof(msv_entry, key), "entry.key");
    build_branch(ir, build_equal(ir, key, held), hit, lookup, ALMOST_ALWAYS, 1);
    build_at_end(ir, hit);
    add_incoming(call.receiver, self, hit);
    add_incoming(call.method, build_shared_load(ir, ir->ptr, entry, offsetof(msv_entry, method), "method"), hit);
    LLVMBuildBr(ir->builder, call.block);

    build_at_end(ir, lookup);
    LLVMValueRef target = build_lookup(p, self, site, declaration);
    LLVMValueRef method = LLVMBuildExtractValue(ir->builder, target, TARGET_METHOD, "");
    add_incoming(call.receiver, LLVMBuildExtractValue(ir->builder, target, TARGET_RECEIVER, ""), lookup);
    add_incoming(call.method, method, lookup);
    build_branch(ir, LLVMBuildIsNotNull(ir->builder, method, ""), call.block, zero, ALMOST_ALWAYS, 1);
    build_at_end(ir, zero);
    build_zero(p, relay);
}

/* Shared senders: give the cold sends of a selector whose methods are in sight one set of guards between them.
 * Before:  %r = call double @msv_send_area(ptr %self, ptr null)
 * After:   %r = call double @missive.send.area(ptr %self, ptr null)
 *          define double @missive.send.area(ptr %self, ptr %unused) {          ; for all such sends
 *            %r = call double @msv_send_area(ptr %self, ptr null)
 * The one send inside is then guarded like any other. */
#include "guards.h"
#include <llvm-c/DebugInfo.h>

#define SENDER_PREFIX "missive.send."

static LLVMMetadataRef first_location(LLVMValueRef function) {
    EACH_BLOCK (block, function)
        EACH_INSTRUCTION (instruction, block)
            if (is_call_of(instruction, "msv_lookup"))
                return LLVMInstructionGetDebugLoc(instruction);
    return NULL;
}

/* A copy of the relay has the right attributes and debug information. A new entry block leaves its old body dead. */
static LLVMValueRef make_sender(program *p, const declaration_info *declaration) {
    LLVMValueRef sender = bridge_clone_function(declaration->relay);
    const char *name = format_text(p->ir.arena, SENDER_PREFIX "%s", declaration->selector->name);
    LLVMSetValueName2(sender, name, strlen(name));
    LLVMSetLinkage(sender, LLVMInternalLinkage);
    unsigned count = LLVMCountParams(sender);
    LLVMValueRef *parameters = bridge_allocate(p->ir.arena, count * sizeof *parameters);
    LLVMGetParams(sender, parameters);
    parameters[receiver_index_of(sender) + 1] = LLVMConstNull(p->ir.ptr);

    build_at_end(&p->ir, LLVMInsertBasicBlockInContext(p->ir.context, LLVMGetEntryBasicBlock(sender), ""));
    LLVMSetCurrentDebugLocation2(p->ir.builder, first_location(sender));
    LLVMValueRef call =
        LLVMBuildCall2(p->ir.builder, LLVMGlobalGetValueType(sender), declaration->relay, parameters, count, "");
    adopt_convention(p, call, declaration->relay);
    if (LLVMGetTypeKind(LLVMTypeOf(call)) == LLVMVoidTypeKind)
        LLVMBuildRetVoid(p->ir.builder);
    else
        LLVMBuildRet(p->ir.builder, call);
    bridge_run_passes(p->pipeline, sender, "simplifycfg,tailcallelim");
    return sender;
}

bool is_shared_sender(LLVMValueRef function) {
    return strncmp(name_of(function), SENDER_PREFIX, strlen(SENDER_PREFIX)) == 0;
}

/* A fast selector's send is no larger than this would be. */
bool can_share(program *p, const send *s) {
    size_t in_sight = s->selector->methods.count;
    return p->options.guards && !p->options.ways_given && in_sight > 0 && in_sight <= MAX_CANDIDATES &&
           !is_shared_sender(function_of(s->call)) && s->declaration->fast_entry == MSV_NO_ENTRY &&
           !LLVMIsFunctionVarArg(LLVMGetCalledFunctionType(s->call));
}

/* A sender has its relay's target, floating-point mode and view of exceptions, so it serves only relays that agree. */
static LLVMValueRef sender_for(program *p, declaration_info *declaration) {
    EACH_ITEM (other, declaration->selector->with_senders)
        if (bridge_same_attributes((*other)->relay, declaration->relay))
            return (*other)->sender;
    declaration->sender = make_sender(p, declaration);
    APPEND(p->ir.arena, declaration->selector->with_senders, declaration);
    APPEND(p->ir.arena, p->senders, declaration->sender);
    return declaration->sender;
}

void share_send(program *p, const send *s) {
    redirect_call(p, s->call, sender_for(p, s->declaration));
    p->changed = true;
}

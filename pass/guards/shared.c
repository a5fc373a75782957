/* Shared senders: give the cold sends of a selector whose methods are in sight one set of guards between them.
 * Before:  %r = call double @msv_send_area(ptr %self, ptr null)
 * After:   %r = call double @missive.send.area(ptr %self, ptr null)
 *          define double @missive.send.area(ptr %self, ptr %unused) {          ; for all such sends
 *            %r = call double @msv_send_area(ptr %self, ptr null)
 * The one send inside is then guarded like any other. */
#include "guards.h"
#include <llvm-c/DebugInfo.h>

#define SENDER_PREFIX "missive.send."

static LLVMMetadataRef location_of_lookup(LLVMValueRef function) {
    EACH_BLOCK (block, function)
        EACH_INSTRUCTION (instruction, block)
            if (is_call_of(instruction, MSV_NAME_LOOKUP))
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
    LLVMSetCurrentDebugLocation2(p->ir.builder, location_of_lookup(sender));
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

bool is_shared_sender(LLVMValueRef function) { return starts_with(name_of(function), SENDER_PREFIX); }

bool can_share(program *p, const send *s) {
    if (!p->options.guards || p->options.ways_given || is_shared_sender(function_of(s->call)))
        return false;
    if (s->kind != SEND_PLAIN)
        return false;
    if (s->declaration->fast_entry != MSV_NO_ENTRY) /* its send is no larger than this would be */
        return false;
    size_t in_sight = s->selector->bodies.count;
    return in_sight > 0 && in_sight <= MAX_CANDIDATES && !LLVMIsFunctionVarArg(LLVMGetCalledFunctionType(s->call));
}

/* A sender has its relay's target, floating-point mode and view of exceptions, so it serves only relays that agree. */
static LLVMValueRef sender_for(guard_stage *stage, const declaration_info *declaration) {
    program *p = stage->program;
    selector_facts *facts = facts_of_selector(stage, declaration->selector);
    for (size_t i = 0; i < facts->senders.count; i++)
        if (bridge_same_attributes(facts->prototypes.items[i], declaration->relay))
            return facts->senders.items[i];
    LLVMValueRef sender = make_sender(p, declaration);
    APPEND(p->ir.arena, facts->senders, sender);
    APPEND(p->ir.arena, facts->prototypes, declaration->relay);
    APPEND(p->ir.arena, stage->latecomers, sender);
    return sender;
}

void share_send(guard_stage *stage, const send *s) {
    redirect_call(stage->program, s->call, sender_for(stage, s->declaration));
    stage->program->changed = true;
}

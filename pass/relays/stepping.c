/* Stepping: in unoptimised code, let a debugger step from a send straight into its method, on a miss as on a hit.
 * Before:  %r = call double @msv_send_area(ptr %self, ptr @missive.site), !dbg !send
 * After:   %found = call @msv_lookup(ptr %self, ptr @missive.site, ptr @msv_declaration_area), !dbg !send
 *          %r = call double %code(ptr %receiver, ptr %method), !dbg !send
 * The relay is inlined, and all that came from it takes the send's location. Code without locations is left alone,
 * and so is a relay whose copies of large structs would swell the sender's frame. */
#include "relays.h"
#include <llvm-c/DebugInfo.h>

static void inline_relay(program *p, LLVMValueRef call) {
    if (!can_inline_relay(p, call))
        return;
    add_call_attribute(&p->ir, call, "alwaysinline");
    p->changed |= bridge_inline(p->pipeline, call, NULL, NULL);
}

static void hide_relays(LLVMValueRef function, const bridge_map *relay_scopes) {
    EACH_BLOCK (block, function)
        EACH_INSTRUCTION (instruction, block) {
            LLVMMetadataRef location = LLVMInstructionGetDebugLoc(instruction);
            LLVMMetadataRef send_location = location ? LLVMDILocationGetInlinedAt(location) : NULL;
            if (send_location && !LLVMIsADbgInfoIntrinsic(instruction) &&
                bridge_get(relay_scopes, LLVMDILocationGetScope(location)))
                LLVMInstructionSetDebugLoc(instruction, send_location);
        }
}

void ease_stepping(program *p) {
    bridge_map *relay_scopes = bridge_new_map(p->ir.arena);
    EACH_ITEM (declaration, p->declarations) {
        LLVMValueRef relay = (*declaration)->relay;
        value_list calls = calls_of(&p->ir, relay);
        EACH_ITEM (call, calls)
            if (LLVMInstructionGetDebugLoc(*call) && has_attribute(function_of(*call), "optnone"))
                inline_relay(p, *call);
        EACH_BLOCK (block, relay)
            EACH_INSTRUCTION (instruction, block)
                if (LLVMInstructionGetDebugLoc(instruction))
                    bridge_put(relay_scopes, LLVMDILocationGetScope(LLVMInstructionGetDebugLoc(instruction)), relay);
    }
    EACH_FUNCTION (function, p->ir.module)
        if (has_attribute(function, "optnone"))
            hide_relays(function, relay_scopes);
}

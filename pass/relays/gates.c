/* Gates: call a closure's function directly from its selector's gate, so that LLVM can inline it there.
 * Before:  %r = call i64 %code(ptr %self, ptr %method)
 * After:   br i1 (%code == @msv_function_fee), label %direct, label %other
 * The second call is nearly all that a gate costs. The functions are those that the module gives a destructor. */
#include "relays.h"

enum { MOST_FUNCTIONS = 4, ODDS_OF_EACH = 4 };
enum { RECORD = 1, DECLARATION, CONTEXT, DESTRUCTOR }; /* msv_implement's operands, after its result's */

typedef struct {
    LLVMValueRef call;
    LLVMValueRef functions[MOST_FUNCTIONS];
} gate;

/* A gate makes one indirect call, and names its relay. */
static void read_gate(program *p, LLVMValueRef function, bridge_map *by_declaration) {
    gate *found = NEW(p->ir.arena, gate);
    EACH_BLOCK (block, function)
        EACH_INSTRUCTION (instruction, block) {
            if (!is_call(instruction))
                continue;
            if (LLVMIsAInstruction(LLVMGetCalledValue(instruction)))
                found->call = instruction;
            for (unsigned i = 0; i < LLVMGetNumArgOperands(instruction); i++) {
                const declaration_info *declaration = bridge_get(p->by_relay, LLVMGetOperand(instruction, i));
                if (declaration)
                    bridge_put(by_declaration, declaration->record, found);
            }
        }
}

static void add_function(program *p, gate *to, LLVMValueRef function) {
    for (size_t i = 0; i < MOST_FUNCTIONS && to->functions[i] != function; i++)
        if (!to->functions[i]) {
            to->functions[i] = function;
            p->changed |= bridge_promote_call(to->call, function, ODDS_OF_EACH);
            return;
        }
}

void promote_gate_calls(program *p) {
    value_list closures = calls_of(&p->ir, LLVMGetNamedFunction(p->ir.module, MSV_NAME_IMPLEMENT));
    if (!closures.count)
        return;
    bridge_map *by_declaration = bridge_new_map(p->ir.arena);
    EACH_FUNCTION (function, p->ir.module)
        if (strstr(name_of(function), MSV_NAME_GATE_PREFIX) && !has_attribute(function, "optnone") &&
            !wants_small_code(function))
            read_gate(p, function, by_declaration);
    EACH_ITEM (closure, closures) {
        if (LLVMGetNumArgOperands(*closure) != DESTRUCTOR + 1 || LLVMIsNull(LLVMGetOperand(*closure, DESTRUCTOR)))
            continue;
        gate *entered = bridge_get(by_declaration, LLVMGetOperand(*closure, DECLARATION));
        const method_info *method = bridge_get(p->by_method_record, LLVMGetOperand(*closure, RECORD));
        if (entered && entered->call && method)
            add_function(p, entered, method->code);
    }
}

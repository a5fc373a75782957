/* Declarations: shrink them once the sends are lowered.
 * Each forgets its relay, which only the pass reads, so a relay that nothing calls is not emitted. Those that say the same
 * thing get one symbol, so a program or library keeps one copy, and interns it once. The symbol is hidden, so no library
 * depends on another's. The linker may not add symbols once it has resolved them, so there they stay apart. */
#include "relays.h"
#include <llvm-c/Comdat.h>

/* It spells out all that the runtime tells selectors apart by, for one that has no structs. */
static const char *shared_symbol(program *p, const declaration_info *declaration) {
    const selector_info *selector = declaration->selector;
    const char *symbol =
        format_text(p->ir.arena, "missive.%d.%s.%d", MSV_ABI_VERSION, selector->name, declaration->fast_entry + 1);
    for (size_t i = 0; i < LENGTH(selector->types) && selector->types[i]; i++)
        symbol = format_text(p->ir.arena, "%s.%x", symbol, selector->types[i]);
    return symbol;
}

/* A name from another front end may have a dot, which would make the symbol ambiguous, or an at sign, which a linker
 * takes for the start of a version. */
static bool can_be_shared(program *p, const declaration_info *declaration) {
    LLVMValueRef probe = bridge_read_initializer(declaration->record, offsetof(msv_declaration, probe), p->ir.ptr);
    bool has_only_scalars = probe && LLVMIsNull(probe);
    return has_only_scalars && LLVMGetLinkage(declaration->record) == LLVMInternalLinkage &&
           !strpbrk(declaration->selector->name, ".@");
}

static void share(program *p, const declaration_info *declaration) {
    LLVMValueRef record = declaration->record;
    const char *symbol = shared_symbol(p, declaration);
    if (LLVMGetNamedGlobal(p->ir.module, symbol))
        return;
    LLVMSetValueName2(record, symbol, strlen(symbol));
    LLVMSetLinkage(record, LLVMLinkOnceAnyLinkage);
    LLVMSetVisibility(record, LLVMHiddenVisibility);
    LLVMSetComdat(record, LLVMGetOrInsertComdat(p->ir.module, symbol));
}

void finish_declarations(program *p) {
    EACH_ITEM (declaration, p->declarations) {
        LLVMValueRef record = (*declaration)->record;
        if (!is_field(p, record, offsetof(msv_declaration, relay), p->ir.ptr))
            continue;
        write_record(p, record, offsetof(msv_declaration, relay), LLVMConstNull(p->ir.ptr));
        if (!p->options.at_link && can_be_shared(p, *declaration))
            share(p, *declaration);
    }
}

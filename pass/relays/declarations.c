/* Declarations: shrink them once the sends are lowered.
 * Each forgets its relay, which only the pass reads, so a relay that nothing calls is not emitted. Those that say the same
 * thing get one symbol, so a program or library keeps one copy, and interns it once. The symbol is hidden, so no library
 * depends on another's. The linker may not add symbols once it has resolved them, so under ThinLTO the compiler adds
 * them, and under full LTO one declaration takes the place of its equals. */
#include "relays.h"
#include <llvm-c/Comdat.h>

/* It spells out all that the runtime learns from a declaration that has no probe, even what only bindings are told. */
static const char *shared_symbol(program *p, const declaration_info *declaration) {
    const selector_info *selector = declaration->selector;
    const char *symbol =
        format_text(p->ir.arena, "missive.%d.%s.%d", MSV_ABI_VERSION, selector->name, declaration->fast_entry + 1);
    for (size_t i = 0; i < LENGTH(selector->types) && selector->types[i]; i++) {
        size_t offset = offsetof(msv_declaration, types) + i * sizeof(msv_type_code);
        unsigned written = number_at(declaration->record, offset, p->ir.i32);
        symbol = format_text(p->ir.arena, "%s.%x", symbol, written);
    }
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

void give_shared_symbol(program *p, LLVMValueRef global, const char *symbol) {
    set_name(global, symbol);
    LLVMSetLinkage(global, LLVMLinkOnceAnyLinkage);
    LLVMSetVisibility(global, LLVMHiddenVisibility);
    LLVMSetComdat(global, LLVMGetOrInsertComdat(p->ir.module, symbol));
}

static bool has_relay_field(program *p, LLVMValueRef record) {
    return is_field(p, record, offsetof(msv_declaration, relay), p->ir.ptr);
}

static void forget_relay(program *p, LLVMValueRef record) {
    write_record(p, record, offsetof(msv_declaration, relay), LLVMConstNull(p->ir.ptr));
}

void add_shared_declarations(program *p) {
    value_list added = {0};
    EACH_ITEM (declaration, p->declarations) {
        LLVMValueRef record = (*declaration)->record;
        const char *symbol = shared_symbol(p, *declaration);
        if (!has_relay_field(p, record) || !can_be_shared(p, *declaration) || LLVMGetNamedGlobal(p->ir.module, symbol))
            continue;
        LLVMValueRef copy = add_global(&p->ir, "", LLVMGetInitializer(record), false);
        forget_relay(p, copy);
        give_shared_symbol(p, copy, symbol);
        APPEND(p->ir.arena, added, copy);
    }
    bridge_keep_symbols(p->ir.module, added.items, added.count);
}

static void share(program *p, const declaration_info *declaration) {
    const char *symbol = shared_symbol(p, declaration);
    LLVMValueRef shared = LLVMGetNamedGlobal(p->ir.module, symbol);
    if (shared)
        LLVMReplaceAllUsesWith(declaration->record, shared);
    else if (p->options.at_link)
        set_name(declaration->record, symbol);
    else
        give_shared_symbol(p, declaration->record, symbol);
}

/* Any other use, such as a place in a witness table, hides some of its callers. */
static bool is_only_called(program *p, const declaration_info *declaration) {
    size_t uses = 0;
    EACH_USE (use, declaration->relay)
        uses += LLVMGetUser(use) != LLVMGetInitializer(declaration->record);
    return is_local(declaration->relay) && uses && uses == calls_of(&p->ir, declaration->relay).count;
}

/* Much of a relay is for the sends that pass it a site. */
static void simplify_relay(program *p, const declaration_info *declaration) {
    LLVMValueRef relay = declaration->relay;
    unsigned site_index = receiver_index_of(relay) + 1;
    if (site_index >= LLVMCountParams(relay) || has_attribute(relay, "optnone"))
        return;
    if (!is_only_called(p, declaration) || !is_never_given_a_site(p, relay))
        return;
    LLVMValueRef site = LLVMGetParam(relay, site_index);
    LLVMReplaceAllUsesWith(site, LLVMConstNull(LLVMTypeOf(site)));
    bridge_run_passes(p->pipeline, relay, "instsimplify,simplifycfg");
}

void finish_declarations(program *p) {
    EACH_ITEM (declaration, p->declarations) {
        if (!has_relay_field(p, (*declaration)->record))
            continue;
        simplify_relay(p, *declaration);
        forget_relay(p, (*declaration)->record);
        if (can_be_shared(p, *declaration))
            share(p, *declaration);
    }
}

/* Registration: keep one of the calls that load a program or library, where the header makes one in every file.
 * Before:  @llvm.global_ctors = [{ i32 90, ptr @msv_load_image, ptr null }]
 * After:   @llvm.global_ctors = [{ i32 90, ptr @missive.2.msv_load_image, ptr @missive.2.msv_load_image }]
 * The function gets a comdat, and the linker drops its place in the list along with it. The symbol has the ABI version,
 * so a file from another version still makes its own call, and is refused. */
#include "relays.h"

enum { HOOK_PRIORITY, HOOK_FUNCTION, HOOK_KEY, HOOK_FIELDS };

static LLVMValueRef share_hook(program *p, LLVMValueRef hook, const char *name) {
    LLVMValueRef function = LLVMGetAggregateElement(hook, HOOK_FUNCTION);
    const char *symbol = format_text(p->ir.arena, "missive.%d.%s", MSV_ABI_VERSION, name);
    bool is_the_headers = LLVMIsAFunction(function) && is_local(function) && strstr(name_of(function), name);
    if (!is_the_headers || LLVMGetNamedFunction(p->ir.module, symbol))
        return hook;
    give_shared_symbol(p, function, symbol);
    p->changed = true;
    LLVMValueRef fields[] = {[HOOK_PRIORITY] = LLVMGetAggregateElement(hook, HOOK_PRIORITY),
                             [HOOK_FUNCTION] = function,
                             [HOOK_KEY] = function};
    return LLVMConstNamedStruct(LLVMTypeOf(hook), fields, HOOK_FIELDS);
}

static void share_in_list(program *p, const char *list_name, const char *name) {
    LLVMValueRef list = LLVMGetNamedGlobal(p->ir.module, list_name);
    LLVMValueRef old = list ? LLVMIsAConstantArray(LLVMGetInitializer(list)) : NULL;
    if (!old)
        return;
    value_list hooks = {0};
    for (int i = 0; i < LLVMGetNumOperands(old); i++)
        APPEND(p->ir.arena, hooks, share_hook(p, LLVMGetOperand(old, i), name));
    LLVMSetInitializer(list, LLVMConstArray(LLVMGetElementType(LLVMTypeOf(old)), hooks.items, hooks.count));
}

void register_records(program *p, value_list records, const char *list_name) {
    if (!records.count)
        return;
    LLVMValueRef list = add_global(&p->ir, list_name, LLVMConstArray(p->ir.ptr, records.items, records.count), false);
    LLVMSetLinkage(list, LLVMInternalLinkage);
    LLVMSetSection(list, MSV_NAME_RECORDS_SECTION);
    bridge_retain(list);
    p->changed = true;
}

/* The runtime must check each final method that sends may call directly. */
void register_finals(program *p) {
    value_list records = {0};
    EACH_GLOBAL (global, p->ir.module)
        if (strstr(name_of(global), MSV_NAME_PREFIX) && !LLVMGetFirstUse(global) &&
            number_at(global, 0, p->ir.i32) == MSV_TAG(MSV_RECORD_FINAL))
            APPEND(p->ir.arena, records, global);
    register_records(p, records, "missive.finals");
}

void share_registration(program *p) {
    share_in_list(p, "llvm.global_ctors", MSV_NAME_LOAD_IMAGE);
    share_in_list(p, "llvm.global_dtors", MSV_NAME_UNLOAD_IMAGE);
}

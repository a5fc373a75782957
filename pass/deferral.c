/* Deferral: a module that leaves its lowering to the linker says so, by a function that the lowering deletes.
 *     define weak_odr hidden void @missive.unlowered() "dontcall-warn"="..." { call void @missive.unlowered() ... }
 * The link step (tools/link/ld) looks for that name to choose a linker that can run the pass. If the module gets to
 * any code generator without the pass, the call makes LLVM print the warning. */
#include "model/model.h"
#include "pass.h"

static const char marker_name[] = "missive.unlowered";
static const char warning[] = "this link did not run Missive's pass, so sends that were compiled with -flto take the "
                              "slower path; link with missive-cc";

static LLVMValueRef module_flag(const program *p, const char *name) {
    LLVMMetadataRef flag = LLVMGetModuleFlag(p->ir.module, name, strlen(name));
    return flag ? LLVMGetOperand(LLVMMetadataAsValue(p->ir.context, flag), 0) : NULL;
}

/* clang sets ThinLTO to 0 for full LTO, and leaves it out otherwise. A unified module may yet get a ThinLTO link. */
bool is_for_full_lto(const program *p) {
    LLVMValueRef thin = module_flag(p, "ThinLTO");
    return thin && LLVMIsNull(thin) && !module_flag(p, "UnifiedLTO");
}

/* Control-flow integrity turns the functions' addresses in records into entries of a jump table, during the link. */
bool has_jump_tables(const program *p) { return module_flag(p, "CFI Canonical Jump Tables") != NULL; }

bool is_native_half(const program *p) {
    return LLVMGetNamedMetadataNumOperands(p->ir.module, "llvm.embedded.objects") > 0;
}

/* Adds the function to, or takes it from, the list of what LLVM may not delete. */
static void set_used(program *p, LLVMValueRef function, bool is_used) {
    static const char list_name[] = "llvm.compiler.used";
    value_list used = {0};
    LLVMValueRef list = LLVMGetNamedGlobal(p->ir.module, list_name);
    if (list) {
        LLVMValueRef items = LLVMGetInitializer(list);
        for (int i = 0; i < LLVMGetNumOperands(items); i++)
            if (LLVMGetOperand(items, i) != function)
                APPEND(p->ir.arena, used, LLVMGetOperand(items, i));
        LLVMDeleteGlobal(list);
    }
    if (is_used)
        APPEND(p->ir.arena, used, function);
    if (!used.count)
        return;
    LLVMValueRef contents = LLVMConstArray(p->ir.ptr, used.items, used.count);
    list = LLVMAddGlobal(p->ir.module, LLVMTypeOf(contents), list_name);
    LLVMSetInitializer(list, contents);
    LLVMSetLinkage(list, LLVMAppendingLinkage);
    LLVMSetSection(list, "llvm.metadata");
}

void mark_unlowered(program *p) {
    if (LLVMGetNamedFunction(p->ir.module, marker_name))
        return;
    LLVMTypeRef type = LLVMFunctionType(LLVMVoidTypeInContext(p->ir.context), NULL, 0, false);
    LLVMValueRef marker = LLVMAddFunction(p->ir.module, marker_name, type);
    LLVMSetLinkage(marker, LLVMWeakODRLinkage);
    LLVMSetVisibility(marker, LLVMHiddenVisibility);
    add_function_attribute(&p->ir, marker, "noinline");
    add_function_attribute(&p->ir, marker, "optnone");
    LLVMAddTargetDependentFunctionAttr(marker, "dontcall-warn", warning);

    build_at_end(&p->ir, LLVMAppendBasicBlockInContext(p->ir.context, marker, ""));
    LLVMSetCurrentDebugLocation2(p->ir.builder, NULL);
    LLVMBuildCall2(p->ir.builder, type, marker, NULL, 0, "");
    LLVMBuildRetVoid(p->ir.builder);
    set_used(p, marker, true);
    p->changed = true;
}

void unmark_unlowered(program *p) {
    LLVMValueRef marker = LLVMGetNamedFunction(p->ir.module, marker_name);
    if (!marker)
        return;
    set_used(p, marker, false);
    LLVMReplaceAllUsesWith(marker, LLVMGetPoison(p->ir.ptr));
    bridge_forget_analyses(p->pipeline, marker);
    LLVMDeleteFunction(marker);
    p->changed = true;
}

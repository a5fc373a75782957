/* Deferral: a module that leaves its lowering to the linker says so, by a function that the lowering deletes.
 *     define weak_odr hidden void @missive.unlowered() "dontcall-warn"="..." { call void @missive.unlowered() ... }
 * The link step (tools/link/ld) looks for that name to choose a linker that can run the pass, and for the name with
 * ".thin" to know that it must list the inputs. If the module gets to any code generator without the pass, the call makes LLVM print the warning. */
#include "model/model.h"
#include "pass.h"

static const char *const marker_names[] = {"missive.unlowered", "missive.unlowered.thin"};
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

/* Both kinds of LTO say whether their units are split. */
bool is_for_thin_lto(const program *p) {
    return module_flag(p, "EnableSplitLTOUnit") && !module_flag(p, "ThinLTO") && !module_flag(p, "UnifiedLTO");
}

/* Control-flow integrity turns the functions' addresses in records into entries of a jump table, during the link. */
bool has_jump_tables(const program *p) { return module_flag(p, "CFI Canonical Jump Tables") != NULL; }

bool is_native_half(const program *p) {
    return LLVMGetNamedMetadataNumOperands(p->ir.module, "llvm.embedded.objects") > 0;
}

/* Takes the function from the list of what LLVM may not delete. */
static void stop_keeping(program *p, LLVMValueRef function) {
    static const char list_name[] = "llvm.compiler.used";
    LLVMValueRef list = LLVMGetNamedGlobal(p->ir.module, list_name);
    if (!list)
        return;
    value_list others = {0};
    LLVMValueRef items = LLVMGetInitializer(list);
    for (int i = 0; i < LLVMGetNumOperands(items); i++)
        if (LLVMIsAGlobalValue(LLVMGetOperand(items, i)) && LLVMGetOperand(items, i) != function)
            APPEND(p->ir.arena, others, LLVMGetOperand(items, i));
    LLVMDeleteGlobal(list);
    bridge_keep_symbols(p->ir.module, others.items, others.count);
}

void mark_unlowered(program *p) {
    const char *marker_name = marker_names[is_for_thin_lto(p)];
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
    bridge_keep_symbols(p->ir.module, &marker, 1);
    p->changed = true;
}

void unmark_unlowered(program *p) {
    for (size_t i = 0; i < LENGTH(marker_names); i++) {
        LLVMValueRef marker = LLVMGetNamedFunction(p->ir.module, marker_names[i]);
        if (!marker)
            continue;
        stop_keeping(p, marker);
        LLVMReplaceAllUsesWith(marker, LLVMGetPoison(p->ir.ptr));
        bridge_forget_analyses(p->pipeline, marker);
        LLVMDeleteFunction(marker);
        p->changed = true;
    }
}

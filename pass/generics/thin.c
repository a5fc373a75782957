/* Generics under ThinLTO: get each one's body to the back ends of the files that apply it.
 * ThinLTO imports only small functions, and those that must be inlined. So between the compiler and the back end, a generic
 * function asks to be inlined.
 * Before:  define void @sort(ptr align 8 %type, ptr align 8 %witnesses, ...) noinline
 * After:   define void @sort(ptr align 8 %type, ptr align 8 %witnesses, ...) alwaysinline "missive-offered"="noinline"
 * ThinLTO never imports a function that only a table names. So for the same while, a function that applies a generic asks not
 * to be inlined, which keeps it, and the copy that it needs, in the file that has the witnesses. */
#include "generics.h"

static const char offered[] = "missive-offered"; /* its value is the attribute that it gave up, if any */
static const char kept[] = "missive-kept";

/* MSV_GENERIC aligns the two tables. A C++ reference is aligned too, but is also known to have a size. */
static bool is_table_parameter(LLVMValueRef function, unsigned parameter) {
    return LLVMGetEnumAttributeAtIndex(function, parameter + 1, attribute_kind("align")) &&
           !LLVMGetEnumAttributeAtIndex(function, parameter + 1, attribute_kind("dereferenceable")) &&
           !copied_type(function, parameter);
}

/* A static one may have lost a table that it does not use. To mistake another function for a generic costs only time. */
static bool is_generic(LLVMValueRef function) {
    unsigned first = receiver_index_of(function);
    return is_table_parameter(function, first) && (is_local(function) || is_table_parameter(function, first + 1));
}

static void keep_with_witnesses(program *p, LLVMValueRef user) {
    LLVMValueRef callee = is_call(user) ? LLVMIsAFunction(LLVMGetCalledValue(user)) : NULL;
    if (!callee || is_local(callee) || !may_be_generic(callee))
        return;
    LLVMValueRef caller = function_of(user);
    if (has_attribute(caller, "noinline") || has_attribute(caller, "alwaysinline"))
        return;
    LLVMAddTargetDependentFunctionAttr(caller, kept, "");
    add_function_attribute(&p->ir, caller, "noinline");
    p->changed = true;
}

bool offer_generics(program *p) {
    bool any = false;
    EACH_FUNCTION (function, p->ir.module) {
        if (!is_generic(function))
            continue;
        any = true;
        if (LLVMIsDeclaration(function) || has_attribute(function, "optnone") ||
            has_attribute(function, "alwaysinline"))
            continue;
        LLVMAddTargetDependentFunctionAttr(function, offered, has_attribute(function, "noinline") ? "noinline" : "");
        remove_function_attribute(function, "noinline");
        add_function_attribute(&p->ir, function, "alwaysinline");
        p->changed = true;
    }
    value_list users = users_of_tables(p);
    EACH_ITEM (user, users)
        keep_with_witnesses(p, *user);
    return any;
}

void withdraw_generics(program *p) {
    EACH_FUNCTION (function, p->ir.module) {
        if (get_text_attribute(&p->ir, function, kept)) {
            remove_text_attribute(function, kept);
            remove_function_attribute(function, "noinline");
            p->changed = true;
        }
        const char *given_up = get_text_attribute(&p->ir, function, offered);
        if (!given_up)
            continue;
        remove_text_attribute(function, offered);
        remove_function_attribute(function, "alwaysinline");
        if (*given_up)
            add_function_attribute(&p->ir, function, "noinline");
        p->changed = true;
    }
}

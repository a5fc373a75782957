/* Generics under ThinLTO: get each one's body to the back ends of the files that apply it.
 * ThinLTO imports only small functions, and those that must be inlined. So between the compiler and the back end, a generic
 * function asks to be inlined.
 * Before:  define void @sort(ptr align 8 %type, ptr align 8 %witnesses, ...) noinline
 * After:   define void @sort(ptr align 8 %type, ptr align 8 %witnesses, ...) alwaysinline "missive-offered"="noinline" */
#include "generics.h"

static const char offered[] = "missive-offered"; /* its value is the attribute that it gave up, if any */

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
    return any;
}

void withdraw_generics(program *p) {
    EACH_FUNCTION (function, p->ir.module) {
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

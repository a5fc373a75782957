/* Tables: the constant types and witness tables that a generic function is given, and when two say the same. */
#include "generics.h"

static LLVMValueRef base_of(program *p, LLVMValueRef pointer, int64_t *offset) {
    return LLVMTypeOf(pointer) == p->ir.ptr ? bridge_strip_offset(p->ir.module, pointer, offset) : pointer;
}

static bool is_table(LLVMValueRef value) {
    return LLVMIsAGlobalVariable(value) &&
           (starts_with(name_of(value), MSV_NAME_WITNESS_TABLE_PREFIX) ||
            starts_with(name_of(value), MSV_NAME_TYPE_PREFIX)) &&
           LLVMIsGlobalConstant(value) && !bridge_is_interposable(value);
}

static bool is_table_in_sight(LLVMValueRef value) { return is_table(value) && !LLVMIsDeclaration(value); }

bool is_in_table(program *p, LLVMValueRef argument) {
    int64_t offset = 0;
    return LLVMIsAConstant(argument) && is_table_in_sight(base_of(p, argument, &offset));
}

static value_list aliasing_tags(program *p, LLVMValueRef function) {
    unsigned kind = LLVMGetMDKindIDInContext(p->ir.context, "tbaa", strlen("tbaa"));
    value_list tags = {0};
    EACH_BLOCK (block, function)
        EACH_INSTRUCTION (instruction, block)
            if (LLVMGetMetadata(instruction, kind))
                APPEND(p->ir.arena, tags, LLVMGetMetadata(instruction, kind));
    return tags;
}

/* Equal instructions may still take memory to have different types, and LLVM's comparison does not always look. */
static bool same_aliasing(program *p, LLVMValueRef a, LLVMValueRef b) {
    value_list a_tags = aliasing_tags(p, a), b_tags = aliasing_tags(p, b);
    if (a_tags.count != b_tags.count)
        return false;
    for (size_t i = 0; i < a_tags.count; i++)
        if (a_tags.items[i] != b_tags.items[i])
            return false;
    return true;
}

static bool is_defined_for_good(LLVMValueRef value) {
    return LLVMIsAGlobalObject(value) && !LLVMIsDeclaration(value) && !bridge_is_interposable(value);
}

/* A conformance in a header gives each file its own tables and witnesses. Those that do the same share a copy. */
static bool same_constant(program *p, LLVMValueRef a, LLVMValueRef b, LLVMValueRef a_table, LLVMValueRef b_table) {
    if (a == b || !a || !b)
        return a == b;
    if (LLVMIsAConstantStruct(a) && LLVMIsAConstantStruct(b)) {
        bool same = LLVMTypeOf(a) == LLVMTypeOf(b);
        for (int i = 0; same && i < LLVMGetNumOperands(a); i++)
            same = same_constant(p, LLVMGetOperand(a, i), LLVMGetOperand(b, i), a_table, b_table);
        return same;
    }
    int64_t a_offset = 0, b_offset = 0;
    a = base_of(p, a, &a_offset);
    b = base_of(p, b, &b_offset);
    if (a_offset != b_offset || !is_defined_for_good(a) || !is_defined_for_good(b))
        return false;
    if (a == a_table && b == b_table)
        return true;
    if (LLVMIsAFunction(a) || LLVMIsAFunction(b))
        return LLVMIsAFunction(a) && LLVMIsAFunction(b) && bridge_same_code(a, b) && same_aliasing(p, a, b);
    if (is_table(a) && is_table(b))
        return same_constant(p, LLVMGetInitializer(a), LLVMGetInitializer(b), a, b);
    return LLVMIsGlobalConstant(a) && LLVMIsGlobalConstant(b) && LLVMGetInitializer(a) == LLVMGetInitializer(b);
}

bool are_equal_tables(program *p, LLVMValueRef a, LLVMValueRef b) { return same_constant(p, a, b, NULL, NULL); }

/* Box, from msv_type_Box or msv_witnesses_Box__Ordered, either of which the linker may have given a suffix. */
const char *type_name(program *p, LLVMValueRef table) {
    int64_t offset = 0;
    const char *symbol = name_of(base_of(p, table, &offset));
    const char *prefix =
        starts_with(symbol, MSV_NAME_TYPE_PREFIX) ? MSV_NAME_TYPE_PREFIX : MSV_NAME_WITNESS_TABLE_PREFIX;
    const char *name = symbol + strlen(prefix);
    const char *protocol = strstr(name, "__");
    size_t length = protocol ? (size_t)(protocol - name) : strcspn(name, ".");
    return format_text(p->ir.arena, "%.*s", (int)length, name);
}

static void add_users(program *p, LLVMValueRef address, value_list *users) {
    EACH_USE (use, address) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAInstruction(user))
            APPEND(p->ir.arena, *users, user);
        else if (LLVMIsAConstantExpr(user))
            add_users(p, user, users);
    }
}

value_list users_of_tables(program *p) {
    value_list users = {0};
    EACH_GLOBAL (global, p->ir.module)
        if (is_table_in_sight(global))
            add_users(p, global, &users);
    return users;
}

/* Accessors: find the methods that only load or store one field of self, or only return a constant, and write that offset or
 * value into their records.
 * A getter:  %at = getelementptr i8, ptr %self, i64 16      A setter:  %at = getelementptr i8, ptr %self, i64 16
 *            %x  = load double, ptr %at, align 8                       store double %x, ptr %at, align 8
 *            ret double %x                                             ret void
 * The runtime copies it to the class's entry, and a site in any file then makes that access itself, with its own type.
 * So the access must be plain, aligned and of exactly the selector's type, and the method must do nothing else.
 * A private field's struct is at an offset that the method loads first. Its record says where from, as abi.h describes. */
#include "caches.h"
#include <llvm-c/Target.h>

static bool is_small_scalar(uint32_t code) {
    msv_type_code type = {.code = code};
    unsigned kind = type.parts.kind, size = type.parts.size;
    return kind >= MSV_KIND_BOOL && kind <= MSV_KIND_FLOAT && size > 0 && size <= sizeof(uint64_t);
}

typedef enum { NOT_ACCESSOR, GETTER, SETTER } accessor_shape;

static accessor_shape shape_of(const selector_info *selector) {
    uint32_t result = selector->types[0], first_argument = selector->types[1], second_argument = selector->types[2];
    if (is_small_scalar(result) && !first_argument)
        return GETTER;
    if (result == MSV_KIND_VOID && is_small_scalar(first_argument) && !second_argument)
        return SETTER;
    return NOT_ACCESSOR;
}

LLVMTypeRef accessed_type(const send *s) {
    accessor_shape shape = shape_of(s->selector);
    unsigned operands = LLVMGetNumArgOperands(s->call);
    bool has_result = LLVMGetTypeKind(LLVMTypeOf(s->call)) != LLVMVoidTypeKind;
    if (shape == GETTER && operands == 2 && has_result)
        return LLVMTypeOf(s->call);
    if (shape == SETTER && operands == 3 && !has_result)
        return LLVMTypeOf(LLVMGetOperand(s->call, 2));
    return NULL;
}

static bool is_bool(LLVMValueRef value) {
    LLVMTypeRef type = LLVMTypeOf(value);
    return LLVMGetTypeKind(type) == LLVMIntegerTypeKind && LLVMGetIntTypeWidth(type) == 1;
}

/* A bool is one bit in a register and a byte in memory. Only a field that is itself a bool, and so known to be 0 or 1,
 * is narrowed by a plain truncation. */
static bool is_loaded_by(program *p, LLVMValueRef result, LLVMValueRef load) {
    if (!is_bool(result))
        return result == load;
    bool narrows = LLVMIsATruncInst(result) || (LLVMIsAICmpInst(result) && LLVMGetICmpPredicate(result) == LLVMIntNE &&
                                                LLVMIsNull(LLVMGetOperand(result, 1)));
    return narrows && LLVMGetOperand(result, 0) == load && LLVMTypeOf(load) == p->ir.i8 &&
           LLVMGetMetadata(load, LLVMGetMDKindIDInContext(p->ir.context, "range", strlen("range")));
}

static bool is_stored_by(program *p, LLVMValueRef parameter, LLVMValueRef store) {
    LLVMValueRef stored = LLVMGetOperand(store, 0);
    if (!is_bool(parameter))
        return stored == parameter;
    return LLVMIsAZExtInst(stored) && LLVMGetOperand(stored, 0) == parameter && LLVMTypeOf(stored) == p->ir.i8;
}

/* The variable that the value is loaded from, if that is the offset of some class's private fields. */
static LLVMValueRef private_offset_in(LLVMValueRef value) {
    LLVMValueRef variable = LLVMIsALoadInst(value) ? LLVMIsAGlobalVariable(LLVMGetOperand(value, 0)) : NULL;
    return variable && starts_with(name_of(variable), MSV_NAME_OFFSET_PREFIX) ? variable : NULL;
}

/* The function's one load or store, if everything else is arithmetic on the way to it or from it. */
static LLVMValueRef only_access(LLVMValueRef code) {
    LLVMValueRef access = NULL;
    if (LLVMCountBasicBlocks(code) != 1)
        return NULL;
    EACH_INSTRUCTION (instruction, LLVMGetFirstBasicBlock(code)) {
        if (private_offset_in(instruction))
            continue;
        if (!access && (LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction)))
            access = instruction;
        else if (!LLVMIsAGetElementPtrInst(instruction) && !LLVMIsACastInst(instruction) &&
                 !LLVMIsAICmpInst(instruction) && !LLVMIsADbgInfoIntrinsic(instruction) &&
                 !LLVMIsAReturnInst(instruction))
            return NULL;
    }
    return access && !bridge_is_atomic_or_volatile(access) ? access : NULL;
}

/* Its parameters are self, the method, and for a setter the value. */
static bool is_whole_job(program *p, LLVMValueRef code, LLVMValueRef access) {
    LLVMValueRef exit = LLVMGetBasicBlockTerminator(LLVMGetFirstBasicBlock(code));
    bool has_result = LLVMGetNumOperands(exit) > 0;
    if (LLVMIsALoadInst(access))
        return LLVMCountParams(code) == 2 && has_result && is_loaded_by(p, LLVMGetOperand(exit, 0), access);
    return LLVMCountParams(code) == 3 && !has_result && is_stored_by(p, LLVMGetParam(code, 2), access);
}

/* `fields` is where the field's struct is, and `offset` where the field is in that. */
static LLVMValueRef private_shortcut(program *p, LLVMValueRef self, LLVMValueRef fields, int64_t offset) {
    if (!LLVMIsAGetElementPtrInst(fields) || LLVMGetNumOperands(fields) != 2 ||
        LLVMGetGEPSourceElementType(fields) != p->ir.i8)
        return NULL;
    int64_t more = 0;
    bool in_self = bridge_strip_offset(p->ir.module, LLVMGetOperand(fields, 0), &more) == self;
    LLVMValueRef variable = private_offset_in(LLVMGetOperand(fields, 1));
    offset += more;
    if (!in_self || !variable || offset < 0 || offset >= INT16_MAX)
        return NULL;
    LLVMValueRef addend = LLVMConstInt(p->ir.i64, (offset + 1) * MSV_PRIVATE_SHORTCUT, false);
    return LLVMConstAdd(LLVMConstPtrToInt(variable, p->ir.i64), addend);
}

/* NULL if the code is no accessor. */
static LLVMValueRef accessor_shortcut(program *p, LLVMValueRef code) {
    LLVMValueRef access = only_access(code);
    if (!access || !is_whole_job(p, code, access))
        return NULL;
    bool loads = LLVMIsALoadInst(access);
    LLVMValueRef address = LLVMGetOperand(access, loads ? 0 : 1);
    LLVMValueRef value = loads ? access : LLVMGetOperand(access, 0);
    if (LLVMGetAlignment(access) < LLVMStoreSizeOfType(LLVMGetModuleDataLayout(p->ir.module), LLVMTypeOf(value)))
        return NULL;

    int64_t offset = 0;
    LLVMValueRef self = LLVMGetParam(code, 0), base = bridge_strip_offset(p->ir.module, address, &offset);
    if (base != self)
        return private_shortcut(p, self, base, offset);
    bool in_fields = offset >= (int64_t)sizeof(msv_object) && offset <= INT32_MAX;
    return in_fields ? LLVMConstInt(p->ir.i64, offset, false) : NULL;
}

/* The bytes of what the code returns, as an i64, or NULL if it does any more than return a constant. */
static LLVMValueRef constant_result(program *p, LLVMValueRef code) {
    LLVMValueRef exit = LLVMGetFirstInstruction(LLVMGetFirstBasicBlock(code));
    while (LLVMIsADbgInfoIntrinsic(exit))
        exit = LLVMGetNextInstruction(exit);
    if (!LLVMIsAReturnInst(exit) || LLVMCountParams(code) != 2 || !LLVMGetNumOperands(exit))
        return NULL;
    LLVMValueRef value = LLVMGetOperand(exit, 0);
    LLVMTypeRef type = LLVMTypeOf(value);
    uint64_t bits = LLVMSizeOfTypeInBits(LLVMGetModuleDataLayout(p->ir.module), type);
    if (LLVMIsAConstantFP(value) && bits <= 64)
        value = LLVMConstBitCast(value, LLVMIntTypeInContext(p->ir.context, bits));
    if (LLVMIsAConstantInt(value) && bits <= 64)
        return LLVMConstInt(p->ir.i64, LLVMConstIntGetZExtValue(value), false);
    if (type != p->ir.ptr || !LLVMIsConstant(value))
        return NULL;
    int64_t offset = 0;
    LLVMValueRef base = bridge_strip_offset(p->ir.module, value, &offset);
    bool is_address = LLVMIsAFunction(base) || (LLVMIsAGlobalVariable(base) && !LLVMIsThreadLocal(base));
    return is_address || LLVMIsNull(value) ? LLVMConstPtrToInt(value, p->ir.i64) : NULL;
}

static void write_shortcut(program *p, const method_info *method, uint32_t flag, LLVMValueRef shortcut) {
    uint32_t flags = number_at(method->record, offsetof(msv_method, flags), p->ir.i32);
    write_record(p, method->record, offsetof(msv_method, flags), LLVMConstInt(p->ir.i32, flags | flag, false));
    write_record(p, method->record, offsetof(msv_method_record, shortcut), shortcut);
    if (method->selector)
        method->selector->has_accessor = true;
}

static bool gives_pointer(const selector_info *selector) {
    msv_type_code result = {.code = selector->types[0]};
    return result.parts.kind == MSV_KIND_POINTER;
}

void find_accessors(program *p) {
    EACH_ITEM (each, p->methods) {
        const method_info *method = *each;
        /* An imported method that stayed in its file may have done so for returning the address of something private. */
        if (method->why_absent && gives_pointer(method->selector))
            method->selector->has_accessor = true;
        if (!method->guardable)
            continue;
        LLVMValueRef field = accessor_shortcut(p, method->code);
        LLVMValueRef constant = constant_result(p, method->code);
        if (field)
            write_shortcut(p, method, MSV_METHOD_ACCESSOR, field);
        else if (constant)
            write_shortcut(p, method, MSV_METHOD_CONSTANT, constant);
    }
}

/* A site tests for an offset unless the methods in sight suggest that there will be none. */
static bool sight_allows_accessor(const send *s) {
    const selector_info *selector = s->selector;
    if (!accessed_type(s))
        return false;
    if (selector->has_accessor)
        return true;
    EACH_ITEM (method, selector->methods)
        if (!(*method)->is_function)
            return false;
    return true;
}

/* Imported methods are gone by the time that a send is lowered. */
void note_accessor_forecast(program *p, const send *s) {
    if (accessed_type(s))
        set_note(&p->ir, s->call, NOTE_ACCESSOR, sight_allows_accessor(s) ? ACCESSOR_EXPECTED : "");
}

bool may_reach_accessor(program *p, const send *s) {
    const char *forecast = get_note(&p->ir, s->call, NOTE_ACCESSOR);
    return forecast ? accessed_type(s) && strcmp(forecast, ACCESSOR_EXPECTED) == 0 : sight_allows_accessor(s);
}

/* Records: from the module's static data to its selectors, classes and methods.
 * Fields are read by their offsets in abi.h, whatever LLVM type the front end gave them. A record that does not read as
 * it should is left out, and so are the optimisations that it would have allowed. */
#include "model.h"
#include <llvm-c/Target.h>

static LLVMValueRef pointer_at(program *p, LLVMValueRef record, size_t offset) {
    return bridge_read_initializer(record, offset, p->ir.ptr);
}

uint64_t number_at(LLVMValueRef record, size_t offset, LLVMTypeRef type) {
    LLVMValueRef number = bridge_read_initializer(record, offset, type);
    return LLVMIsAConstantInt(number) ? LLVMConstIntGetZExtValue(number) : 0;
}

static uint32_t word_at(program *p, LLVMValueRef record, size_t offset) { return number_at(record, offset, p->ir.i32); }

static const char *text_at(program *p, LLVMValueRef record, size_t offset) {
    return bridge_string(p->ir.arena, pointer_at(p, record, offset));
}

bool is_field(program *p, LLVMValueRef record, size_t offset, LLVMTypeRef type) {
    LLVMTargetDataRef target = LLVMGetModuleDataLayout(p->ir.module);
    LLVMTypeRef layout = LLVMGlobalGetValueType(record);
    while (LLVMGetTypeKind(layout) == LLVMStructTypeKind && offset < LLVMABISizeOfType(target, layout)) {
        unsigned index = LLVMElementAtOffset(target, layout, offset);
        offset -= LLVMOffsetOfElement(target, layout, index);
        layout = LLVMStructGetTypeAtIndex(layout, index);
    }
    return offset == 0 && layout == type;
}

static bool is_writable_method(program *p, LLVMValueRef record) {
    return is_field(p, record, offsetof(msv_method_record, declaration), p->ir.ptr) &&
           is_field(p, record, offsetof(msv_method_record, shortcut), p->ir.i64) &&
           is_field(p, record, offsetof(msv_method, flags), p->ir.i32) &&
           is_field(p, record, offsetof(msv_method, content), p->ir.i64);
}

static LLVMValueRef with_field(program *p, LLVMValueRef whole, LLVMTypeRef layout, size_t offset, LLVMValueRef value) {
    if (LLVMGetTypeKind(layout) != LLVMStructTypeKind)
        return value;
    LLVMTargetDataRef target = LLVMGetModuleDataLayout(p->ir.module);
    unsigned count = LLVMCountStructElementTypes(layout), index = LLVMElementAtOffset(target, layout, offset);
    LLVMValueRef *fields = bridge_allocate(p->ir.arena, count * sizeof *fields);
    for (unsigned i = 0; i < count; i++)
        fields[i] = LLVMGetAggregateElement(whole, i);
    fields[index] = with_field(p, fields[index], LLVMStructGetTypeAtIndex(layout, index),
                               offset - LLVMOffsetOfElement(target, layout, index), value);
    return LLVMConstNamedStruct(layout, fields, count);
}

void write_record(program *p, LLVMValueRef record, size_t offset, LLVMValueRef value) {
    LLVMSetInitializer(record,
                       with_field(p, LLVMGetInitializer(record), LLVMGlobalGetValueType(record), offset, value));
    p->changed = true;
}

/* A record that the linker may replace with another file's says nothing for certain. */
static bool is_exact(LLVMValueRef global) {
    LLVMLinkage linkage = LLVMGetLinkage(global);
    return !LLVMIsDeclaration(global) &&
           (linkage == LLVMExternalLinkage || linkage == LLVMInternalLinkage || linkage == LLVMPrivateLinkage);
}

/* The runtime tells apart structs of one size that travel in different registers. Here that shows in the relay. */
static selector_info *intern_selector(program *p, bridge_map *selectors, LLVMValueRef record, const char *name,
                                      LLVMValueRef relay) {
    selector_info read = {.name = name, .number = p->selectors.count};
    for (size_t i = 0; i < LENGTH(read.types); i++) {
        msv_type_code written = {.code = word_at(p, record, offsetof(msv_declaration, types) + i * sizeof written)};
        read.types[i] = msv_essence_of(written).code;
    }
    const void *identity[] = {intern_text(&p->ir, name, strlen(name)),
                              intern_text(&p->ir, (const char *)read.types, sizeof read.types),
                              convention_of(p, relay)};

    const void *key = intern_text(&p->ir, (const char *)identity, sizeof identity);
    selector_info *selector = bridge_get(selectors, key);
    if (!selector) {
        selector = NEW(p->ir.arena, selector_info);
        *selector = read;
        selector->by_class = bridge_new_map(p->ir.arena);
        selector->resolved = bridge_new_map(p->ir.arena);
        selector->in_mixins = bridge_new_map(p->ir.arena);
        selector->narrowed = bridge_new_map(p->ir.arena);
        bridge_put(selectors, key, selector);
        APPEND(p->ir.arena, p->selectors, selector);
    }
    return selector;
}

/* The stages copy a relay's body. */
static bool is_relay(program *p, LLVMValueRef function) {
    return function && !LLVMIsDeclaration(function) && is_relay_opaque(p, function);
}

static const char *selector_name(program *p, LLVMValueRef record) {
    const char *name = text_at(p, record, offsetof(msv_declaration, name));
    const char *renaming = name ? strstr(name, MSV_NAME_RENAMING) : NULL;
    return renaming ? format_text(p->ir.arena, "%.*s", (int)(renaming - name), name) : name;
}

static void read_declaration(program *p, bridge_map *selectors, LLVMValueRef record) {
    const char *name = selector_name(p, record);
    LLVMValueRef relay = LLVMIsAFunction(pointer_at(p, record, offsetof(msv_declaration, relay)));
    int fast_entry = (int32_t)word_at(p, record, offsetof(msv_declaration, fast_entry));
    const char *spelling = text_at(p, record, offsetof(msv_declaration, spelling));
    if (!name || !spelling || !is_relay(p, relay) || fast_entry < MSV_NO_ENTRY || fast_entry >= MSV_FAST_ENTRIES)
        return;
    declaration_info *declaration = NEW(p->ir.arena, declaration_info);
    *declaration = (declaration_info){.record = record,
                                      .relay = relay,
                                      .selector = intern_selector(p, selectors, record, name, relay),
                                      .fast_entry = fast_entry,
                                      .spelling = spelling};
    bridge_put(p->by_relay, relay, declaration);
    bridge_put(p->by_declaration_record, record, declaration);
    APPEND(p->ir.arena, p->declarations, declaration);
}

/* A class in another file shows only its symbol. */
static const char *class_name(program *p, LLVMValueRef global) {
    const char *name = text_at(p, global, offsetof(msv_class, name));
    if (name)
        return name;
    const char *prefix = strstr(name_of(global), MSV_NAME_CLASS_PREFIX);
    return prefix ? prefix + strlen(MSV_NAME_CLASS_PREFIX) : name_of(global);
}

class_info *class_of_global(program *p, LLVMValueRef global) {
    if (!LLVMIsAGlobalVariable(global))
        return NULL;
    class_info *cls = bridge_get(p->by_class_global, global);
    if (cls)
        return cls;
    cls = NEW(p->ir.arena, class_info);
    cls->meta = NEW(p->ir.arena, class_info);
    bridge_put(p->by_class_global, global, cls);
    cls->global = global;
    cls->name = class_name(p, global);
    cls->final = word_at(p, global, offsetof(msv_class, flags)) & MSV_CLASS_FINAL;
    cls->is_private = word_at(p, global, offsetof(msv_class, flags)) & MSV_CLASS_PRIVATE;
    EACH_USE (use, global)
        cls->mentions += LLVMIsAInstruction(LLVMGetUser(use)) != NULL;
    cls->instantiated = cls->mentions > 0;
    *cls->meta = (class_info){.global = global, .name = cls->name, .is_meta = true, .instantiated = cls->instantiated};
    cls->top = cls;
    cls->meta->top = cls->meta;
    bridge_put(p->by_class_name, intern_text(&p->ir, cls->name, strlen(cls->name)), cls);
    return cls;
}

static class_info *class_at(program *p, LLVMValueRef record, size_t offset) {
    return class_of_global(p, pointer_at(p, record, offset));
}

static void add_dependent(program *p, class_info *cls, class_info *dependent) {
    APPEND(p->ir.arena, cls->dependents, dependent);
    APPEND(p->ir.arena, cls->meta->dependents, dependent->meta);
}

/* While classes are being read, `top` is some ancestor; following it finds the furthest, and shortens the way. */
static class_info *find_top(class_info *cls) {
    while (cls->top != cls) {
        cls->top = cls->top->top;
        cls = cls->top;
    }
    return cls;
}

/* The runtime refuses a cycle when the program starts; here it is enough not to follow one. */
static void read_class(program *p, LLVMValueRef record) {
    class_info *cls = class_at(p, record, offsetof(msv_class_record, cls));
    class_info *parent = cls ? class_at(p, cls->global, offsetof(msv_class, parent)) : NULL;
    if (!parent || cls->parent || find_top(parent) == cls)
        return;
    add_dependent(p, parent, cls);
    cls->parent = cls->top = parent;
    cls->meta->parent = parent->meta;
}

static void settle_top(program *p, LLVMValueRef record) {
    class_info *cls = class_at(p, record, offsetof(msv_class_record, cls));
    if (!cls)
        return;
    cls->top = find_top(cls);
    cls->meta->top = cls->top->meta;
}

static void read_mixins(program *p, LLVMValueRef record) {
    class_info *cls = class_at(p, record, offsetof(msv_mixins_record, cls));
    LLVMValueRef list = pointer_at(p, record, offsetof(msv_mixins_record, mixins));
    for (size_t i = 0; i < word_at(p, record, offsetof(msv_mixins_record, count)); i++) {
        class_info *mixin = class_at(p, list, i * sizeof(msv_class *));
        if (!cls || !mixin)
            return;
        add_dependent(p, mixin, cls);
        APPEND(p->ir.arena, cls->mixins, mixin);
        APPEND(p->ir.arena, cls->meta->mixins, mixin->meta);
    }
}

static declaration_info *declaration_of(program *p, LLVMValueRef record) {
    return bridge_get(p->by_declaration_record, record);
}

static void add_method(program *p, method_info read) {
    method_info *method = NEW(p->ir.arena, method_info);
    *method = read;
    APPEND(p->ir.arena, p->methods, method);
    bridge_put(p->by_method_record, method->record, method);
    bridge_put(p->by_code, method->code, method);
    if (!method->declaration)
        return;
    method->selector = method->declaration->selector;
    APPEND(p->ir.arena, method->selector->methods, method);
    if (word_at(p, method->record, offsetof(msv_method, flags)) & (MSV_METHOD_ACCESSOR | MSV_METHOD_CONSTANT))
        method->selector->has_accessor = true;
    if (!method->is_function)
        bridge_put(method->selector->by_class, method->owner, method);
}

/* A function's selector is the one that the module names beside it in MSV_SET_METHOD or the like. It runs under records
 * made at run time, which a guard cannot supply, so one that looks at its record is no candidate for any selector. */
static declaration_info *declaration_set_for(program *p, LLVMValueRef record, LLVMValueRef code) {
    if (!code || LLVMCountParams(code) < receiver_index_of(code) + 2 ||
        LLVMGetFirstUse(LLVMGetParam(code, receiver_index_of(code) + 1)))
        return NULL;
    EACH_USE (use, record) {
        LLVMValueRef user = LLVMGetUser(use);
        if (is_call_of(user, MSV_NAME_IMPLEMENT))
            for (unsigned i = 0; i + 1 < LLVMGetNumArgOperands(user); i++)
                if (LLVMGetOperand(user, i) == record)
                    return declaration_of(p, LLVMIsAGlobalVariable(LLVMGetOperand(user, i + 1)));
    }
    return NULL;
}

static void read_method(program *p, LLVMValueRef record, bool is_function) {
    uint32_t flags = word_at(p, record, offsetof(msv_method, flags));
    class_info *cls = class_at(p, record, offsetof(msv_method_record, self_class));
    LLVMValueRef code = LLVMIsAFunction(pointer_at(p, record, offsetof(msv_method, code)));
    declaration_info *declaration =
        is_function ? declaration_set_for(p, record, code)
                    : declaration_of(p, pointer_at(p, record, offsetof(msv_method_record, declaration)));
    if (!cls || !code || !(declaration || is_function) || !is_writable_method(p, record))
        return;
    class_info *owner = flags & MSV_METHOD_CLASS_SIDE ? cls->meta : cls;
    uint64_t content = number_at(record, offsetof(msv_method, content), p->ir.i64);
    LLVMValueRef names = LLVMIsAGlobalVariable(pointer_at(p, record, offsetof(msv_method_record, names)));
    if (names && !is_exact(names))
        return;
    bool has_fields = word_at(p, record, offsetof(msv_method_record, self_size)) > sizeof(msv_object);
    add_method(p, (method_info){.record = record,
                                .code = code,
                                .declaration = declaration,
                                .owner = owner,
                                .final = !is_function && (flags & MSV_METHOD_FINAL || owner->final),
                                .is_function = is_function,
                                .may_serve_tags = !owner->is_meta && !has_fields,
                                .guardable = is_exact(code),
                                .hash = content,
                                .names = names,
                                .origin = get_text_attribute(&p->ir, code, IMPORT_ORIGIN),
                                .why_absent = get_text_attribute(&p->ir, code, IMPORT_STAYS),
                                .may_change = get_text_attribute(&p->ir, code, IMPORT_MAY_CHANGE) != NULL});
}

static void read_final(program *p, LLVMValueRef record) {
    LLVMValueRef method = LLVMIsAGlobalVariable(pointer_at(p, record, offsetof(msv_final_record, method)));
    declaration_info *declaration = declaration_of(p, pointer_at(p, record, offsetof(msv_final_record, declaration)));
    class_info *cls = class_at(p, record, offsetof(msv_final_record, cls));
    const char *symbol = text_at(p, record, offsetof(msv_final_record, symbol));
    if (!method || !declaration || !cls || !symbol || !LLVMIsDeclaration(method) ||
        bridge_get(p->by_method_record, method))
        return;
    LLVMValueRef code = declare_function(&p->ir, symbol, LLVMGlobalGetValueType(declaration->relay));
    p->changed = true;
    add_method(p,
               (method_info){.record = method, .code = code, .declaration = declaration, .owner = cls, .final = true});
}

static bool sort_records(program *p, value_list *by_kind) {
    EACH_GLOBAL (global, p->ir.module) {
        if (!strstr(name_of(global), MSV_NAME_PREFIX) || !is_exact(global))
            continue;
        uint32_t tag = word_at(p, global, 0);
        if (tag >> 16 != MSV_TAG_MAGIC)
            continue;
        if (MSV_TAG_VERSION(tag) != MSV_ABI_VERSION) {
            bridge_diagnose(p->ir.module, true,
                            format_text(p->ir.arena,
                                        "missive: missive.h has ABI version %u, but the plugin has ABI version %d",
                                        MSV_TAG_VERSION(tag), MSV_ABI_VERSION));
            return false;
        }
        if (MSV_TAG_KIND(tag) <= MSV_RECORD_FINAL)
            APPEND(p->ir.arena, by_kind[MSV_TAG_KIND(tag)], global);
    }
    return true;
}

/* Returns whether there is anything for the stages to do. */
bool read_records(program *p) {
    value_list by_kind[MSV_RECORD_FINAL + 1] = {0};
    if (!sort_records(p, by_kind))
        return false;
    bridge_map *selectors = bridge_new_map(p->ir.arena);
    p->by_relay = bridge_new_map(p->ir.arena);
    p->by_declaration_record = bridge_new_map(p->ir.arena);
    p->by_method_record = bridge_new_map(p->ir.arena);
    p->by_code = bridge_new_map(p->ir.arena);
    p->by_class_global = bridge_new_map(p->ir.arena);
    p->by_class_name = bridge_new_map(p->ir.arena);
    EACH_ITEM (record, by_kind[MSV_RECORD_SELECTOR])
        read_declaration(p, selectors, *record);
    EACH_ITEM (record, by_kind[MSV_RECORD_CLASS])
        read_class(p, *record);
    EACH_ITEM (record, by_kind[MSV_RECORD_CLASS])
        settle_top(p, *record);
    EACH_ITEM (record, by_kind[MSV_RECORD_MIXINS])
        read_mixins(p, *record);
    EACH_ITEM (record, by_kind[MSV_RECORD_METHOD])
        read_method(p, *record, false);
    EACH_ITEM (record, by_kind[MSV_RECORD_FUNCTION])
        read_method(p, *record, true);
    EACH_ITEM (record, by_kind[MSV_RECORD_FINAL])
        read_final(p, *record);
    group_equal_methods(p);
    return p->declarations.count || p->methods.count;
}

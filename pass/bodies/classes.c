/* Imported classes: records and initializers that show read_records the part of the hierarchy which the imported methods
 * and the module's own classes are in. A class that the module only declares is lent an initializer while they are read. */
#include "bodies.h"
#include <llvm-c/Target.h>

LLVMValueRef bring_record(importer *work, const record_field *fields, size_t count) {
    program *p = work->program;
    value_list values = {0};
    size_t size = 0;
    for (const record_field *field = fields; field < fields + count; field++) {
        if (field->offset > size)
            APPEND(p->ir.arena, values, LLVMConstNull(LLVMArrayType(p->ir.i8, field->offset - size)));
        APPEND(p->ir.arena, values, field->value);
        size = field->offset + LLVMABISizeOfType(LLVMGetModuleDataLayout(p->ir.module), LLVMTypeOf(field->value));
    }
    LLVMValueRef contents = LLVMConstStructInContext(p->ir.context, values.items, values.count, false);
    return bring(work, add_global(&p->ir, MSV_NAME_PREFIX "imported", contents, false));
}

LLVMTypeRef class_layout(program *p) {
    size_t rest = sizeof(msv_class) - offsetof(msv_class, parent) - sizeof(msv_class *);
    LLVMTypeRef parts[] = {LLVMArrayType(p->ir.i8, offsetof(msv_class, parent)), p->ir.ptr,
                           LLVMArrayType(p->ir.i8, rest)};
    return LLVMStructTypeInContext(p->ir.context, parts, LENGTH(parts), false);
}

/* A private class and a public one may have the same symbol. */
static LLVMValueRef own_global(program *p, const known_class *known) {
    LLVMValueRef global = LLVMGetNamedGlobal(p->ir.module, known->symbol);
    if (!global || LLVMIsDeclaration(global))
        return known->is_static ? NULL : global;
    return class_of_global(p, global)->is_private == !!(known->flags & MSV_CLASS_PRIVATE) ? global : NULL;
}

LLVMValueRef import_class(class_importer *work, const known_class *known) {
    program *p = work->importer->program;
    LLVMValueRef global = bridge_get(work->globals, known);
    if (global)
        return global;
    global = own_global(p, known);
    if (!global) {
        /* A send's note must not find another file's static class. */
        const char *symbol = format_text(p->ir.arena, known->is_static ? "static.%s" : "%s", known->symbol);
        global = bring(work->importer, LLVMAddGlobal(p->ir.module, class_layout(p), symbol));
    }
    bridge_put(work->globals, known, global);
    APPEND(p->ir.arena, work->wanted, known);
    return global;
}

static void lend_parent(class_importer *work, const known_class *known, LLVMValueRef global) {
    program *p = work->importer->program;
    if (!known->parent || !LLVMIsDeclaration(global) || !is_field(p, global, offsetof(msv_class, parent), p->ir.ptr))
        return;
    LLVMValueRef parent = import_class(work, known->parent);
    LLVMSetInitializer(global, LLVMConstNull(LLVMGlobalGetValueType(global)));
    write_record(p, global, offsetof(msv_class, parent), parent);
    APPEND(p->ir.arena, work->lent, known);
    record_field fields[] = {{0, LLVMConstInt(p->ir.i32, MSV_TAG(MSV_RECORD_CLASS), false)},
                             {offsetof(msv_class_record, cls), global}};
    bring_record(work->importer, fields, LENGTH(fields));
}

static void add_mixins(class_importer *work, const known_class *known, LLVMValueRef global) {
    program *p = work->importer->program;
    const class_info *own = bridge_get(p->by_class_global, global);
    if (!known->mixins.count || (own && own->mixins.count))
        return;
    value_list mixins = {0};
    EACH_ITEM (mixin, known->mixins)
        APPEND(p->ir.arena, mixins, import_class(work, *mixin));
    LLVMValueRef list = add_global(&p->ir, "", LLVMConstArray(p->ir.ptr, mixins.items, mixins.count), true);
    record_field fields[] = {{0, LLVMConstInt(p->ir.i32, MSV_TAG(MSV_RECORD_MIXINS), false)},
                             {offsetof(msv_mixins_record, count), LLVMConstInt(p->ir.i32, mixins.count, false)},
                             {offsetof(msv_mixins_record, cls), global},
                             {offsetof(msv_mixins_record, mixins), bring(work->importer, list)}};
    bring_record(work->importer, fields, LENGTH(fields));
}

/* The classes so far own imported methods. Their descendants come in, and then the ancestors of all. */
void lend_hierarchy(class_importer *work) {
    program *p = work->importer->program;
    for (size_t i = 0; i < work->wanted.count; i++)
        EACH_ITEM (dependent, work->wanted.items[i]->dependents)
            import_class(work, *dependent);
    EACH_GLOBAL (global, p->ir.module) {
        const char *symbol = name_of(global);
        const known_class *known =
            starts_with(symbol, MSV_NAME_CLASS_PREFIX) ? bridge_get(work->catalog->classes, key_of_text(symbol)) : NULL;
        if (known)
            import_class(work, known);
    }
    for (size_t i = 0; i < work->wanted.count; i++) {
        const known_class *known = work->wanted.items[i];
        lend_parent(work, known, bridge_get(work->globals, known));
        add_mixins(work, known, bridge_get(work->globals, known));
    }
}

void finish_hierarchy(class_importer *work, program *with_imports) {
    EACH_ITEM (known, work->wanted) {
        class_info *cls = class_of_global(with_imports, bridge_get(work->globals, *known));
        cls->instantiated |= (*known)->is_instantiated;
        cls->meta->instantiated |= (*known)->is_instantiated;
    }
    EACH_ITEM (known, work->lent) {
        LLVMValueRef global = bridge_get(work->globals, *known);
        class_of_global(with_imports, global)->is_forecast = !(*known)->bundle->is_certain || (*known)->is_ambiguous;
        LLVMSetInitializer(global, NULL);
    }
}

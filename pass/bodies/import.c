/* Import: run a stage with other files' methods in sight, for the selectors that the module sends and that their bodies do.
 * Each method gets a record that is not registered, and either a private copy of its body or a declaration that says why
 * there is none. The stage sees them in a model of its own. Afterwards all that it has not used is deleted. */
#include "bodies.h"

typedef struct {
    const known_method *method;
    relay_pair selector;
    pasted_body body;
    uint64_t content;
    LLVMValueRef code, record; /* as the stage sees them */
} imported_method;

typedef struct {
    importer importer;
    const catalog *catalog;
    bridge_map *present; /* by identity_of: the module's own methods */
    bridge_map *seen;    /* those that some earlier bundle had */
    bridge_map *bodies;  /* by content: one that has been pasted */
    LIST(imported_method) methods;
} method_importer;

/* Going by a class's name loses only a guess where two private classes share one. */
static const void *identity_of(program *p, const char *class_name, bool is_class_side, const char *selector) {
    return key_of_text(format_text(p->ir.arena, "%s\n%d\n%s", class_name, is_class_side, selector));
}

static const char *name_of_class(const known_class *cls) {
    return starts_with(cls->symbol, MSV_NAME_CLASS_PREFIX) ? cls->symbol + strlen(MSV_NAME_CLASS_PREFIX) : cls->symbol;
}

static bool is_certainly_final(const known_method *method) {
    const known_class *cls = method->cls;
    return method->bundle->is_certain && *method->final_symbol && !(cls->flags & MSV_CLASS_PRIVATE) &&
           !cls->is_ambiguous;
}

/* The module may know a final method by its symbol alone. Only one that needs no guard is better than that. */
static bool is_present(method_importer *work, const known_method *method, const char *selector) {
    const void *identity = identity_of(work->importer.program, name_of_class(method->cls),
                                       method->flags & MSV_METHOD_CLASS_SIDE, selector);
    const method_info *own = bridge_get(work->present, identity);
    if (own)
        return !LLVMIsDeclaration(own->record) || !is_certainly_final(method);
    const void *parts[] = {identity, method->cls};
    return !is_first_visit(work->seen, intern_text(&work->importer.program->ir, (const char *)parts, sizeof parts));
}

/* Each method has a function of its own, but a unit is parsed once for each kind of file that it comes from. */
static pasted_body body_for(method_importer *work, const imported_method *imported) {
    program *p = work->importer.program;
    const known_bundle *bundle = imported->method->bundle;
    uint64_t parts[] = {imported->content, bundle->is_in_lto,
                        bundle->is_shared_library ? (uintptr_t)bundle->dynamic_symbols : 0};
    const void *key = intern_text(&p->ir, (const char *)parts, sizeof parts);
    pasted_body *first = bridge_get(work->bodies, key);
    if (!first) {
        first = NEW(p->ir.arena, pasted_body);
        *first = paste_body(&work->importer, imported->method, imported->selector.relay);
        bridge_put(work->bodies, key, first);
        return *first;
    }
    pasted_body again = *first;
    if (again.code)
        again.code = bring(&work->importer, bridge_clone_function(again.code));
    return again;
}

static void import_selector(method_importer *work, relay_pair selector) {
    program *p = work->importer.program;
    const known_method_list *methods = bridge_get(work->catalog->methods, key_of_text(selector.selector));
    if (!methods)
        return;
    EACH_ITEM (method, *methods) {
        if (is_present(work, method, selector.selector))
            continue;
        imported_method imported = {.method = method, .selector = selector, .body.why_not = method->why_it_stays};
        if (method->unit) {
            imported.content = content_of(p, selector.selector, method->unit);
            imported.body = body_for(work, &imported);
        }
        APPEND(p->ir.arena, work->methods, imported);
    }
}

/* Its attributes are for model/records.c and guards/finals.c. */
static LLVMValueRef label_code(importer *work, const imported_method *imported) {
    program *p = work->program;
    const known_method *method = imported->method;
    LLVMValueRef code = imported->body.code, relay = imported->selector.relay;
    if (!code) {
        code = bring(work, LLVMAddFunction(p->ir.module, "", LLVMGlobalGetValueType(relay)));
        LLVMSetFunctionCallConv(code, LLVMGetFunctionCallConv(relay));
        LLVMAddTargetDependentFunctionAttr(code, IMPORT_STAYS, imported->body.why_not);
    }
    set_name(code, format_text(p->ir.arena, MSV_NAME_PREFIX "%s__%s.copy", name_of_class(method->cls),
                               name_in_label(imported->selector.selector)));
    LLVMAddTargetDependentFunctionAttr(code, IMPORT_ORIGIN, method->bundle->path);
    if (method->bundle->is_shared_library)
        LLVMAddTargetDependentFunctionAttr(code, IMPORT_MAY_CHANGE, "");
    if (method->flags & METHOD_WITHOUT_EXCEPTIONS)
        LLVMAddTargetDependentFunctionAttr(code, IMPORT_NO_EXCEPTIONS, "");
    if (is_certainly_final(method))
        LLVMAddTargetDependentFunctionAttr(code, IMPORT_FINAL, "");
    return code;
}

static void add_record(class_importer *classes, imported_method *imported) {
    ir_context *ir = &classes->importer->program->ir;
    const known_method *method = imported->method;
    const pasted_body *body = &imported->body;
    imported->code = label_code(classes->importer, imported);
    record_field fields[] = {
        {0, LLVMConstInt(ir->i32, MSV_TAG(MSV_RECORD_METHOD), false)},
        {offsetof(msv_method, flags), LLVMConstInt(ir->i32, method->flags & MSV_METHOD_CLASS_SIDE, false)},
        {offsetof(msv_method, code), imported->code},
        {offsetof(msv_method, content), LLVMConstInt(ir->i64, body->code ? imported->content : 0, false)},
        {offsetof(msv_method_record, declaration), imported->selector.record},
        {offsetof(msv_method_record, self_class), import_class(classes, method->cls)},
        {offsetof(msv_method_record, self_size), LLVMConstInt(ir->i64, method->self_size, false)},
        {offsetof(msv_method_record, names), body->names ? body->names : LLVMConstNull(ir->ptr)},
        {offsetof(msv_method_record, shortcut), LLVMConstNull(ir->i64)}};
    imported->record = bring_record(classes->importer, fields, LENGTH(fields));
}

static void redirect_to_symbol(importer *work, LLVMValueRef imported, const char *symbol) {
    program *p = work->program;
    LLVMValueRef real = bridge_find_symbol(p->ir.module, symbol);
    if (!real) {
        if (LLVMIsAFunction(imported)) {
            real = bring(work, LLVMAddFunction(p->ir.module, symbol, LLVMGlobalGetValueType(imported)));
            LLVMSetFunctionCallConv(real, LLVMGetFunctionCallConv(imported));
        } else {
            real = bring(work, LLVMAddGlobal(p->ir.module, p->ir.i8, symbol));
        }
        LLVMSetVisibility(real, LLVMHiddenVisibility);
    }
    LLVMReplaceAllUsesWith(imported, real);
}

/* A call of a final method that has not been inlined goes to the real one. */
static void bind_final(importer *work, const imported_method *imported) {
    const char *symbol = imported->method->final_symbol;
    redirect_to_symbol(work, imported->code, symbol);
    redirect_to_symbol(work, imported->record, format_text(work->program->ir.arena, "%s" FINAL_RECORD_SUFFIX, symbol));
}

/* Gives the first, or NULL. */
static LLVMValueRef note_own_sends(importer *work) {
    program *p = work->program;
    LLVMValueRef first = NULL;
    EACH_FUNCTION (function, p->ir.module) {
        send_list sends = has_attribute(function, "optnone") ? (send_list){0} : sends_in(p, function);
        EACH_ITEM (s, sends) {
            first = first ? first : s->call;
            if (is_first_visit(work->is_sent, s->selector))
                note_sent(work, (relay_pair){s->declaration->relay, s->declaration->record,
                                             selector_label(p, s->selector), false});
        }
    }
    return first;
}

static void note_own_methods(method_importer *work) {
    program *p = work->importer.program;
    EACH_ITEM (each, p->methods) {
        method_info *method = *each;
        if (!method->is_function)
            bridge_put(work->present,
                       identity_of(p, method->owner->name, method->owner->is_meta, selector_label(p, method->selector)),
                       method);
    }
}

/* A path that was recorded for the linker may mean nothing there, so only a compiler insists on it. */
static const catalog *open_imports(program *p, const body_options *options, LLVMValueRef first_send) {
    const catalog *contents = open_catalog(p, options);
    EACH_ITEM (message, contents->unreadable) {
        if (!p->options.at_link)
            bridge_diagnose(p->ir.module, true, format_text(p->ir.arena, "missive: %s", *message));
        else if (first_send)
            bridge_remark(first_send, false, "Import", *message);
    }
    if (first_send)
        EACH_ITEM (message, contents->disappointing)
            bridge_remark(first_send, false, "Import", *message);
    return contents;
}

uint64_t digest_of_imports(program *p, const body_options *options) { return open_imports(p, options, NULL)->digest; }

static void run_with_methods(method_importer *work, void (*stage)(program *)) {
    program *p = work->importer.program;
    class_importer classes = {&work->importer, work->catalog, bridge_new_map(p->ir.arena), {0}, {0}};
    EACH_ITEM (imported, work->methods)
        add_record(&classes, imported);
    lend_hierarchy(&classes);
    program extended = {.ir = p->ir, .pipeline = p->pipeline, .options = p->options};
    read_records(&extended);
    finish_hierarchy(&classes, &extended);
    stage(&extended);
    EACH_ITEM (imported, work->methods)
        if (is_certainly_final(imported->method))
            bind_final(&work->importer, imported);
    p->changed = true;
}

void with_imports(program *p, const body_options *options, void (*stage)(program *)) {
    if (!options->imports.count && !options->link_inputs) {
        stage(p);
        return;
    }
    bridge_arena *arena = p->ir.arena;
    method_importer work = {.importer = begin_importing(p),
                            .present = bridge_new_map(arena),
                            .seen = bridge_new_map(arena),
                            .bodies = bridge_new_map(arena)};
    work.catalog = open_imports(p, options, note_own_sends(&work.importer));
    note_own_methods(&work);
    for (size_t i = 0; i < work.importer.sent.count; i++)
        import_selector(&work, work.importer.sent.items[i]);
    if (work.importer.sent.count)
        run_with_methods(&work, stage);
    else
        stage(p);
    sweep_imports(&work.importer);
}

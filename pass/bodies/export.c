/* Export: give each method that can travel its content, and store the module's bundle.
 * Before:  @msv_method_Circle__area = { ..., content 0,      ..., names null }
 * After:   @msv_method_Circle__area = { ..., content <hash>, ..., names @missive.names }
 * The bundle lists the other methods too, and the classes, so that an importer can forecast which methods a send meets. */
#include "bodies.h"

typedef struct {
    program *program;
    const body_options *options;
    bundle_writer bundle;
    bridge_map *body_numbers; /* by the text of the unit */
    size_t body_count;
    bridge_map *relay_units; /* by declaration; "" if it cannot travel */
    bridge_map *written_relays, *name_lists;
    value_list kept; /* the symbols that other files may come to use during a ThinLTO link */
} exporter;

static void write_class(exporter *work, const class_info *cls) {
    program *p = work->program;
    const char *symbol = name_of(cls->global);
    write_text(p, &work->bundle, is_local(cls->global) ? format_text(p->ir.arena, "%c%s", LOCAL_CLASS, symbol) : symbol);
}

static void begin_item(exporter *work, unsigned kind, const class_info *cls) {
    write_number(work->program, &work->bundle, kind);
    if (cls)
        write_class(work, cls);
}

static void export_class(exporter *work, const class_info *cls) {
    program *p = work->program;
    if (cls->parent) {
        begin_item(work, ITEM_CLASS, cls);
        write_number(p, &work->bundle, number_at(cls->global, offsetof(msv_class, flags), p->ir.i32));
        write_class(work, cls->parent);
    }
    if (cls->instantiated)
        begin_item(work, ITEM_INSTANCES, cls);
    EACH_ITEM (mixin, cls->mixins) {
        begin_item(work, ITEM_MIXIN, cls);
        write_class(work, *mixin);
    }
}

static const char *relay_unit(exporter *work, const declaration_info *declaration) {
    const char *unit = bridge_get(work->relay_units, declaration);
    if (!unit) {
        unit = cut_relay(work->program, declaration);
        unit = unit ? unit : "";
        bridge_put(work->relay_units, declaration, (void *)unit);
    }
    return unit;
}

/* Gives NULL, or why one cannot travel. */
static const char *export_relays(exporter *work, const reach *found) {
    program *p = work->program;
    EACH_ITEM (global, found->outside) {
        const declaration_info *declaration = declaration_named_by(p, *global);
        if (!declaration)
            continue;
        if (!*relay_unit(work, declaration))
            return format_text(p->ir.arena, "it sends %s, whose relay cannot be copied", declaration->selector->name);
        if (!is_first_visit(work->written_relays, declaration))
            continue;
        begin_item(work, ITEM_RELAY, NULL);
        write_text(p, &work->bundle, selector_label(p, declaration->selector));
        write_text(p, &work->bundle, relay_unit(work, declaration));
    }
    return NULL;
}

static LLVMValueRef name_list(exporter *work, const value_list *named) {
    program *p = work->program;
    const void *key = intern_text(&p->ir, (const char *)named->items, named->count * sizeof *named->items);
    if (!bridge_get(work->name_lists, key))
        bridge_put(work->name_lists, key, add_names(p, named));
    return bridge_get(work->name_lists, key);
}

/* Gives the body's number. */
static size_t export_body(exporter *work, const method_info *method, const reach *found) {
    program *p = work->program;
    const char *unit = cut_body(p, found);
    uint64_t content = content_of(p, selector_label(p, method->selector), unit);
    write_record(p, method->record, offsetof(msv_method, content), LLVMConstInt(p->ir.i64, content, false));
    if (found->named.count)
        write_record(p, method->record, offsetof(msv_method_record, names), name_list(work, &found->named));
    EACH_ITEM (global, found->named)
        APPEND(p->ir.arena, work->kept, *global);

    const void *key = key_of_text(unit);
    if (!bridge_get(work->body_numbers, key)) {
        bridge_put(work->body_numbers, key, (void *)++work->body_count);
        begin_item(work, ITEM_BODY, NULL);
        write_text(p, &work->bundle, unit);
    }
    return (uintptr_t)bridge_get(work->body_numbers, key);
}

static void add_hidden_alias(exporter *work, LLVMValueRef global, const char *symbol) {
    program *p = work->program;
    LLVMValueRef alias = LLVMAddAlias2(p->ir.module, LLVMGlobalGetValueType(global), 0, global, symbol);
    LLVMSetLinkage(alias, LLVMWeakAnyLinkage); /* it is for the runtime to report a method that is defined twice */
    LLVMSetVisibility(alias, LLVMHiddenVisibility);
    APPEND(p->ir.arena, work->kept, alias);
}

/* Under ThinLTO a final method is called directly from other files, as it is under full LTO. */
static const char *export_final(exporter *work, const method_info *method) {
    program *p = work->program;
    const class_info *owner = method->owner;
    if (!work->options->is_thin || owner->is_meta || is_local(owner->global) || !method->final)
        return "";
    const char *symbol = format_text(p->ir.arena, "%s.final.%08x", name_of(method->code),
                                     hash_text(selector_label(p, method->selector)));
    add_hidden_alias(work, method->code, symbol);
    add_hidden_alias(work, method->record, format_text(p->ir.arena, "%s" FINAL_RECORD_SUFFIX, symbol));
    return symbol;
}

static void export_method(exporter *work, const method_info *method) {
    program *p = work->program;
    reach found = {.why_not = "another file may replace its code"};
    if (method->guardable && is_field(p, method->record, offsetof(msv_method_record, names), p->ir.ptr))
        found = reach_of_body(p, method->code);
    const char *why_not = found.why_not ? found.why_not : export_relays(work, &found);
    size_t body_number = why_not ? 0 : export_body(work, method, &found);

    uint32_t flags = number_at(method->record, offsetof(msv_method, flags), p->ir.i32) & MSV_METHOD_CLASS_SIDE;
    begin_item(work, ITEM_METHOD, method->owner);
    write_text(p, &work->bundle, selector_label(p, method->selector));
    write_number(p, &work->bundle, flags | (knows_no_exceptions(method) ? METHOD_WITHOUT_EXCEPTIONS : 0));
    write_number(p, &work->bundle, number_at(method->record, offsetof(msv_method_record, self_size), p->ir.i64));
    write_number(p, &work->bundle, body_number);
    write_text(p, &work->bundle, why_not ? why_not : "");
    write_text(p, &work->bundle, export_final(work, method));
}

static void export_classes(exporter *work) {
    program *p = work->program;
    EACH_GLOBAL (global, p->ir.module)
        if (starts_with(name_of(global), MSV_NAME_CLASS_PREFIX))
            export_class(work, class_of_global(p, global));
}

void export_bodies(program *p, const body_options *options) {
    if (!p->by_class_global || has_bundle(p))
        return;
    bridge_arena *arena = p->ir.arena;
    exporter work = {.program = p,
                     .options = options,
                     .bundle = begin_bundle(p),
                     .body_numbers = bridge_new_map(arena),
                     .relay_units = bridge_new_map(arena),
                     .written_relays = bridge_new_map(arena),
                     .name_lists = bridge_new_map(arena)};
    write_number(p, &work.bundle, options->is_thin);
    size_t empty = work.bundle.count;
    export_classes(&work);
    EACH_ITEM (method, p->methods) {
        if (LLVMIsDeclaration((*method)->record)) /* a final one, which a back end may call by its symbol */
            APPEND(arena, work.kept, (*method)->code);
        else if (!(*method)->is_function)
            export_method(&work, *method);
    }
    if (options->is_thin && work.kept.count)
        bridge_keep_symbols(p->ir.module, work.kept.items, work.kept.count);
    if (work.bundle.count > empty)
        store_bundle(p, options->exports || options->is_thin ? &work.bundle : NULL, options->exports);
}

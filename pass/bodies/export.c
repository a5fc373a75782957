/* Export: give each method that can travel its content, and store the module's bundle.
 * Before:  @msv_method_Circle__area = { ..., content 0,      ..., names null }
 * After:   @msv_method_Circle__area = { ..., content <hash>, ..., names @missive.names }
 * The bundle lists the other methods too, and the classes, so that an importer can forecast which methods a send meets. */
#include "bodies.h"

/* A shared library's bundles are shipped with it, and a longer body gains too little from inlining to earn its room. */
enum { MOST_SHIPPED_INSTRUCTIONS = 48 };

typedef struct {
    const method_info *method;
    reach found;
    const char *unit; /* NULL if it cannot travel */
    const char *final_symbol;
} exported_method;

typedef struct {
    program *program;
    const body_options *options;
    LIST(exported_method) methods;
    bridge_map *declaration_units, *name_lists;
    value_list kept; /* the symbols that other files may come to use during a ThinLTO link */
} exporter;

/* Gives NULL, or why one cannot travel. */
static const char *cut_declarations(exporter *work, const reach *found) {
    program *p = work->program;
    EACH_ITEM (global, found->outside) {
        const declaration_info *declaration = declaration_named_by(p, *global);
        if (!declaration || bridge_get(work->declaration_units, declaration))
            continue;
        const char *unit = cut_declaration(p, declaration);
        if (!unit)
            return format_text(p->ir.arena, "the declaration of %s cannot be copied", declaration->selector->name);
        bridge_put(work->declaration_units, declaration, (void *)unit);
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

static void write_content(exporter *work, const exported_method *exported) {
    program *p = work->program;
    LLVMValueRef record = exported->method->record;
    const value_list *named = &exported->found.named;
    uint64_t content = content_of(p, selector_label(p, exported->method->selector), exported->unit);
    write_record(p, record, offsetof(msv_method, content), LLVMConstInt(p->ir.i64, content, false));
    if (named->count)
        write_record(p, record, offsetof(msv_method_record, names), name_list(work, named));
    EACH_ITEM (global, *named)
        APPEND(p->ir.arena, work->kept, *global);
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
    exported_method exported = {method, {.why_not = "another file may replace its code"}, NULL, NULL};
    if (method->guardable && is_field(p, method->record, offsetof(msv_method_record, names), p->ir.ptr))
        exported.found = reach_of_body(p, method->code);
    if (!exported.found.why_not)
        exported.found.why_not = cut_declarations(work, &exported.found);
    if (!exported.found.why_not) {
        exported.unit = cut_body(p, &exported.found);
        write_content(work, &exported);
    }
    exported.final_symbol = export_final(work, method);
    APPEND(p->ir.arena, work->methods, exported);
}

/* One bundle, as it is being written. */
typedef struct {
    program *program;
    const exporter *exporter;
    bundle_writer texts;
    size_t item_count, body_count;
    bridge_map *body_numbers; /* by key_of_text */
    bridge_map *written_declarations;
} listing;

static void write_class(listing *list, const class_info *cls) {
    program *p = list->program;
    const char *symbol = name_of(cls->global);
    write_text(p, &list->texts, is_local(cls->global) ? format_text(p->ir.arena, "%c%s", LOCAL_CLASS, symbol) : symbol);
}

static void begin_item(listing *list, unsigned kind) {
    write_number(list->program, &list->texts, kind);
    list->item_count++;
}

static void list_class(listing *list, const class_info *cls) {
    program *p = list->program;
    if (cls->parent) {
        begin_item(list, ITEM_CLASS);
        write_class(list, cls);
        write_number(p, &list->texts, number_at(cls->global, offsetof(msv_class, flags), p->ir.i32));
        write_class(list, cls->parent);
    }
    if (cls->instantiated) {
        begin_item(list, ITEM_INSTANCES);
        write_class(list, cls);
    }
    EACH_ITEM (mixin, cls->mixins) {
        begin_item(list, ITEM_MIXIN);
        write_class(list, cls);
        write_class(list, *mixin);
    }
}

static void list_declarations(listing *list, const reach *found) {
    program *p = list->program;
    EACH_ITEM (global, found->outside) {
        const declaration_info *declaration = declaration_named_by(p, *global);
        if (!declaration || !is_first_visit(list->written_declarations, declaration))
            continue;
        begin_item(list, ITEM_DECLARATION);
        write_text(p, &list->texts, selector_label(p, declaration->selector));
        write_text(p, &list->texts, bridge_get(list->exporter->declaration_units, declaration));
    }
}

/* Gives the body's number. */
static size_t list_body(listing *list, const exported_method *exported) {
    const void *key = key_of_text(exported->unit);
    if (!bridge_get(list->body_numbers, key)) {
        list_declarations(list, &exported->found);
        begin_item(list, ITEM_BODY);
        write_text(list->program, &list->texts, exported->unit);
        bridge_put(list->body_numbers, key, (void *)++list->body_count);
    }
    return (uintptr_t)bridge_get(list->body_numbers, key);
}

static void list_method(listing *list, const exported_method *exported, bool is_shipped) {
    program *p = list->program;
    const method_info *method = exported->method;
    const char *why_not = exported->found.why_not;
    if (!why_not && is_shipped && exported->found.instructions > MOST_SHIPPED_INSTRUCTIONS)
        why_not = "it is too large for a library to carry";
    size_t body_number = why_not ? 0 : list_body(list, exported);
    uint32_t side = method->owner->is_meta ? MSV_METHOD_CLASS_SIDE : 0;

    begin_item(list, ITEM_METHOD);
    write_class(list, method->owner);
    write_text(p, &list->texts, selector_label(p, method->selector));
    write_number(p, &list->texts, side | (knows_no_exceptions(method) ? METHOD_WITHOUT_EXCEPTIONS : 0));
    write_number(p, &list->texts, number_at(method->record, offsetof(msv_method_record, self_size), p->ir.i64));
    write_number(p, &list->texts, body_number);
    write_text(p, &list->texts, why_not ? why_not : "");
    write_text(p, &list->texts, exported->final_symbol);
}

/* It has no bytes if the module has no classes or methods. */
static byte_span make_bundle(const exporter *work, bool is_shipped) {
    program *p = work->program;
    listing list = {.program = p,
                    .exporter = work,
                    .texts = begin_bundle(p),
                    .body_numbers = bridge_new_map(p->ir.arena),
                    .written_declarations = bridge_new_map(p->ir.arena)};
    write_number(p, &list.texts, work->options->is_thin);
    EACH_GLOBAL (global, p->ir.module)
        if (starts_with(name_of(global), MSV_NAME_CLASS_PREFIX))
            list_class(&list, class_of_global(p, global));
    EACH_ITEM (exported, work->methods)
        list_method(&list, exported, is_shipped);
    return list.item_count ? seal_bundle(p, &list.texts) : (byte_span){"", 0};
}

/* A ThinLTO link reads the bitcode's bundle, which has every body and is never shipped. */
static void store_bundles(const exporter *work) {
    program *p = work->program;
    bool is_shipped = is_for_shared_library(p), exports = work->options->exports;
    byte_span bundle = make_bundle(work, is_shipped);
    if (!bundle.size)
        return;
    if (exports)
        store_in_section(p, bundle);
    if (work->options->is_thin)
        store_in_bitcode(p, is_shipped ? make_bundle(work, false) : bundle);
    else
        store_in_bitcode(p, exports ? bundle : (byte_span){"", 0});
}

void export_bodies(program *p, const body_options *options) {
    if (!p->by_class_global || has_bundle(p))
        return;
    bridge_arena *arena = p->ir.arena;
    exporter work = {.program = p,
                     .options = options,
                     .declaration_units = bridge_new_map(arena),
                     .name_lists = bridge_new_map(arena)};
    EACH_ITEM (method, p->methods) {
        if (LLVMIsDeclaration((*method)->record)) /* a final one, which a back end may call by its symbol */
            APPEND(arena, work.kept, (*method)->code);
        else if (!(*method)->is_function)
            export_method(&work, *method);
    }
    if (options->is_thin && work.kept.count) {
        bridge_keep_symbols(p->ir.module, work.kept.items, work.kept.count);
        p->changed = true;
    }
    store_bundles(&work);
}

/* Catalogs: the classes and methods in the bundles of a list of files. Units stay as text until a module wants them.
 * Each of ThinLTO's back ends asks for the same list, so a catalog is read once and kept as long as the process runs. */
#include "bodies.h"
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    catalog *catalog;
    bridge_arena *arena;
    const char *maker;
    /* Of the file that is being read. */
    const char *path;
    char role; /* in the link, or 0 if an option named it */
    bridge_map *dynamic_symbols;
    bool has_bundles, has_complaint;
} cataloguer;

typedef struct {
    cataloguer *files;
    bundle_reader reader;
    known_bundle *bundle;
    bridge_map *local_classes;
    text_list units;
} bundle_parser;

/* A map cannot hold every number, but it can hold the odd ones. */
static const void *key_of_bytes(byte_span bytes) { return (const void *)(bridge_hash(bytes) | 1); }

const void *key_of_text(const char *text) { return key_of_bytes((byte_span){text, strlen(text)}); }

static void mix_into_digest(catalog *contents, uint64_t word) {
    uint64_t words[] = {contents->digest, word};
    contents->digest = bridge_hash((byte_span){(const char *)words, sizeof words});
}

/* One for each file is enough. */
static void complain(cataloguer *work, const char *what) {
    if (!work->has_complaint)
        APPEND(work->arena, work->catalog->disappointing, format_text(work->arena, "%s %s", work->path, what));
    work->has_complaint = true;
}

static known_class *read_class(bundle_parser *parser) {
    const char *symbol = read_text(&parser->reader);
    bool is_static = symbol[0] == LOCAL_CLASS;
    bridge_map *classes = is_static ? parser->local_classes : parser->files->catalog->classes;
    const void *key = key_of_text(symbol);
    known_class *cls = bridge_get(classes, key);
    if (!cls) {
        cls = NEW(parser->files->arena, known_class);
        cls->symbol = is_static ? symbol + 1 : symbol;
        cls->is_static = is_static;
        bridge_put(classes, key, cls);
    }
    return cls;
}

static void read_definition(bundle_parser *parser) {
    known_class *cls = read_class(parser);
    uint32_t flags = read_number(&parser->reader);
    known_class *parent = read_class(parser);
    if (cls->bundle) {
        cls->is_ambiguous = true;
        return;
    }
    cls->bundle = parser->bundle;
    cls->flags = flags;
    cls->parent = parent;
    APPEND(parser->files->arena, parent->dependents, cls);
}

static void read_mixin(bundle_parser *parser) {
    known_class *cls = read_class(parser), *mixin = read_class(parser);
    APPEND(parser->files->arena, cls->mixins, mixin);
    APPEND(parser->files->arena, mixin->dependents, cls);
}

static void read_declaration(bundle_parser *parser) {
    const char *selector = read_text(&parser->reader), *unit = read_text(&parser->reader);
    bridge_put(parser->bundle->declarations, key_of_text(selector), (void *)unit);
}

static void read_method(bundle_parser *parser) {
    bundle_reader *reader = &parser->reader;
    known_method method = {.bundle = parser->bundle, .cls = read_class(parser)};
    const void *selector = key_of_text(read_text(reader));
    method.flags = read_number(reader);
    method.self_size = read_number(reader);
    uint64_t body_number = read_number(reader);
    const char *why_it_stays = read_text(reader);
    method.final_symbol = read_text(reader);
    reader->is_damaged |= body_number > parser->units.count;
    if (reader->is_damaged)
        return;
    if (body_number)
        method.unit = parser->units.items[body_number - 1];
    else
        method.why_it_stays = why_it_stays;

    bridge_map *methods = parser->files->catalog->methods;
    if (!bridge_get(methods, selector))
        bridge_put(methods, selector, NEW(parser->files->arena, known_method_list));
    known_method_list *list = bridge_get(methods, selector);
    APPEND(parser->files->arena, *list, method);
}

static void read_item(bundle_parser *parser) {
    switch (read_number(&parser->reader)) {
    case ITEM_CLASS:
        read_definition(parser);
        break;
    case ITEM_INSTANCES:
        read_class(parser)->is_instantiated = true;
        break;
    case ITEM_MIXIN:
        read_mixin(parser);
        break;
    case ITEM_BODY:
        APPEND(parser->files->arena, parser->units, read_text(&parser->reader));
        break;
    case ITEM_DECLARATION:
        read_declaration(parser);
        break;
    case ITEM_METHOD:
        read_method(parser);
        break;
    default:
        parser->reader.is_damaged = true;
    }
}

static void read_bundle(cataloguer *work, const file_part *part, bundle_reader reader) {
    const char *maker = read_text(&reader);
    if (!reader.is_damaged && strcmp(maker, work->maker) != 0) {
        complain(work, format_text(work->arena, "was built by %s, and this is %s", maker, work->maker));
        return;
    }
    bool is_thin = read_number(&reader), is_in_lto = work->role && part->is_bitcode;
    known_bundle *bundle = NEW(work->arena, known_bundle);
    *bundle =
        (known_bundle){.path = part->member ? format_text(work->arena, "%s(%s)", work->path, part->member) : work->path,
                       .dynamic_symbols = work->dynamic_symbols,
                       .is_shared_library = part->is_shared_library,
                       .is_in_lto = is_in_lto,
                       .is_certain = is_in_lto && is_thin && work->role == LINK_INPUT,
                       .declarations = bridge_new_map(work->arena),
                       .checksum = reader.checksum};
    mix_into_digest(work->catalog, reader.checksum);

    bundle_parser parser = {work, reader, bundle, bridge_new_map(work->arena), {0}};
    while (parser.reader.next < parser.reader.end && !parser.reader.is_damaged)
        read_item(&parser);
    if (parser.reader.is_damaged)
        complain(work, "is damaged");
}

static void visit_part(void *data, const file_part *part) {
    cataloguer *work = data;
    if (part->section && !starts_with(part->section, BUNDLE_SECTION))
        return;
    byte_span rest = part->contents;
    bundle_reader reader;
    while (find_bundle(work->arena, &rest, &reader)) {
        work->has_bundles = true;
        read_bundle(work, part, reader);
    }
}

static void visit_dynamic_symbol(void *data, byte_span name) {
    cataloguer *work = data;
    const void *key = key_of_bytes(name);
    bridge_put(work->dynamic_symbols, key, work);
    mix_into_digest(work->catalog, (uintptr_t)key);
}

static void visit_damage(void *data, const char *what) {
    cataloguer *work = data;
    complain(work, format_text(work->arena, "is damaged: %s", what));
}

static void read_file(cataloguer *work, const char *path, char role) {
    work->path = format_text(work->arena, "%s", path);
    work->role = role;
    work->dynamic_symbols = bridge_new_map(work->arena);
    work->has_bundles = work->has_complaint = false;
    file_visitor visitor = {work, visit_part, visit_dynamic_symbol, visit_damage};
    const char *why_not = bridge_visit_file(work->arena, path, &visitor);
    if (why_not)
        APPEND(work->arena, work->catalog->unreadable, format_text(work->arena, "cannot import %s: %s", path, why_not));
    else if (!work->has_bundles && !role)
        complain(work, "has no bodies: it has no methods, or was stripped of them, or was built without the plugin, "
                       "or is a library built without -fPIC");
}

static void read_link_inputs(cataloguer *work, const char *list_path) {
    FILE *list = fopen(list_path, "r");
    if (!list)
        return;
    char *entry = NULL;
    size_t room = 0;
    while (getdelim(&entry, &room, 0, list) > 1)
        read_file(work, entry + 1, entry[0]);
    free(entry);
    (void)fclose(list);
}

static const void *key_of_request(program *p, const body_options *options) {
    bundle_writer request = begin_bundle(p);
    write_text(p, &request, options->link_inputs ? options->link_inputs : "");
    EACH_ITEM (path, options->imports)
        write_text(p, &request, *path);
    return key_of_bytes((byte_span){request.items, request.count});
}

static catalog *read_catalog(program *p, bridge_arena *arena, const body_options *options) {
    catalog *contents = NEW(arena, catalog);
    contents->classes = bridge_new_map(arena);
    contents->methods = bridge_new_map(arena);
    cataloguer work = {.catalog = contents, .arena = arena, .maker = maker_of(p)};
    if (options->link_inputs)
        read_link_inputs(&work, options->link_inputs);
    EACH_ITEM (path, options->imports)
        read_file(&work, *path, 0);
    return contents;
}

const catalog *open_catalog(program *p, const body_options *options) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static bridge_arena *arena;
    static bridge_map *catalogs;
    const void *key = key_of_request(p, options);
    pthread_mutex_lock(&lock);
    if (!arena) {
        arena = bridge_new_arena();
        catalogs = bridge_new_map(arena);
    }
    if (!bridge_get(catalogs, key))
        bridge_put(catalogs, key, read_catalog(p, arena, options));
    const catalog *found = bridge_get(catalogs, key);
    pthread_mutex_unlock(&lock);
    return found;
}

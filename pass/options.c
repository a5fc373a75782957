/* Options. A compiler gives them as -mllvm -missive-NAME=VALUE. The linker parses its -mllvm options before it loads
 * a plugin, so there they come from the objects, which record what they were compiled with, and then from
 * MISSIVE_LINK_OPTIONS, which holds one NAME=VALUE a line. */
#include "bodies/bodies.h"
#include "pass.h"
#include <inttypes.h>
#include <stdlib.h>

enum { MAX_WAYS = 8 };
static const char recorded[] = "missive.options";

#define OPTION_NAME(id, name, help) name,
static const char *const names[] = {MISSIVE_OPTIONS(OPTION_NAME)};

/* The last value of each option counts, and every import. */
typedef struct {
    const char *values[OPTION_COUNT];
    text_list imports;
    bridge_map *is_imported;
} given_options;

static void give(program *p, given_options *given, option_id id, const char *value) {
    given->values[id] = value;
    if (id == OPTION_IMPORT && is_first_visit(given->is_imported, key_of_text(value)))
        APPEND(p->ir.arena, given->imports, value);
}

static given_options read_command_line(program *p) {
    given_options given = {.is_imported = bridge_new_map(p->ir.arena)};
    for (option_id id = 0; id < OPTION_COUNT; id++)
        for (size_t i = 0; bridge_option(id, i); i++)
            give(p, &given, id, bridge_option(id, i));
    return given;
}

static void read_lines(program *p, const char *text, given_options *given) {
    char *rest = (char *)format_text(p->ir.arena, "%s", text ? text : "");
    while (rest) {
        char *value = strsep(&rest, "\n");
        const char *name = strsep(&value, "=");
        for (option_id id = 0; id < OPTION_COUNT; id++)
            if (value && strcmp(names[id], name) == 0)
                give(p, given, id, value);
    }
}

/* Each file has one node. In a ThinLTO back end the first is the module's own, and the rest came with functions. */
static void read_recorded(program *p, place where, given_options *given) {
    value_list nodes = operands_of_named_metadata(&p->ir, recorded);
    if (where == IN_THIN_LINK && nodes.count > 1)
        nodes.count = 1;
    EACH_ITEM (node, nodes)
        read_lines(p, text_in_node(&p->ir, *node, 0), given);
}

static unsigned read_digit(program *p, const char **values, option_id id, unsigned fallback, unsigned most,
                           bool *valid) {
    const char *text = values[id];
    if (!text)
        return fallback;
    if (text[0] >= '0' && text[0] <= (char)('0' + most) && !text[1])
        return text[0] - '0';
    bridge_diagnose(
        p->ir.module, true,
        format_text(p->ir.arena, "missive: the option %s must be 0 to %u, not '%s'", names[id], most, text));
    *valid = false;
    return fallback;
}

static bool read_lto(program *p, const char **values, bool *valid) {
    bool is_automatic = values[OPTION_LTO] && !strcmp(values[OPTION_LTO], "auto");
    bool wanted =
        is_automatic ? is_for_full_lto(p) || is_for_thin_lto(p) : read_digit(p, values, OPTION_LTO, 0, 1, valid);
    return wanted && !is_native_half(p) && !has_jump_tables(p);
}

bool read_options(program *p, place where, body_options *bodies) {
    given_options given = read_command_line(p);
    if (where != IN_COMPILER) {
        read_recorded(p, where, &given);
        read_lines(p, getenv("MISSIVE_LINK_OPTIONS"), &given);
    }
    const char **values = given.values;
    bool valid = true;
    p->options.at_link = where != IN_COMPILER;
    p->options.ways = read_digit(p, values, OPTION_WAYS, MSV_DEFAULT_WAYS, MAX_WAYS, &valid);
    p->options.ways_given = values[OPTION_WAYS] != NULL;
    p->options.guards = read_digit(p, values, OPTION_GUARDS, 1, 1, &valid);
    p->options.lto = read_lto(p, values, &valid);
    p->options.profile_generate = read_digit(p, values, OPTION_PROFILE_GENERATE, 0, 1, &valid);
    p->options.profile_use = values[OPTION_PROFILE_USE];
    *bodies = (body_options){.exports = read_digit(p, values, OPTION_EXPORT, 1, 1, &valid),
                             .imports = given.imports,
                             .link_inputs = where == IN_THIN_LINK ? getenv("MISSIVE_LINK_INPUTS") : NULL};
    return valid;
}

/* The digest is never read. It makes the object change when what it imports does, as ThinLTO's cache needs. */
void record_options(program *p, const body_options *bodies) {
    given_options given = read_command_line(p);
    const char *lines = "";
    for (option_id id = OPTION_WAYS; id <= OPTION_GUARDS; id++)
        if (given.values[id])
            lines = format_text(p->ir.arena, "%s%s=%s\n", lines, names[id], given.values[id]);
    EACH_ITEM (path, bodies->imports)
        lines = format_text(p->ir.arena, "%s%s=%s\n", lines, names[OPTION_IMPORT], *path);
    if (bodies->imports.count)
        lines = format_text(p->ir.arena, "%sdigest=%" PRIx64 "\n", lines, digest_of_imports(p, bodies));
    add_named_text(&p->ir, recorded, (byte_span){lines, strlen(lines)});
    p->changed = true;
}

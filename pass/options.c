/* Options. A compiler gives them as -mllvm -missive-NAME=VALUE. The linker parses its -mllvm options before it loads
 * a plugin, so there they come from the objects, which record what they were compiled with, and then from
 * MISSIVE_LINK_OPTIONS, which holds one NAME=VALUE a line. */
#include "model/model.h"
#include "pass.h"
#include <stdlib.h>

enum { MAX_WAYS = 8 };
static const char recorded[] = "missive.options";

#define OPTION_NAME(id, name, help) name,
static const char *const names[] = {MISSIVE_OPTIONS(OPTION_NAME)};

static void read_lines(program *p, const char *text, const char **values) {
    char *rest = (char *)format_text(p->ir.arena, "%s", text ? text : "");
    while (rest) {
        char *value = strsep(&rest, "\n");
        const char *name = strsep(&value, "=");
        for (option_id id = 0; id < OPTION_COUNT; id++)
            if (value && strcmp(names[id], name) == 0)
                values[id] = value;
    }
}

static void read_recorded(program *p, const char **values) {
    unsigned count = LLVMGetNamedMetadataNumOperands(p->ir.module, recorded);
    LLVMValueRef *nodes = bridge_allocate(p->ir.arena, (count + 1) * sizeof *nodes);
    LLVMGetNamedMetadataOperands(p->ir.module, recorded, nodes);
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef line = LLVMGetMDNodeNumOperands(nodes[i]) ? LLVMGetOperand(nodes[i], 0) : NULL;
        unsigned length = 0;
        const char *text = line ? LLVMGetMDString(line, &length) : NULL;
        if (text)
            read_lines(p, format_text(p->ir.arena, "%.*s", (int)length, text), values);
    }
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
    bool wanted = is_automatic ? is_for_full_lto(p) : read_digit(p, values, OPTION_LTO, 0, 1, valid);
    return wanted && !is_native_half(p) && !has_jump_tables(p);
}

bool read_options(program *p, bool at_link) {
    const char *values[OPTION_COUNT];
    for (option_id id = 0; id < OPTION_COUNT; id++)
        values[id] = bridge_option(id);
    if (at_link) {
        read_recorded(p, values);
        read_lines(p, getenv("MISSIVE_LINK_OPTIONS"), values);
    }
    bool valid = true;
    p->options.at_link = at_link;
    p->options.ways = read_digit(p, values, OPTION_WAYS, MSV_DEFAULT_WAYS, MAX_WAYS, &valid);
    p->options.ways_given = values[OPTION_WAYS] != NULL;
    p->options.guards = read_digit(p, values, OPTION_GUARDS, 1, 1, &valid);
    p->options.lto = read_lto(p, values, &valid);
    p->options.profile_generate = read_digit(p, values, OPTION_PROFILE_GENERATE, 0, 1, &valid);
    p->options.profile_use = values[OPTION_PROFILE_USE];
    return valid;
}

void record_options(program *p) {
    for (option_id id = OPTION_WAYS; id <= OPTION_GUARDS; id++) {
        if (!bridge_option(id))
            continue;
        const char *line = format_text(p->ir.arena, "%s=%s", names[id], bridge_option(id));
        LLVMMetadataRef text = LLVMMDStringInContext2(p->ir.context, line, strlen(line));
        LLVMAddNamedMetadataOperand(p->ir.module, recorded,
                                    LLVMMetadataAsValue(p->ir.context, LLVMMDNodeInContext2(p->ir.context, &text, 1)));
        p->changed = true;
    }
}

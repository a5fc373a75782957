/* Groups: the methods of one selector whose bodies are equal. They have one content, so one guard finds any of them. */
#include "model.h"

/* The hash covers the names, and within a module one name is one thing. */
static const void *identity_of(program *p, const method_info *method) {
    uint64_t parts[] = {method->selector->number, method->hash};
    return intern_text(&p->ir, (const char *)parts, sizeof parts);
}

static void join(program *p, method_info *first, method_info *method) {
    if (first->group == first) {
        method_info *group = NEW(p->ir.arena, method_info);
        *group = *first;
        group->group = first->group = group;
        APPEND(p->ir.arena, group->members, first);
    }
    method->group = first->group;
    APPEND(p->ir.arena, method->group->members, method);
    method->group->may_serve_tags |= method->may_serve_tags;
    method->group->may_change |= method->may_change;
}

void group_equal_methods(program *p) {
    bridge_map *firsts = bridge_new_map(p->ir.arena);
    method_list distinct = {0};
    EACH_ITEM (each, p->methods) {
        method_info *method = *each;
        method->group = method;
        if (!method->selector)
            continue;
        const void *identity = method->hash ? identity_of(p, method) : method;
        method_info *first = bridge_get(firsts, identity);
        if (first) {
            join(p, first, method);
        } else {
            bridge_put(firsts, identity, method);
            APPEND(p->ir.arena, distinct, method);
        }
    }
    EACH_ITEM (method, distinct)
        APPEND(p->ir.arena, (*method)->selector->bodies, (*method)->group);
}

void add_body(program *p, method_list *methods, method_info *method) {
    EACH_ITEM (each, *methods) {
        if ((*each)->group != method->group)
            continue;
        if (*each != method)
            *each = method->group;
        return;
    }
    APPEND(p->ir.arena, *methods, method);
}

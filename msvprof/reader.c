#include "reader.h"
#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The fields of a site's line, which is the longest. */
enum { MODULE = 1, FUNCTION, SHAPE, PLACE, SOURCE_FILE, LINE, SELECTOR, SPELLING, FAST, SENDS, MISSES, SITE_FIELDS };
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

typedef struct {
    profile *result;
    size_t line, run_start;
    bool in_run;
    size_t field_count;
    char *fields[SITE_FIELDS + 1]; /* one more shows that a line is too long */
} parser;

static bool fail(parser *p, const char *reason) {
    (void)snprintf(p->result->error, sizeof p->result->error, "line %zu: %s", p->line, reason);
    return false;
}

static uint64_t add(uint64_t a, uint64_t b) { return a + b < a ? UINT64_MAX : a + b; }

/* An array's capacity is the power of two at or above its count. */
static bool make_room(void *array, size_t count, size_t item_size) {
    void *items;
    memcpy(&items, array, sizeof items);
    if (!(count & (count - 1)))
        items = reallocarray(items, count ? 2 * count : 1, item_size);
    if (items)
        memcpy(array, &items, sizeof items);
    return items != NULL;
}

static bool append_class(profile_site *site, profile_class seen) {
    if (!make_room(&site->classes, site->class_count, sizeof seen))
        return false;
    site->classes[site->class_count++] = seen;
    return true;
}

static bool number(parser *p, size_t field, uint64_t *value) {
    char *end;
    errno = 0;
    *value = strtoull(p->fields[field], &end, 10);
    return (isdigit((unsigned char)p->fields[field][0]) && !*end && !errno) || fail(p, "a count is not a number");
}

static bool is_record(const parser *p, const char *kind, size_t field_count) {
    return p->field_count == field_count && strcmp(p->fields[0], kind) == 0;
}

static bool parse_site(parser *p) {
    profile_site site = {.module = p->fields[MODULE],
                         .function = p->fields[FUNCTION],
                         .file = p->fields[SOURCE_FILE],
                         .selector = p->fields[SELECTOR],
                         .spelling = p->fields[SPELLING]};
    if (!number(p, SHAPE, &site.shape) || !number(p, PLACE, &site.place) || !number(p, LINE, &site.line) ||
        !number(p, FAST, &site.fast_entry) || !number(p, SENDS, &site.sends) || !number(p, MISSES, &site.misses))
        return false;
    if (!make_room(&p->result->sites, p->result->site_count, sizeof site))
        return fail(p, "out of memory");
    p->result->sites[p->result->site_count++] = site;
    p->result->sends = add(p->result->sends, site.sends);
    return true;
}

static bool parse_class(parser *p) {
    profile_class seen = {.name = p->fields[2]};
    bool is_marked = seen.name[0] == MSVPROF_INSTANCE_MARK || seen.name[0] == MSVPROF_CLASS_MARK;
    if (p->result->site_count == p->run_start || !is_marked)
        return fail(p, "a class must follow a site, and start with - or +");
    if (!number(p, 1, &seen.sends))
        return false;
    profile_site *site = &p->result->sites[p->result->site_count - 1];
    return append_class(site, seen) || fail(p, "out of memory");
}

static bool parse_start_of_run(parser *p) {
    uint64_t version;
    p->in_run = true;
    p->run_start = p->result->site_count;
    if (!is_record(p, MSVPROF_RUN, 2))
        return fail(p, "this is not a Missive profile");
    if (!number(p, 1, &version))
        return false;
    return version == MSVPROF_VERSION || fail(p, "this Missive reads only version 1 of the format");
}

static bool parse_end_of_run(parser *p) {
    uint64_t sites;
    p->in_run = false;
    if (!number(p, 1, &sites))
        return false;
    return sites == p->result->site_count - p->run_start || fail(p, "some of this run's sites are missing");
}

static bool parse_line(parser *p, char *line) {
    for (p->field_count = 0; line && p->field_count <= SITE_FIELDS; p->field_count++) {
        p->fields[p->field_count] = strsep(&line, "\t");
        msvprof_unescape(p->fields[p->field_count]);
    }
    if (!p->in_run)
        return parse_start_of_run(p);
    if (is_record(p, MSVPROF_SITE, SITE_FIELDS))
        return parse_site(p);
    if (is_record(p, MSVPROF_CLASS, 3))
        return parse_class(p);
    if (is_record(p, MSVPROF_END, 2))
        return parse_end_of_run(p);
    return fail(p, "expected a site, a class or the end of a run; the profile is truncated or damaged");
}

int compare_profile_sites(const void *a, const void *b) {
    const profile_site *first = a, *second = b;
    int order = strcmp(first->module, second->module);
    order = order ? order : strcmp(first->function, second->function);
    order = order ? order : COMPARE(first->shape, second->shape);
    return order ? order : COMPARE(first->place, second->place);
}

static int by_name(const void *a, const void *b) {
    return strcmp(((const profile_class *)a)->name, ((const profile_class *)b)->name);
}

static int by_falling_sends(const void *a, const void *b) {
    int order = COMPARE(((const profile_class *)b)->sends, ((const profile_class *)a)->sends);
    return order ? order : by_name(a, b);
}

static void merge_classes(profile_site *site) {
    if (!site->class_count)
        return;
    qsort(site->classes, site->class_count, sizeof *site->classes, by_name);
    profile_class *last = site->classes;
    for (const profile_class *next = last + 1; next < site->classes + site->class_count; next++) {
        if (by_name(last, next) == 0)
            last->sends = add(last->sends, next->sends);
        else
            *++last = *next;
    }
    site->class_count = last + 1 - site->classes;
    qsort(site->classes, site->class_count, sizeof *site->classes, by_falling_sends);
}

static bool merge_runs(profile *result) {
    if (!result->site_count)
        return true;
    qsort(result->sites, result->site_count, sizeof *result->sites, compare_profile_sites);
    bool complete = true;
    profile_site *last = result->sites;
    for (profile_site *next = last + 1; next < result->sites + result->site_count; next++) {
        if (compare_profile_sites(last, next) != 0) {
            *++last = *next;
            continue;
        }
        last->sends = add(last->sends, next->sends);
        last->misses = add(last->misses, next->misses);
        for (size_t i = 0; i < next->class_count; i++)
            complete &= append_class(last, next->classes[i]);
        free(next->classes);
    }
    result->site_count = last + 1 - result->sites;
    for (size_t i = 0; i < result->site_count; i++)
        merge_classes(&result->sites[i]);
    return complete;
}

bool parse_profile(profile *result, const char *text, size_t size) {
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    *result = (profile){.text = strndup(text, size)};
    parser p = {.result = result, .line = 1};
    if (!result->text || strlen(result->text) != size)
        return fail(&p, result->text ? "this is not a Missive profile" : "out of memory");
    bool is_empty = true;
    char *rest = result->text;
    while (rest) {
        char *line = strsep(&rest, "\n");
        line[strcspn(line, "\r")] = '\0';
        if (strncmp(line, byte_order_mark, strlen(byte_order_mark)) == 0)
            line += strlen(byte_order_mark);
        if (*line) {
            is_empty = false;
            if (!parse_line(&p, line))
                return false;
        }
        if (rest && *rest)
            p.line++;
    }
    if (is_empty)
        return fail(&p, "the profile is empty");
    if (p.in_run)
        return fail(&p, "the profile is truncated: its last run has no end");
    return merge_runs(result) || fail(&p, "out of memory");
}

bool read_profile(profile *result, const char *path) {
    char *text = NULL;
    size_t capacity = 0;
    FILE *file = fopen(path, "re");
    ssize_t size = file ? getdelim(&text, &capacity, '\0', file) : -1;
    bool unreadable = !file || ferror(file), parsed = false;
    if (unreadable) {
        *result = (profile){0};
        (void)snprintf(result->error, sizeof result->error, "%s", strerror(errno));
    } else {
        parsed = parse_profile(result, size > 0 ? text : "", size > 0 ? size : 0);
    }
    if (file)
        (void)fclose(file);
    free(text);
    return parsed;
}

void free_profile(profile *loaded) {
    for (size_t i = 0; i < loaded->site_count; i++)
        free(loaded->sites[i].classes);
    free(loaded->sites);
    free(loaded->text);
}

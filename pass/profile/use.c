/* Using a profile: decide each send's heat and ways, and leave them with its classes in a note on the call.
 * The note lasts through inlining and into the linker, which so needs no profile. It reads "WAYS HEAT", then a line
 * "SHARE NAME" for each class. A profile only steers choices that guards and versions check, so a wrong one costs speed
 * alone. One that cannot be read is an error; one that does not match the source is a warning. */
#include "../../msvprof/reader.h"
#include "profile.h"
#include <stdlib.h>

enum {
    MOST_WAYS = 4,
    TOO_FEW_HITS = 500,  /* below this share, a site's ways cost more than they save */
    FEWEST_SENDS = 4,    /* a site's first send misses anyway */
    COLD_BELOW = 200000, /* one in this many of all sends */
    HOT_ABOVE = 1000,
    MOST_CLASSES = 16
};

static uint32_t share_of(uint64_t part, uint64_t whole) {
    return part >= whole ? PROFILE_SHARES : (uint32_t)((double)part / (double)whole * PROFILE_SHARES);
}

/* Ways go to the classes that come first, and stay theirs. So either every class gets one, or the site keeps the usual
 * number if those took enough of its sends, which is what its misses tell. Objects with methods of their own go by one
 * name, and show only in the misses. */
static unsigned ways_for(const profile_site *site) {
    if (site->class_count > MSV_DEFAULT_WAYS && site->class_count <= MOST_WAYS)
        return site->class_count;
    uint32_t hits = PROFILE_SHARES - share_of(site->misses, site->sends);
    if (hits < TOO_FEW_HITS)
        return 0;
    return site->class_count < MSV_DEFAULT_WAYS ? site->class_count : MSV_DEFAULT_WAYS;
}

static const char *note_for(program *p, const profile *whole, const profile_site *site) {
    if (site->sends < FEWEST_SENDS || site->sends < whole->sends / COLD_BELOW)
        return "0 cold";
    const char *note =
        format_text(p->ir.arena, "%u %s", ways_for(site), site->sends > whole->sends / HOT_ABOVE ? "hot" : "warm");
    for (size_t i = 0; i < site->class_count && i < MOST_CLASSES; i++) {
        const char *name = site->classes[i].name;
        note = format_text(p->ir.arena, "%s\n%u %.*s", note, share_of(site->classes[i].sends, site->sends),
                           (int)strcspn(name, "\n"), name);
    }
    return note;
}

static heat heat_named(const char *word) {
    if (strcmp(word, " cold") == 0)
        return RARE;
    return strcmp(word, " hot") == 0 ? HOT : WARM;
}

/* NULL if it is out of sight. */
static class_info *class_named(program *p, const char *marked_name) {
    const char *name = marked_name + 1;
    class_info *cls = bridge_get(p->by_class_name, intern_text(&p->ir, name, strlen(name)));
    return cls && marked_name[0] == MSVPROF_CLASS_MARK ? cls->meta : cls;
}

bool read_site_profile(program *p, const send *s, site_profile *result) {
    char *note = (char *)get_note(&p->ir, s->call, NOTE_PROFILE), *rest;
    if (!note || !*note)
        return false;
    unsigned long ways = strtoul(strsep(&note, "\n"), &rest, 10);
    *result = (site_profile){
        .ways = ways < MOST_WAYS ? ways : MOST_WAYS, .warmth = heat_named(rest), .unlisted_share = PROFILE_SHARES};
    while (note) {
        unsigned long share = strtoul(strsep(&note, "\n"), &rest, 10);
        if (strlen(rest) < strlen(" -") || share > result->unlisted_share)
            continue;
        APPEND(p->ir.arena, result->classes, ((seen_class){class_named(p, rest + 1), share}));
        result->unlisted_share -= share;
    }
    return true;
}

static const profile_site *find_site(const profile *whole, const profile_site *key) {
    return whole->site_count ? bsearch(key, whole->sites, whole->site_count, sizeof *key, compare_profile_sites) : NULL;
}

static bool knows_module(const profile *whole, const char *module) {
    for (size_t i = 0; i < whole->site_count; i++)
        if (strcmp(whole->sites[i].module, module) == 0)
            return true;
    return false;
}

/* A file whose sends never ran is missing from its own program's profile too, but that profile is likely to know some
 * of its selectors. */
static bool knows_any_selector(program *p, const profile *whole) {
    bridge_map *known = bridge_new_map(p->ir.arena);
    for (const profile_site *site = whole->sites; site < whole->sites + whole->site_count; site++)
        bridge_put(known, intern_text(&p->ir, site->selector, strlen(site->selector)), p);
    EACH_ITEM (selector, p->selectors)
        if (bridge_get(known, intern_text(&p->ir, (*selector)->name, strlen((*selector)->name))))
            return true;
    return false;
}

/* Says whether the profile knows them all. */
static bool annotate_function(program *p, const profile *whole, profile_site key, const send_list *sends) {
    bool all_known = true;
    EACH_ITEM (s, *sends) {
        key.place = s - sends->items;
        const profile_site *site = find_site(whole, &key);
        if (site)
            set_note(&p->ir, s->call, NOTE_PROFILE, note_for(p, whole, site));
        else
            all_known = false;
    }
    return all_known;
}

static void annotate_sends(program *p, const profile *whole) {
    const char *path = p->options.profile_use, *module = source_file(p);
    bool any_matched = false;
    value_list stale = {0};
    EACH_FUNCTION (function, p->ir.module) {
        uint32_t shape;
        send_list sends = profiled_sends(p, function, &shape);
        if (!sends.count)
            continue;
        profile_site key = {.module = module, .function = name_of(function), .shape = shape};
        if (annotate_function(p, whole, key, &sends))
            any_matched = true;
        else
            APPEND(p->ir.arena, stale, function);
    }
    if (!stale.count)
        return;
    if (any_matched)
        bridge_diagnose(p->ir.module, false,
                        format_text(p->ir.arena,
                                    "missive: the profile %s is out of date for %zu of the functions in %s, such as %s",
                                    path, stale.count, module, name_of(stale.items[0])));
    else if (knows_module(whole, module) || !knows_any_selector(p, whole))
        bridge_diagnose(p->ir.module, false,
                        format_text(p->ir.arena, "missive: the profile %s has no data that matches %s", path, module));
}

void apply_profile(program *p) {
    profile whole;
    if (read_profile(&whole, p->options.profile_use))
        annotate_sends(p, &whole);
    else
        bridge_diagnose(
            p->ir.module, true,
            format_text(p->ir.arena, "missive: cannot use the profile %s: %s", p->options.profile_use, whole.error));
    free_profile(&whole);
}

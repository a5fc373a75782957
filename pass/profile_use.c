/* Using a profile: decide each send's heat and ways, and leave them with its classes in a note on the call.
 * The note lasts through inlining and into the linker, which so needs no profile. It reads "WAYS HEAT", then a line
 * "SHARE NAME" for each class. A profile only steers choices that guards and versions check, so a wrong one costs speed
 * alone. One that cannot be read is an error; one that does not match the source is a warning. */
#include "profile.h"
#include "profile_file.h"
#include <stdlib.h>

enum {
    MOST_WAYS = 4,
    ENOUGH_HITS = 970,   /* the share that a site's ways should take */
    TOO_FEW_HITS = 500,  /* below this, its ways cost more than they save */
    FEWEST_SENDS = 4,    /* a site's first send misses anyway */
    COLD_BELOW = 200000, /* one in this many of all sends */
    HOT_ABOVE = 1000,
    MOST_CLASSES = 16
};

static uint32_t share_of(uint64_t part, uint64_t whole) {
    return part >= whole ? PROFILE_SHARES : (uint32_t)((double)part / (double)whole * PROFILE_SHARES);
}

static unsigned ways_for(const profile_site *site) {
    unsigned ways = 0, hits = 0;
    while (ways < MOST_WAYS && ways < site->class_count && hits < ENOUGH_HITS)
        hits += share_of(site->classes[ways++].sends, site->sends);
    /* Objects with methods of their own go by one name, and show only in the misses. */
    if (ways <= MSV_DEFAULT_WAYS)
        hits = PROFILE_SHARES - share_of(site->misses, site->sends);
    return hits < TOO_FEW_HITS ? 0 : ways;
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

bool read_site_profile(program *p, const send *s, site_profile *result) {
    char *note = (char *)get_note(&p->ir, s->call, NOTE_PROFILE), *rest;
    if (!note || !*note)
        return false;
    unsigned long ways = strtoul(strsep(&note, "\n"), &rest, 10);
    *result = (site_profile){.ways = ways < MOST_WAYS ? ways : MOST_WAYS,
                             .cold = !strcmp(rest, " cold"),
                             .hot = !strcmp(rest, " hot"),
                             .unlisted_share = PROFILE_SHARES};
    while (note) {
        unsigned long share = strtoul(strsep(&note, "\n"), &rest, 10);
        if (strlen(rest) < 2 || share > result->unlisted_share)
            continue;
        const char *name = rest + 2;
        class_info *cls = bridge_get(p->by_class_name, intern_text(&p->ir, name, strlen(name)));
        APPEND(p->ir.arena, result->classes, ((seen_class){name, cls && rest[1] == '+' ? cls->meta : cls, share}));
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

static void annotate_sends(program *p, const profile *whole) {
    size_t matched = 0, stale = 0;
    const char *first_stale = NULL, *module = source_file(p);
    EACH_FUNCTION (function, p->ir.module) {
        uint32_t shape;
        send_list sends = profiled_sends(p, function, &shape);
        bool known = true;
        EACH_ITEM (s, sends) {
            const profile_site *site = find_site(
                whole, &(profile_site){
                           .module = module, .function = name_of(function), .shape = shape, .place = s - sends.items});
            if (site)
                set_note(&p->ir, s->call, NOTE_PROFILE, note_for(p, whole, site));
            known &= site != NULL;
        }
        matched += sends.count && known;
        if (!known && !stale++)
            first_stale = name_of(function);
    }
    if (stale && (matched || knows_module(whole, module) || !knows_any_selector(p, whole)))
        bridge_diagnose(
            p->ir.module, false,
            matched ? format_text(p->ir.arena,
                                  "missive: the profile %s is out of date for %zu of the functions in %s, such as %s",
                                  p->options.profile_use, stale, module, first_stale)
                    : format_text(p->ir.arena, "missive: the profile %s has no data that matches %s",
                                  p->options.profile_use, module));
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

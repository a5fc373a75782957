/* Plans: the form that each plain send takes. The first of these that applies:
 *   a call of the relay   if it is hardly expected to run. The relay probes too.
 *   the fast table        if its selector has an entry there.
 *   an inline cache       if it may be in a loop and meet few classes, or if ways were asked for.
 *   the probe alone       otherwise.
 * Either of the last two may first test for an accessor. */
#include "caches.h"
#include "profile/profile.h"

static bool is_fallback(program *p, const send *s, const char *kind) {
    const char *noted = get_note(&p->ir, s->call, NOTE_FALLBACK);
    return noted && strcmp(noted, kind) == 0;
}

/* A guard that is not expected to fail may yet do so for another file's classes, unless the linker has shown them all. */
static heat heat_when_reached(program *p, const send *s) {
    if (is_fallback(p, s, FALLBACK_RARE))
        return p->options.at_link ? RARE : COLD;
    return noted_heat(p, s);
}

static unsigned ways_for(program *p, const send *s, heat warmth) {
    if (warmth <= COLD)
        return p->options.ways_given ? p->options.ways : 0;
    site_profile profile;
    return read_site_profile(p, s, &profile) ? profile.ways : p->options.ways;
}

/* A send that is only forecast to be cold may be one of thousands that share a program's time. */
static bool deserves_accessor_test(program *p, const send *s, heat warmth) {
    if (!p->options.ways)
        return false;
    site_profile profile;
    return warmth > COLD || !(is_fallback(p, s, FALLBACK_RARE) || read_site_profile(p, s, &profile));
}

static send_plan plan_send(program *p, const send *s) {
    heat warmth = heat_when_reached(p, s);
    bool wants_ways_everywhere = p->options.ways_given && p->options.ways;
    send_plan plan = {.call = s->call};
    if (warmth == RARE && !wants_ways_everywhere) {
        plan.form = BY_RELAY;
    } else if (s->declaration->fast_entry != MSV_NO_ENTRY) {
        plan.form = BY_FAST_TABLE;
    } else if (is_fallback(p, s, FALLBACK_CROWDED) && !p->options.ways_given) {
        plan.form = BY_PROBE;
    } else {
        plan.form = BY_PROBE;
        plan.ways = ways_for(p, s, warmth);
        plan.tests_accessor = deserves_accessor_test(p, s, warmth) && may_reach_accessor(p, s);
        if (plan.tests_accessor && warmth > COLD && !plan.ways)
            plan.ways = 1; /* filling a way is how a site learns its offset */
    }
    return plan;
}

/* Lowering one send may replace an operand of another, so a plan keeps only the call. */
send send_of(program *p, const send_plan *plan) {
    send s;
    read_send(p, plan->call, &s);
    return s;
}

static void report(const send *s, const send_plan *plan) {
    const char *accessors = plan->tests_accessor ? ", with no call for an accessor" : "";
    if (plan->form == BY_RELAY)
        remark(s, false, "Relay", "left as a call, since it is hardly expected to run or its code is to be small");
    else if (plan->form == BY_FAST_TABLE)
        remark(s, true, "FastTable", "calls through the fast-method table");
    else if (plan->ways)
        remark(s, true, "Cache", "inline cache of %u way%s%s", plan->ways, plan->ways == 1 ? "" : "s", accessors);
    else
        remark(s, true, "Probe", "probes its class's table in place%s", accessors);
}

static void carry_out(program *p, const send_plan *plan) {
    send s = send_of(p, plan);
    if (!get_note(&p->ir, s.call, NOTE_FALLBACK))
        report(&s, plan);
    if (plan->form != BY_RELAY)
        build_send(p, &s, plan);
    set_note(&p->ir, s.call, NOTE_LOWERED, "");
    p->changed = true;
}

/* Blocks are split last first, so that each instruction of a long one moves once. */
void cache_sends(program *p) {
    EACH_FUNCTION (function, p->ir.module) {
        send_list sends = sends_in(p, function);
        plan_list plans = {0};
        EACH_ITEM (s, sends)
            if (s->kind == SEND_PLAIN)
                APPEND(p->ir.arena, plans, plan_send(p, s));
        share_tag_tests(p, function, &plans);
        for (size_t i = plans.count; i-- > 0;)
            carry_out(p, &plans.items[i]);
    }
}

/* Caches: lower each send that is left, so that a hit skips the relay.
 * Before:        %r = call double @msv_send_area(ptr %self, ptr null)
 * After:         %class = ...                                          ; from the object, or by its tag
 *        way:    br i1 (%way.slot.isa == %class), label %held, label %probe   ; once for each way
 *        held:   br i1 (%way.slot.version == %way.version), label %hit, label %refill
 *        hit:    %r = call double %way.slot.method.code(ptr %self, ptr %way.slot.method)
 *        probe:  br i1 (%entry.key == %key), label %found, label %miss ; if no way is empty
 *        found:  %r = call double %entry.method.code(ptr %self, ptr %entry.method)
 *        miss:   %r = call double @msv_send_area(ptr %self, ptr @missive.site)
 * The miss is the whole send again, so nothing has to be kept alive across it. runtime/slots.c states the protocol.
 * - Each way has a call of its own, which the processor predicts apart. A send that is not in a loop has the probe alone.
 * - A getter or setter may touch the field itself instead: see fields.c.
 * - A fast selector's method is in the class's fast table.
 * - A send that is hardly expected to run stays a call of the relay, which probes too. */
#include "guards.h"
#include "profile.h"

enum { NEXT_WAY_ODDS = 3, SENDS_TO_SHARE_A_TEST = 3 };

typedef enum { BY_RELAY, BY_FAST_TABLE, BY_PROBE } send_form;
typedef struct {
    send_form form;
    unsigned ways; /* tried before the probe */
    bool by_offset;
} plan;

static LLVMValueRef make_site(program *p, unsigned ways) {
    ir_context *ir = &p->ir;
    size_t rest = sizeof(msv_inline_cache) + ways * sizeof(msv_way) - offsetof(msv_site, key);
    LLVMValueRef fields[] = {LLVMConstInt(ir->i16, MSV_SITE_WAYS, false), LLVMConstInt(ir->i16, ways, false),
                             LLVMConstNull(ir->i32), LLVMConstNull(LLVMArrayType(ir->i64, rest / sizeof(uint64_t)))};
    LLVMValueRef contents = LLVMConstStructInContext(ir->context, fields, sizeof fields / sizeof *fields, false);
    return add_global(ir, "missive.site", contents, false);
}

/* Goes on in a new block if the condition holds, and otherwise takes the original call. */
static void miss_unless(program *p, const send_fork *fork, LLVMValueRef condition) {
    LLVMBasicBlockRef next = fork_block(p, fork, "send.hit");
    build_branch(&p->ir, condition, next, fork->original, ALMOST_ALWAYS, 1);
    build_at_end(&p->ir, next);
}

/* Building goes on where the way is not this class's. Gives the class that it is. */
static LLVMValueRef build_way(program *p, const send_fork *fork, LLVMValueRef cls, LLVMValueRef way) {
    ir_context *ir = &p->ir;
    LLVMValueRef holder = build_shared_load(ir, ir->ptr, way, offsetof(msv_way, isa), "way.isa");
    LLVMBasicBlockRef held = fork_block(p, fork, "send.way"), rest = fork_block(p, fork, "");
    build_branch(ir, build_equal(ir, holder, cls), held, rest, 1, NEXT_WAY_ODDS);

    build_at_end(ir, held);
    LLVMValueRef slot = build_shared_load(ir, ir->ptr, way, offsetof(msv_way, slot), "slot");
    LLVMValueRef expected = build_shared_load(ir, ir->i64, way, offsetof(msv_way, version), "way.version");
    LLVMValueRef version = build_shared_load(ir, ir->i64, slot, offsetof(msv_slot, version), "slot.version");
    miss_unless(p, fork, build_equal(ir, version, expected));
    fork_call_method(p, fork, build_shared_load(ir, ir->ptr, slot, offsetof(msv_slot, method), "method"));
    build_at_end(ir, rest);
    return holder;
}

/* Ways are taken in order, so the last shows whether any is empty. */
static void build_inline_cache(program *p, const send_fork *fork, LLVMValueRef cls, const plan *chosen) {
    LLVMValueRef site = make_site(p, chosen->ways), holder = NULL;
    if (chosen->by_offset)
        build_field_access(p, fork, cls, site);
    for (unsigned i = 0; i < chosen->ways; i++)
        holder = build_way(p, fork, cls, build_offset(&p->ir, site, sizeof(msv_inline_cache) + i * sizeof(msv_way)));
    miss_unless(p, fork, LLVMBuildIsNotNull(p->ir.builder, holder, ""));
    LLVMSetOperand(fork->send->call, fork->send->receiver_index + 1, site);
}

static void build_probe(program *p, const send_fork *fork, LLVMValueRef cls, const plan *chosen) {
    ir_context *ir = &p->ir;
    if (chosen->ways)
        build_inline_cache(p, fork, cls, chosen);
    LLVMValueRef key = build_key(p, fork->send->declaration->record);
    LLVMValueRef entry = build_entry(p, cls, key);
    miss_unless(p, fork, build_equal(ir, build_shared_load(ir, ir->i64, entry, offsetof(msv_entry, key), ""), key));
    fork_call_method(p, fork, build_shared_load(ir, ir->ptr, entry, offsetof(msv_entry, method), "method"));
}

static void build_fast_call(program *p, const send_fork *fork, LLVMValueRef cls) {
    ir_context *ir = &p->ir;
    LLVMValueRef table = build_shared_load(ir, ir->ptr, cls, offsetof(msv_class, fast), "fast");
    size_t entry = fork->send->declaration->fast_entry * sizeof(msv_method *);
    LLVMValueRef method = build_shared_load(ir, ir->ptr, table, entry, "method");
    miss_unless(p, fork, LLVMBuildIsNotNull(ir->builder, method, ""));
    fork_call_method(p, fork, method);
}

static unsigned ways_for(program *p, const send *s, heat warmth) {
    site_profile profile;
    if (warmth > COLD && read_site_profile(p, s, &profile))
        return profile.ways;
    return p->options.ways_given || warmth > COLD ? p->options.ways : 0;
}

/* A guard that is not expected to fail may yet do so for another file's classes, unless the linker has shown them all. */
static heat heat_when_reached(program *p, const send *s) {
    const char *fallback = get_note(&p->ir, s->call, NOTE_FALLBACK);
    if (fallback && *fallback)
        return p->options.at_link ? RARE : COLD;
    return noted_heat(p, s);
}

static plan plan_send(program *p, const send *s, heat warmth) {
    if (warmth == RARE && !(p->options.ways_given && p->options.ways))
        return (plan){.form = BY_RELAY};
    if (s->declaration->fast_entry != MSV_NO_ENTRY)
        return (plan){.form = BY_FAST_TABLE};
    plan chosen = {.form = BY_PROBE, .ways = ways_for(p, s, warmth)};
    chosen.by_offset = warmth > COLD && p->options.ways && accessed_type(s) && may_reach_accessor(s->selector);
    if (chosen.by_offset && !chosen.ways)
        chosen.ways = 1; /* filling a way is how a site learns its offset */
    return chosen;
}

static void report(const send *s, const plan *chosen) {
    const char *offsets = chosen->by_offset ? ", with no call for an accessor" : "";
    if (chosen->form == BY_RELAY)
        remark(s, false, "Relay", "left as a call, since it is hardly expected to run");
    else if (chosen->form == BY_FAST_TABLE)
        remark(s, true, "FastTable", "calls through the fast-method table");
    else if (chosen->ways)
        remark(s, true, "Cache", "inline cache of %u way%s%s", chosen->ways, chosen->ways == 1 ? "" : "s", offsets);
    else
        remark(s, true, "Probe", "probes its class's table in place%s", offsets);
}

typedef struct {
    LLVMValueRef call;
    heat warmth;
    plan chosen;
    LLVMValueRef class_holder; /* or NULL, if it must test its own receiver */
} planned_send;
typedef LIST(planned_send) planned_list;

static void cache_send(program *p, const planned_send *planned) {
    send s;
    read_send(p, planned->call, &s); /* again, since lowering one send may replace an operand of another */
    if (!get_note(&p->ir, s.call, NOTE_FALLBACK))
        report(&s, &planned->chosen);
    if (planned->chosen.form != BY_RELAY) {
        send_fork fork = fork_send(p, &s);
        LLVMValueRef cls = planned->class_holder
                               ? build_class_of_object(p, planned->class_holder)
                               : build_class_of(p, s.receiver, planned->warmth > COLD ? fork_zero(p, &fork) : NULL);
        if (planned->chosen.form == BY_FAST_TABLE)
            build_fast_call(p, &fork, cls);
        else
            build_probe(p, &fork, cls, &planned->chosen);
    }
    set_note(&p->ir, s.call, NOTE_LOWERED, "");
    p->changed = true;
}

static LLVMValueRef add_class_holder(program *p, LLVMValueRef receiver, LLVMValueRef place) {
    LLVMBasicBlockRef rest = open_gap_before(&p->ir, place);
    LLVMValueRef holder = build_class_holder(p, receiver);
    LLVMBuildBr(p->ir.builder, rest);
    return holder;
}

static LLVMValueRef receiver_of(program *p, const planned_send *planned) {
    send s;
    read_send(p, planned->call, &s);
    return s.receiver;
}

/* A receiver that takes several sends is tested for a tag once, before the first of them. */
static void share_tag_tests(program *p, LLVMValueRef function, planned_list *sends) {
    bridge_map *first_sends = bridge_new_map(p->ir.arena), *counts = bridge_new_map(p->ir.arena);
    planned_send **leaders = bridge_allocate(p->ir.arena, sends->count * sizeof *leaders);
    bridge_forget_analyses(p->pipeline, function);
    EACH_ITEM (each, *sends) {
        if (each->chosen.form == BY_RELAY)
            continue;
        planned_send *leader = bridge_get(first_sends, receiver_of(p, each));
        if (!leader || !bridge_dominates(p->pipeline, leader->call, each->call))
            leader = each;
        bridge_put(first_sends, receiver_of(p, each), leader);
        leaders[each - sends->items] = leader;
        tally(counts, leader);
    }
    for (size_t i = sends->count; i-- > 0;) {
        planned_send *leader = leaders[i];
        if ((uintptr_t)bridge_get(counts, leader) < SENDS_TO_SHARE_A_TEST)
            continue;
        if (!leader->class_holder)
            leader->class_holder = add_class_holder(p, receiver_of(p, leader), leader->call);
        sends->items[i].class_holder = leader->class_holder;
    }
    bridge_forget_analyses(p->pipeline, function);
}

/* Sends are taken last first, so that splitting a long block moves each instruction once. */
void cache_sends(program *p) {
    EACH_FUNCTION (function, p->ir.module) {
        send_list sends = sends_in(p, function);
        planned_list planned = {0};
        EACH_ITEM (s, sends)
            if (s->kind == SEND_PLAIN) {
                heat warmth = heat_when_reached(p, s);
                APPEND(p->ir.arena, planned, ((planned_send){s->call, warmth, plan_send(p, s, warmth), NULL}));
            }
        if (planned.count >= SENDS_TO_SHARE_A_TEST)
            share_tag_tests(p, function, &planned);
        for (size_t i = planned.count; i-- > 0;)
            cache_send(p, &planned.items[i]);
    }
}

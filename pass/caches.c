/* Site caches: give each send its own ways, so that a hit skips the lookup.
 * Before:        %r = call double @msv_send_area(ptr %self, ptr null)
 * After:         br i1 %self_is_a_pointer, label %way, label %miss
 *        way:    %slot = load atomic ptr, ptr @missive.site.way0       ; once for each way
 *                br i1 %hit, label %hit, label %miss                   ; %slot has self's class and the way's version
 *        hit:    %method = load atomic ptr, ptr %slot.method
 *                %r = call double %method.code(ptr %self, ptr %method)
 *        miss:   %r = call double @msv_send_area(ptr %self, ptr @missive.site)
 * The miss is the whole send again, so nothing has to be kept alive across it. runtime/slots.c states the protocol.
 * - A getter or setter may touch the field itself instead: see fields.c.
 * - A super send also checks that the slot starts from the running method's position.
 * - A send through an msv_cache uses the ways in it.
 * - A fast selector needs no ways: its method is in the class's table. */
#include "profile.h"

enum { NEXT_WAY_ODDS = 5, SENDS_FOR_STAND_IN = 3 };

/* The site that the send came with: an msv_cache, one that counts for a profile, or its shared sender's. */
static LLVMValueRef given_site(const send *s) {
    LLVMValueRef site = s->kind == SEND_SUPER ? LLVMGetOperand(s->site, 2) : s->site;
    return LLVMIsAConstantPointerNull(site) ? NULL : site;
}

/* Goes on in a new block if a equals b. */
static void require_equal(program *p, const send_fork *fork, LLVMValueRef a, LLVMValueRef b,
                          LLVMBasicBlockRef otherwise) {
    LLVMBasicBlockRef next = fork_block(p, fork, "");
    build_branch(&p->ir, LLVMBuildICmp(p->ir.builder, LLVMIntEQ, a, b, ""), next, otherwise,
                 otherwise == fork->original ? ALMOST_ALWAYS : NEXT_WAY_ODDS, 1);
    build_at_end(&p->ir, next);
}

/* Gives the slot that hit. */
static LLVMValueRef build_ways(program *p, const send_fork *fork, LLVMValueRef isa, LLVMValueRef site, unsigned ways) {
    ir_context *ir = &p->ir;
    LLVMValueRef position = NULL;
    if (fork->send->kind == SEND_SUPER)
        position = build_shared_load(ir, ir->ptr, LLVMGetOperand(fork->send->site, 1), offsetof(msv_method, position),
                                     "position");
    LLVMBasicBlockRef test = LLVMGetInsertBlock(ir->builder), hit = fork_block(p, fork, "send.hit");
    build_at_end(ir, hit);
    LLVMValueRef found = LLVMBuildPhi(ir->builder, ir->ptr, "slot");
    for (unsigned i = 0; i < ways; i++) {
        size_t way = sizeof(msv_site) + i * sizeof(msv_way);
        build_at_end(ir, test);
        test = i + 1 < ways ? fork_block(p, fork, "send.way") : fork->original;
        LLVMValueRef slot = build_shared_load(ir, ir->ptr, site, way + offsetof(msv_way, slot), "held");
        require_equal(p, fork, build_shared_load(ir, ir->ptr, slot, offsetof(msv_slot, isa), "held.isa"), isa, test);
        if (position)
            require_equal(p, fork, build_shared_load(ir, ir->ptr, slot, offsetof(msv_slot, after), "held.after"),
                          position, test);
        LLVMValueRef version = build_shared_load(ir, ir->i64, slot, offsetof(msv_slot, version), "held.version");
        LLVMValueRef expected = build_shared_load(ir, ir->i64, site, way + offsetof(msv_way, version), "way.version");
        LLVMBasicBlockRef from = LLVMGetInsertBlock(ir->builder);
        build_branch(ir, LLVMBuildICmp(ir->builder, LLVMIntEQ, version, expected, ""), hit, fork->original,
                     ALMOST_ALWAYS, 1);
        LLVMAddIncoming(found, &slot, &from, 1);
    }
    LLVMMoveBasicBlockBefore(hit, fork->original);
    build_at_end(ir, hit);
    return found;
}

static LLVMValueRef build_fast_entry(program *p, const send_fork *fork, LLVMValueRef isa) {
    size_t entry = offsetof(msv_class, fast) + fork->send->declaration->fast_entry * sizeof(msv_method *);
    LLVMValueRef method = build_shared_load(&p->ir, p->ir.ptr, isa, entry, "method");
    LLVMBasicBlockRef call = fork_block(p, fork, "send.call");
    build_branch(&p->ir, LLVMBuildIsNotNull(p->ir.builder, method, ""), call, fork->original, ALMOST_ALWAYS, 1);
    build_at_end(&p->ir, call);
    return method;
}

/* Only a miss needs the request of a super send, so it is made there. */
static void pass_site_on_miss(program *p, const send *s, LLVMValueRef site) {
    if (s->kind == SEND_SUPER) {
        LLVMValueRef request = LLVMInstructionClone(s->site);
        LLVMSetOperand(request, 2, site);
        build_before(&p->ir, s->call);
        LLVMInsertIntoBuilder(p->ir.builder, request);
        site = request;
    }
    LLVMSetOperand(s->call, s->receiver_index + 1, site);
    if (s->kind == SEND_SUPER && !LLVMGetFirstUse(s->site))
        LLVMInstructionEraseFromParent(s->site);
}

typedef struct {
    unsigned ways;
    const char **classes; /* expected in them, by a profile */
    bool by_fast_table, by_offset;
} plan;

static plan plan_send(program *p, const send *s) {
    if (s->kind == SEND_PLAIN && s->declaration->fast_entry != MSV_NO_ENTRY)
        return (plan){.by_fast_table = true};
    plan chosen = {.ways = s->kind == SEND_OTHER ? 0 : p->options.ways};
    site_profile profile;
    if (s->kind != SEND_SHARED && given_site(s)) {
        chosen.ways = chosen.ways < MSV_CACHE_WAYS ? chosen.ways : MSV_CACHE_WAYS;
    } else if (read_site_profile(p, s, &profile)) {
        chosen.ways = profile.ways;
        if (profile.ways > 1 && profile.classes.count >= profile.ways)
            chosen.classes = bridge_allocate(p->ir.arena, profile.ways * sizeof *chosen.classes);
        for (unsigned i = 0; chosen.classes && i < profile.ways; i++)
            chosen.classes[i] = profile.classes.items[i].name;
        if (profile.cold)
            return chosen;
    }
    chosen.by_offset = accessed_type(s) && p->options.ways && s->kind != SEND_OTHER &&
                       (s->kind == SEND_CACHED || may_reach_accessor(s->selector));
    if (chosen.by_offset && !chosen.ways)
        chosen.ways = 1; /* one accessor serves many classes, but needs a site */
    return chosen;
}

static void report(program *p, const send *s, const plan *chosen) {
    const char *offsets = chosen->by_offset ? ", with no call for an accessor" : "";
    if (chosen->by_fast_table)
        remark(s, true, "FastTable", "calls through the fast-method table");
    else if (chosen->ways)
        remark(s, true, "Cache", "inline cache of %u way%s%s", chosen->ways, chosen->ways == 1 ? "" : "s", offsets);
    else
        remark(s, false, "NoCache", "uses its class's cache: %s",
               s->kind == SEND_OTHER ? "it may go unhandled"
               : p->options.ways     ? "its profile is cold or has too many classes"
                                     : "ways is 0");
}

/* A receiver that takes several sends is tested once, and stood in for by an object of an empty class if it fails. Its
 * sends then need no branch for that, since every later test fails too. */
static LLVMValueRef stand_in_for(program *p, LLVMValueRef receiver, LLVMValueRef function) {
    LLVMValueRef blank = LLVMGetNamedGlobal(p->ir.module, "missive.no_object");
    if (!blank) {
        LLVMTypeRef class_type = LLVMArrayType(p->ir.i64, sizeof(msv_class) / sizeof(uint64_t));
        blank = add_global(&p->ir, "missive.no_object",
                           add_global(&p->ir, "missive.no_class", LLVMConstNull(class_type), false), true);
    }
    LLVMValueRef next = LLVMIsAArgument(receiver) ? LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function))
                                                  : LLVMGetNextInstruction(receiver);
    while (LLVMIsAPHINode(next) || LLVMIsALandingPadInst(next) || LLVMIsAAllocaInst(next))
        next = LLVMGetNextInstruction(next);
    build_before(&p->ir, next);
    return LLVMBuildSelect(p->ir.builder, build_is_pointer(&p->ir, receiver), receiver, blank, "object");
}

static void build_cache(program *p, const send_fork *fork, LLVMValueRef isa, const plan *chosen) {
    const send *s = fork->send;
    LLVMValueRef site = given_site(s) ? given_site(s) : make_site(p, chosen->ways, chosen->classes);
    if (chosen->by_offset && s->kind != SEND_SUPER)
        access_by_class(p, fork, isa, site);
    LLVMValueRef slot = build_ways(p, fork, isa, site, chosen->ways);
    if (chosen->by_offset)
        access_by_slot(p, fork, slot);
    fork_call_method(p, fork, build_shared_load(&p->ir, p->ir.ptr, slot, offsetof(msv_slot, method), "method"));
    pass_site_on_miss(p, s, site);
}

static void cache_send(program *p, const send *s, LLVMValueRef stand_in) {
    plan chosen = plan_send(p, s);
    if (!get_note(&p->ir, s->call, NOTE_FALLBACK))
        report(p, s, &chosen);
    if (chosen.ways || chosen.by_fast_table) {
        send_fork fork = fork_send(p, s);
        if (!stand_in)
            fork_unless_pointer(p, &fork);
        LLVMValueRef isa =
            build_shared_load(&p->ir, p->ir.ptr, stand_in ? stand_in : s->receiver, offsetof(msv_object, isa), "isa");
        if (chosen.by_fast_table)
            fork_call_method(p, &fork, build_fast_entry(p, &fork, isa));
        else
            build_cache(p, &fork, isa, &chosen);
    }
    set_note(&p->ir, s->call, NOTE_LOWERED, "");
    p->changed = true;
}

static LLVMValueRef *choose_stand_ins(program *p, LLVMValueRef function, const send_list *sends) {
    LLVMValueRef *stand_ins = bridge_allocate(p->ir.arena, sends->count * sizeof *stand_ins);
    bridge_map *counts = bridge_new_map(p->ir.arena), *made = bridge_new_map(p->ir.arena);
    EACH_ITEM (s, *sends)
        if (!get_note(&p->ir, s->call, NOTE_FALLBACK))
            tally(counts, s->receiver);
    EACH_ITEM (s, *sends) {
        if ((uintptr_t)bridge_get(counts, s->receiver) < SENDS_FOR_STAND_IN || LLVMIsConstant(s->receiver) ||
            LLVMIsATerminatorInst(s->receiver))
            continue;
        if (!bridge_get(made, s->receiver))
            bridge_put(made, s->receiver, stand_in_for(p, s->receiver, function));
        stand_ins[s - sends->items] = bridge_get(made, s->receiver);
    }
    return stand_ins;
}

/* Sends are taken last first, so that splitting a long block moves each instruction once. */
void cache_sends(program *p) {
    EACH_FUNCTION (function, p->ir.module) {
        send_list sends = sends_in(p, function);
        LLVMValueRef *stand_ins = sends.count ? choose_stand_ins(p, function, &sends) : NULL;
        send current; /* read again, since lowering one send may replace an operand of another */
        for (size_t i = sends.count; i-- > 0;)
            if (read_send(p, sends.items[i].call, &current))
                cache_send(p, &current, stand_ins[i]);
    }
}

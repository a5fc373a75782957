/* Guarded inlining: where the module shows a selector's methods, test for them and skip the call.
 * Before:          %r = call double @msv_send_area(ptr %self, ptr null)
 * After:           br i1 %self_is_a_pointer, label %test, label %fallback
 *        test:     %found = call ptr @missive.guard(ptr %self, i32 3)    ; later, self->isa->guards[3]
 *                  %same  = icmp eq ptr %found, @msv_method_Circle__area
 *                  br i1 %same, label %circle, label %fallback           ; or a test for the next method
 *        circle:   ...                                                   ; the method, inlined or called directly
 *        fallback: %r = call double @msv_send_area(ptr %self, ptr null)  ; gets a cache like any send
 * The sends in an inlined body are treated in turn, knowing which method they are in. Then side_exits.c keeps the
 * fallbacks out of the fast path, and merge.c lets one guard stand for the ones after it.
 * It declines, with a remark, when the send is cold, has no method in sight, or the function has used its budget. Cold
 * sends go to shared.c. */
#include "guards.h"
#include "frames.h"
#include "profile.h"
#include <stdlib.h>

enum { BASE_BUDGET = 1500, GUARD_COST = 3, MAX_DEPTH = 4, MAX_GUARDS = 400, SENDS_IN_A_BLOCK = 100 };

/* The method that a send is in, and those that it has been inlined through. */
typedef struct frame {
    const struct frame *caller;
    LLVMValueRef self;
    method_info *method;
    unsigned depth;
    uint64_t stack_room; /* the bytes that more inlining here may add */
} frame;

typedef struct {
    LLVMValueRef call;
    const frame *frame;
    heat warmth;
    double frequency;
    size_t order; /* settles ties, so that builds repeat */
} pending_send;

typedef struct {
    program *program;
    frame_survey *frames;
    LIST(pending_send) pending;
    pending_send inlining; /* what the calls in the body being inlined start from */
    guard_list guards;
    long budget;
    bool optimising, inlined_any;
} expansion;

static const class_list *likely_classes(program *p, const send *s, const frame *in) {
    for (; in; in = in->caller)
        if (in->self == s->receiver)
            return heirs_of(p, in->method);
    class_info *cls = static_class(p, s);
    return cls ? family_of(p, cls) : NULL;
}

static bool is_running(const frame *in, const method_info *method) {
    while (in && in->method != method)
        in = in->caller;
    return in != NULL;
}

static void add_inlined_call(void *data, LLVMValueRef call) {
    expansion *work = data;
    send inner;
    if (read_send(work->program, call, &inner)) {
        work->inlining.call = call;
        APPEND(work->program->ir.arena, work->pending, work->inlining);
    } else {
        limit_frame(work->frames, call, work->inlining.frame->stack_room);
    }
}

static uint64_t stack_room(const frame *in) { return in ? in->stack_room : INLINED_FRAME; }

static bool try_inlining(expansion *work, const pending_send *from, LLVMValueRef call, LLVMValueRef self,
                         method_info *method, size_t candidate_count) {
    program *p = work->program;
    unsigned depth = from->frame ? from->frame->depth + 1 : 1;
    uint64_t room = stack_room(from->frame);
    if (!method->guardable || depth > MAX_DEPTH || is_running(from->frame, method) || method->frame_size > room ||
        !worth_inlining(method, candidate_count, from->warmth) || work->budget < method->inline_cost)
        return false;
    frame *inner = NEW(p->ir.arena, frame);
    *inner = (frame){from->frame, self, method, depth, room - method->frame_size};
    work->inlining = (pending_send){NULL, inner, from->warmth, from->frequency / (double)candidate_count, 0};
    set_callee(call, method->pristine ? method->pristine : method->code);
    if (!bridge_inline(p->pipeline, call, add_inlined_call, work)) {
        set_callee(call, method->code);
        return false;
    }
    work->budget -= method->inline_cost;
    return work->inlined_any = true;
}

/* A call that stays may yet meet LLVM's inliner in the linker, which is held to the same limits. */
static bool inline_or_limit(expansion *work, const pending_send *from, LLVMValueRef call, LLVMValueRef self,
                            method_info *method, size_t candidate_count) {
    program *p = work->program;
    if (!LLVMIsDeclaration(method->code) && !attributes_allow_inlining(p, call)) {
        add_call_attribute(&p->ir, call, "noinline");
        return false;
    }
    if (try_inlining(work, from, call, self, method, candidate_count))
        return true;
    limit_frame(work->frames, call, stack_room(from->frame));
    return false;
}

static void build_guard(expansion *work, const send *s, const candidates *chosen, LLVMValueRef *calls) {
    program *p = work->program;
    send_fork fork = fork_send(p, s);
    bool may_be_tagged = false;
    for (size_t i = 0; i < chosen->count; i++)
        may_be_tagged |= chosen->methods[i]->may_serve_tags;
    LLVMBasicBlockRef test = fork_block(p, &fork, "send.guard");
    LLVMValueRef has_class =
        may_be_tagged ? LLVMConstAllOnes(LLVMInt1TypeInContext(p->ir.context)) : build_is_pointer(&p->ir, s->receiver);
    build_branch(&p->ir, has_class, test, fork.original, ALMOST_ALWAYS, 1);
    build_at_end(&p->ir, test);
    bool fails_often = chosen->others > 0;
    APPEND(p->ir.arena, work->guards,
           ((guard){LLVMGetInsertBlock(p->ir.builder), fork.original, fork.join, fails_often}));
    LLVMValueRef found = build_marker(p, s->receiver, s->declaration, may_be_tagged);

    uint32_t rest = chosen->others + 1;
    for (size_t i = 0; i < chosen->count; i++)
        rest += chosen->weights[i];
    for (size_t i = 0; i < chosen->count; i++) {
        method_info *method = chosen->methods[i];
        LLVMBasicBlockRef arm = fork_block(p, &fork, "send.known");
        LLVMBasicBlockRef next = i + 1 < chosen->count ? fork_block(p, &fork, "send.test") : fork.original;
        method->guarded = true;
        rest -= chosen->weights[i];
        build_branch(&p->ir, LLVMBuildICmp(p->ir.builder, LLVMIntEQ, found, method->record, ""), arm, next,
                     chosen->weights[i], rest);
        build_at_end(&p->ir, arm);
        calls[i] = fork_call(p, &fork, method->code, method->record);
        build_at_end(&p->ir, next);
    }
    set_note(&p->ir, s->call, NOTE_FALLBACK, fails_often ? "" : "rare");
}

static void guard_send(expansion *work, const pending_send *next, const send *s, const candidates *chosen) {
    LLVMValueRef calls[MAX_CANDIDATES];
    work->budget -= GUARD_COST * (long)(chosen->count + 1);
    s->selector->guard_weight += next->frequency;
    build_guard(work, s, chosen, calls);
    for (size_t i = 0; i < chosen->count; i++) {
        const method_info *method = chosen->methods[i];
        bool inlined = inline_or_limit(work, next, calls[i], s->receiver, chosen->methods[i], chosen->count);
        remark(s, true, "Guard", "%s the %s of %s behind a guard", inlined ? "inlined" : "calls",
               method->is_function ? "replacement" : "method", method->owner->name);
    }
}

static void expand(expansion *work, pending_send next) {
    program *p = work->program;
    send s;
    method_info *final;
    if (!read_send(p, next.call, &s) || s.kind != SEND_PLAIN)
        return;
    LLVMValueRef direct = call_if_final(p, &s, &final);
    if (direct && work->optimising)
        inline_or_limit(work, &next, direct, s.receiver, final, 1);
    if (direct || !work->optimising)
        return;

    site_profile profile;
    bool profiled = read_site_profile(p, &s, &profile);
    if (profiled)
        next.warmth = profile.cold ? RARE : profile.hot ? HOT : WARM;
    note_heat(p, &s, next.warmth);
    candidates chosen = {.why_none = "guards are turned off"};
    bool spent = work->budget <= 0 || work->guards.count >= MAX_GUARDS;
    if (p->options.guards)
        chosen = spent ? (candidates){.why_none = "the function has used its code budget"}
                       : choose_candidates(p, &s, likely_classes(p, &s, next.frame), next.warmth);
    if (chosen.count) {
        guard_send(work, &next, &s, &chosen);
        return;
    }
    remark(&s, false, "NoGuard", "not inlined: %s", chosen.why_none);
    if (!profiled && (next.warmth == COLD || spent) && can_share(p, &s)) {
        remark(&s, true, "Shared", "calls a sender that is shared with other cold sends, and has guards");
        share_send(p, &s);
    } else if (spent && next.warmth > COLD) {
        note_heat(p, &s, COLD);
    }
}

static int by_falling_frequency(const void *a, const void *b) {
    const pending_send *first = a, *second = b;
    if (first->frequency != second->frequency)
        return first->frequency < second->frequency ? 1 : -1;
    return first->order < second->order ? -1 : 1;
}

/* Opening a send up moves the rest of its block, so a block of many sends is first cut into short ones. */
static void shorten_blocks(program *p, const send_list *sends) {
    for (size_t i = sends->count - 1; i >= SENDS_IN_A_BLOCK; i -= SENDS_IN_A_BLOCK) {
        LLVMValueRef call = sends->items[i].call, earlier = sends->items[i - SENDS_IN_A_BLOCK].call;
        if (LLVMGetInstructionParent(call) != LLVMGetInstructionParent(earlier))
            continue;
        bridge_split_before(call);
        p->changed = true;
    }
}

static void guard_function(program *p, frame_survey *frames, LLVMValueRef function) {
    expansion work = {
        .program = p, .frames = frames, .budget = BASE_BUDGET, .optimising = !has_attribute(function, "optnone")};
    send_list sends = sends_in(p, function);
    method_info *method = bridge_get(p->by_code, function);
    frame own = {.method = method, .stack_room = INLINED_FRAME};
    if (!sends.count)
        return;
    if (method && method->selector && LLVMCountParams(function) >= 2)
        own.self = LLVMGetParam(function, receiver_index_of(function));
    bool called_often = is_called_often(p, function);
    EACH_ITEM (s, sends) {
        double frequency = bridge_runs_per_call(p->pipeline, LLVMGetInstructionParent(s->call));
        pending_send next = {s->call, own.self ? &own : NULL, heat_of(p, s, called_often, sends.count), frequency,
                             work.pending.count};
        APPEND(p->ir.arena, work.pending, next);
    }
    if (method && method->guardable && worth_inlining(method, 1, HOT))
        method->pristine = bridge_clone_function(function);
    shorten_blocks(p, &sends);

    /* The budget goes to the busiest sends first, and to the sends in a body straight after it is inlined. */
    size_t top_level = work.pending.count, inner = top_level;
    if (top_level > 1)
        qsort(work.pending.items, top_level, sizeof(pending_send), by_falling_frequency);
    for (size_t i = 0; i < top_level; i++) {
        expand(&work, work.pending.items[i]);
        while (inner < work.pending.count)
            expand(&work, work.pending.items[inner++]);
    }
    if (work.guards.count > 1) {
        add_side_exits(p, function, &work.guards);
        bridge_run_passes(p->pipeline, function, "sroa,early-cse<memssa>");
        if (reuse_receivers(p, function))
            bridge_run_passes(p->pipeline, function, "early-cse<memssa>");
        merge_guards(p, function);
    }
    if (work.guards.count || work.inlined_any)
        bridge_run_passes(p->pipeline, function, "instsimplify,simplifycfg,early-cse<memssa>");
    bridge_forget_analyses(p->pipeline, function);
}

void guard_sends(program *p) {
    if (!markers_are_sound(p, false))
        return;
    value_list functions = {0};
    EACH_FUNCTION (function, p->ir.module)
        APPEND(p->ir.arena, functions, function);
    EACH_ITEM (method, p->methods)
        weigh_method(p, *method);
    frame_survey frames = begin_survey(p, p->options.at_link ? 0 : UNKNOWN_FRAME);
    EACH_ITEM (function, functions)
        guard_function(p, &frames, *function);
    for (size_t i = 0; i < p->senders.count; i++)
        guard_function(p, &frames, p->senders.items[i]);
    EACH_ITEM (method, p->methods)
        if ((*method)->pristine) {
            bridge_forget_analyses(p->pipeline, (*method)->pristine);
            LLVMDeleteFunction((*method)->pristine);
        }
    write_guarded_records(p);
}

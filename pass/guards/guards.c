/* Guarded inlining: where the module shows a selector's methods, test for them and skip the call.
 * For each send of a function, the busiest first:
 *   finals.c       calls a final method with no guard at all; or else
 *   candidates.c   chooses the methods to test for, and markers.c builds the tests and a direct call of each.
 * Those calls are inlined while the function's budget lasts. The sends in an inlined body are treated in turn, knowing
 * which method they are in. Then side_exits.c keeps the fallbacks out of the fast path, receivers.c and merge.c let one
 * guard stand for the ones after it, and tickets.c tells the runtime which methods are tested for.
 * It declines, with a remark, when the send is cold, has no method in sight, or the function has used its budget. Cold
 * sends go to shared.c. */
#include "guards.h"
#include "caches/caches.h"
#include "profile/profile.h"
#include "relays/relays.h"
#include <stdlib.h>

enum {
    BASE_BUDGET = 1500, /* the instructions that may be added to a function */
    GUARD_COST = 3,     /* of each test */
    MAX_DEPTH = 4,      /* of methods inlined in one another */
    MAX_GUARDS = 400,   /* in a function */
    SENDS_IN_A_BLOCK = 100
};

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
    guard_stage *stage;
    LIST(pending_send) pending;
    pending_send inlining; /* what the calls in the body being inlined start from */
    guard_list guards;
    long budget;
    bool optimising, inlined_any;
} expansion;

static const class_list *likely_classes(program *p, const send *s, const frame *in) {
    for (; in; in = in->caller)
        if (in->self == s->receiver && in->method->selector)
            return classes_running(p, in->method);
    class_info *cls = static_class(p, s);
    return cls ? family_of(p, cls) : NULL;
}

static bool is_running(const frame *in, const method_info *method) {
    while (in && in->method->group != method->group)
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
        limit_frame(&work->stage->frames, call, work->inlining.frame->stack_room);
    }
}

static uint64_t stack_room(const frame *in) { return in ? in->stack_room : INLINED_FRAME; }

static bool try_inlining(expansion *work, const pending_send *from, LLVMValueRef call, LLVMValueRef self,
                         method_info *method, size_t candidate_count) {
    program *p = work->program;
    const method_facts *facts = facts_of_method(work->stage, method);
    unsigned depth = from->frame ? from->frame->depth + 1 : 1;
    uint64_t room = stack_room(from->frame);
    bool is_possible = method->guardable && !is_running(from->frame, method);
    bool fits = depth <= MAX_DEPTH && facts->frame_size <= room && facts->inline_cost <= work->budget;
    if (!is_possible || !fits || !worth_inlining(facts, candidate_count, from->warmth))
        return false;

    frame *inner = NEW(p->ir.arena, frame);
    *inner = (frame){from->frame, self, method, depth, room - facts->frame_size};
    work->inlining =
        (pending_send){.frame = inner, .warmth = from->warmth, .frequency = from->frequency / (double)candidate_count};
    set_callee(call, facts->unmodified ? facts->unmodified : method->code);
    if (!bridge_inline(p->pipeline, call, add_inlined_call, work)) {
        set_callee(call, method->code);
        return false;
    }
    work->budget -= facts->inline_cost;
    work->inlined_any = true;
    return true;
}

/* An imported body is worth guards of its own only once something calls it. */
static void note_call_of(guard_stage *stage, const method_info *method) {
    method_facts *facts = facts_of_method(stage, method);
    if (method->origin && !facts->is_called)
        APPEND(stage->program->ir.arena, stage->latecomers, method->code);
    facts->is_called = true;
}

/* A call that stays may yet meet LLVM's inliner in the linker, which is held to the same limits. */
static bool inline_or_limit(expansion *work, const pending_send *from, LLVMValueRef call, LLVMValueRef self,
                            method_info *method, size_t candidate_count) {
    program *p = work->program;
    if (!LLVMIsDeclaration(method->code) && !attributes_allow_inlining(p, call))
        add_call_attribute(&p->ir, call, "noinline");
    else if (try_inlining(work, from, call, self, method, candidate_count))
        return true;
    else
        limit_frame(&work->stage->frames, call, stack_room(from->frame));
    note_call_of(work->stage, method);
    return false;
}

static void report_guard(program *p, const send *s, const method_info *method, bool inlined) {
    if (!bridge_wants_remarks(s->call))
        return;
    size_t members = method->members.count;
    const char *alike = members ? format_text(p->ir.arena, ", and %zu more like it,", members - 1) : "";
    remark(s, true, "Guard", "%s the %s of %s%s behind a guard%s%s", inlined ? "inlined" : "calls",
           method->is_function ? "replacement" : "method", method->owner->name, alike,
           method->origin ? "; its body came from " : "", method->origin ? method->origin : "");
}

static void guard_send(expansion *work, const pending_send *next, const send *s, const candidates *chosen) {
    LLVMValueRef calls[MAX_CANDIDATES];
    work->budget -= GUARD_COST * (long)(chosen->count + 1);
    facts_of_selector(work->stage, s->selector)->guard_weight += next->frequency;
    guard built = build_guard(work->stage, s, chosen, calls);
    APPEND(work->program->ir.arena, work->guards, built);
    for (size_t i = 0; i < chosen->count; i++) {
        method_info *method = chosen->methods[i];
        bool inlined = inline_or_limit(work, next, calls[i], s->receiver, method, chosen->count);
        report_guard(work->program, s, method, inlined);
    }
}

static bool is_spent(const expansion *work) { return work->budget <= 0 || work->guards.count >= MAX_GUARDS; }

static candidates candidates_for(expansion *work, const pending_send *next, const send *s) {
    program *p = work->program;
    if (!p->options.guards)
        return (candidates){.why_none = "guards are turned off"};
    if (is_spent(work))
        return (candidates){.why_none = "the function has used its code budget"};
    send_context context = {.warmth = next->warmth,
                            .likely_classes = likely_classes(p, s, next->frame),
                            .in_method = next->frame ? next->frame->method : NULL};
    return choose_candidates(work->stage, s, &context);
}

/* Once a function has used its budget, its other sends are treated as cold. */
static void leave_unguarded(expansion *work, const send *s, heat warmth, bool is_profiled) {
    program *p = work->program;
    if (!is_profiled && (warmth == COLD || is_spent(work)) && can_share(p, s)) {
        remark(s, true, "Shared", "calls a sender that is shared with other cold sends");
        share_send(work->stage, s);
    } else if (is_spent(work) && warmth > COLD) {
        note_heat(p, s, COLD);
    }
}

static void expand(expansion *work, pending_send next) {
    program *p = work->program;
    send s;
    method_info *final;
    if (!read_send(p, next.call, &s) || s.kind == SEND_OTHER)
        return;
    LLVMValueRef direct = call_if_final(p, &s, &final);
    if (!work->optimising)
        return;
    if (direct) {
        inline_or_limit(work, &next, direct, s.receiver, final, 1);
        return;
    }

    site_profile profile;
    bool is_profiled = read_site_profile(p, &s, &profile);
    if (is_profiled)
        next.warmth = profile.warmth;
    note_heat(p, &s, next.warmth);
    note_accessor_forecast(p, &s);
    candidates chosen = candidates_for(work, &next, &s);
    if (chosen.count) {
        guard_send(work, &next, &s, &chosen);
        return;
    }
    remark(&s, false, "NoGuard", "not inlined: %s", chosen.why_none);
    leave_unguarded(work, &s, next.warmth, is_profiled);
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

/* NULL unless the function is a method. */
static const frame *outermost_frame(program *p, LLVMValueRef function) {
    method_info *method = bridge_get(p->by_code, function);
    if (!method || LLVMCountParams(function) < 2)
        return NULL;
    frame *own = NEW(p->ir.arena, frame);
    *own = (frame){
        .self = LLVMGetParam(function, receiver_index_of(function)), .method = method, .stack_room = INLINED_FRAME};
    return own;
}

/* Busiest first, so that those get the budget. A shared sender stands for many sends, so it is warm. */
static void list_pending(expansion *work, LLVMValueRef function, const send_list *sends) {
    program *p = work->program;
    const frame *own = outermost_frame(p, function);
    bool called_often = is_called_often(p, function);
    EACH_ITEM (s, *sends) {
        pending_send next = {.call = s->call,
                             .frame = own,
                             .warmth = is_shared_sender(function) ? WARM : heat_of(p, s, called_often, sends->count),
                             .frequency = bridge_runs_per_call(p->pipeline, LLVMGetInstructionParent(s->call)),
                             .order = work->pending.count};
        APPEND(p->ir.arena, work->pending, next);
    }
    if (work->pending.count > 1)
        qsort(work->pending.items, work->pending.count, sizeof(pending_send), by_falling_frequency);
}

/* The sends in a body, which are added to the list as it is inlined, come straight after the send that brought them. */
static void expand_pending(expansion *work) {
    size_t top_level = work->pending.count, next_inner = top_level;
    for (size_t i = 0; i < top_level; i++) {
        expand(work, work->pending.items[i]);
        while (next_inner < work->pending.count)
            expand(work, work->pending.items[next_inner++]);
    }
}

/* Other functions inline a method as it was written, and choose its inner guards by what they know. */
static void keep_unmodified(guard_stage *stage, LLVMValueRef function) {
    const method_info *method = bridge_get(stage->program->by_code, function);
    if (!method || !method->guardable)
        return;
    method_facts *facts = facts_of_method(stage, method);
    if (worth_inlining(facts, 1, HOT))
        facts->unmodified = bridge_clone_function(function);
}

static void simplify(expansion *work, LLVMValueRef function) {
    program *p = work->program;
    if (work->guards.count > 1) {
        add_side_exits(p, function, &work->guards);
        bridge_run_passes(p->pipeline, function, "sroa,early-cse<memssa>");
        if (reuse_receivers(p, function))
            bridge_run_passes(p->pipeline, function, "early-cse<memssa>");
        merge_guards(work->stage, function);
        /* A test of what an inlined method gave, such as its class's kind, may tell the classes apart again. */
        bridge_run_passes(p->pipeline, function, "instsimplify,jump-threading");
        merge_guards(work->stage, function);
    }
    if (work->guards.count || work->inlined_any)
        bridge_run_passes(p->pipeline, function, "instsimplify,simplifycfg,early-cse<memssa>");
    bridge_forget_analyses(p->pipeline, function);
}

static void guard_function(guard_stage *stage, LLVMValueRef function) {
    program *p = stage->program;
    send_list sends = sends_in(p, function);
    if (!sends.count)
        return;
    expansion work = {
        .program = p, .stage = stage, .budget = BASE_BUDGET, .optimising = !has_attribute(function, "optnone")};
    list_pending(&work, function, &sends);
    keep_unmodified(stage, function);
    shorten_blocks(p, &sends);
    expand_pending(&work);
    simplify(&work, function);
    inline_relays(p, function);
}

static bool is_imported(program *p, LLVMValueRef function) {
    const method_info *method = bridge_get(p->by_code, function);
    return method && method->origin;
}

void guard_sends(program *p) {
    if (!markers_are_sound(p, false))
        return;
    guard_stage stage = begin_guard_stage(p);
    value_list functions = {0}; /* listed first, since the stage adds functions of its own */
    EACH_FUNCTION (function, p->ir.module)
        if (!is_imported(p, function))
            APPEND(p->ir.arena, functions, function);
    EACH_ITEM (function, functions)
        guard_function(&stage, *function);
    for (size_t i = 0; i < stage.latecomers.count; i++) /* these may add more */
        guard_function(&stage, stage.latecomers.items[i]);

    EACH_ITEM (method, p->methods) {
        method_facts *facts = facts_of_method(&stage, *method);
        if (facts->unmodified) {
            bridge_forget_analyses(p->pipeline, facts->unmodified);
            LLVMDeleteFunction(facts->unmodified);
            facts->unmodified = NULL;
        }
    }
    write_tickets(&stage);
}

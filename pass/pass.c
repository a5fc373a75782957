/* The order of the stages.
 *
 *   Before any inlining   relays/prepare.c         notes what the macros knew about each send; gathers or applies a profile
 *                         counting/locals.c        marks the automatic locals
 *                         generics/generics.c      copies generic functions for the types that they are applied to
 *                         generics/existentials.c  keeps the tables of local existentials in sight
 *   After LLVM's inliner  counting/nesting.c       removes the retains and releases that another local makes needless
 *                         generics/generics.c      again, for the types that inlining or linking has brought to light
 *                         counting/pairs.c         removes the retains and releases that cancel
 *                         caches/accessors.c       records the offsets of plain getters and setters
 *                         guards/guards.c          inlines visible methods: final ones outright, others behind guards
 *   Last                  counting/pairs.c         again
 *                         counting/counts.c        inlines the common case of the retains and releases that are left
 *                         guards/lowering.c        turns the guards that are left into loads
 *                         caches/plans.c           gives every remaining send an inline cache, a probe or neither
 *                         relays/stepping.c        at -O0 -g, lets a debugger step from a miss into the method
 *                         relays/declarations.c    drops the relays that nothing calls, and shares the declarations
 *
 * Until the last step a send is one ordinary call, so LLVM's inliner prices it as a call and every inlined copy gets a
 * cache of its own. Any stage may be skipped: a send that is left alone is still correct. */
#include "pass.h"
#include "caches/caches.h"
#include "counting/counting.h"
#include "generics/generics.h"
#include "guards/guards.h"
#include "relays/relays.h"

/* Sanitizers instrument before the link, and would not see what is lowered in it. */
static bool is_sanitized(LLVMModuleRef module) {
    EACH_FUNCTION (function, module)
        if (is_sanitized_function(function))
            return true;
    return false;
}

static void run_first(program *p, bool has_records, bool deferred) {
    if (has_records)
        prepare_sends(p);
    if (has_records && deferred)
        record_options(p);
    mark_locals(p);
    specialise_generics(p, deferred ? BEFORE_LINK : BEFORE_INLINER);
    expose_existentials(p);
}

static void run_stages(program *p, pipeline_point point) {
    bool at_link = point == AT_LINK_EARLY || point == AT_LINK_LAST;
    bool has_records = read_records(p);
    if (!read_options(p, at_link))
        return;
    bool deferred = p->options.lto && !at_link && !is_sanitized(p->ir.module);
    if (point == AT_START || point == AT_ONCE)
        run_first(p, has_records, deferred);
    if (point == AT_START)
        return;
    merge_locals(p);
    bool early = point == AT_EARLY || point == AT_LINK_EARLY || point == AT_ONCE;
    bool last = point == AT_LAST || point == AT_LINK_LAST || point == AT_ONCE;
    if (early && !deferred)
        specialise_generics(p, at_link ? BEFORE_INLINER : AFTER_INLINER);
    remove_pairs(p);
    if (deferred && last && has_records)
        mark_unlowered(p);
    if (deferred)
        return;
    unmark_unlowered(p);
    if (early && has_records) {
        find_accessors(p);
        guard_sends(p);
    }
    if (last)
        inline_counts(p);
    if (last && has_records) {
        lower_guards(p);
        cache_sends(p);
        ease_stepping(p);
        finish_declarations(p);
    }
}

bool missive_run(LLVMModuleRef module, bridge_pipeline *pipeline, pipeline_point point) {
    LLVMContextRef context = LLVMGetModuleContext(module);
    program p = {.ir = {.module = module,
                        .context = context,
                        .builder = LLVMCreateBuilderInContext(context),
                        .arena = bridge_new_arena(),
                        .ptr = LLVMPointerTypeInContext(context, 0),
                        .i1 = LLVMInt1TypeInContext(context),
                        .i8 = LLVMInt8TypeInContext(context),
                        .i16 = LLVMInt16TypeInContext(context),
                        .i32 = LLVMInt32TypeInContext(context),
                        .i64 = LLVMInt64TypeInContext(context)},
                 .pipeline = pipeline};
    run_stages(&p, point);
    LLVMDisposeBuilder(p.ir.builder);
    bridge_free_arena(p.ir.arena);
    return p.changed;
}

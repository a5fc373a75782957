/* The order of the stages.
 *
 *   Before any inlining   relays/prepare.c         notes what the macros knew about each send; gathers or applies a profile
 *                         relays/registration.c    lets a program or library load itself with one call
 *                         relays/gates.c           lets a gate inline the closures that have destructors
 *                         counting/locals.c        marks the automatic locals
 *                         generics/generics.c      copies generic functions for the types that they are applied to
 *                         generics/existentials.c  keeps the tables of local existentials in sight
 *   After LLVM's inliner  counting/nesting.c       removes the retains and releases that another local makes needless
 *                         generics/generics.c      again, for the types that inlining or linking has brought to light
 *                         counting/pairs.c         removes the retains and releases that cancel
 *                         bodies/export.c          hashes the small methods, and stores them for other files
 *                         bodies/import.c          brings other files' methods into sight, for the next two
 *                         caches/accessors.c       records the offsets of plain getters and setters
 *                         guards/guards.c          inlines visible methods: final ones outright, others behind guards
 *   Last                  counting/pairs.c         again
 *                         counting/counts.c        inlines the common case of the retains and releases that are left
 *                         guards/lowering.c        turns the guards that are left into loads
 *                         caches/plans.c           gives every remaining send an inline cache, a probe or neither
 *                         relays/stepping.c        at -O0 -g, lets a debugger step from a miss into the method
 *                         relays/declarations.c    drops the relays that nothing calls, and shares the declarations
 *
 * Under LTO the compiler stops after the export, and the linker goes on: with one module, or under ThinLTO with each.
 * Until the last step a send is one ordinary call, so LLVM's inliner prices it as a call and every inlined copy gets a
 * cache of its own. Any stage may be skipped: a send that is left alone is still correct. */
#include "pass.h"
#include "bodies/bodies.h"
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

/* What every step starts from. */
typedef struct {
    program *program;
    place where;
    body_options bodies;
    bool has_records;
    bool defers; /* the lowering to the linker */
} run;

static bool begin_run(run *r, program *p, place where) {
    *p = (program){.ir = p->ir, .pipeline = p->pipeline, .changed = p->changed};
    *r = (run){.program = p, .where = where, .has_records = read_records(p)};
    if (!read_options(p, where, &r->bodies))
        return false;
    r->defers = p->options.lto && where == IN_COMPILER && !is_sanitized(p->ir.module);
    r->bodies.is_thin = r->defers && is_for_thin_lto(p);
    return true;
}

static void run_start(run *r) {
    program *p = r->program;
    if (r->where == IN_THIN_LINK) {
        withdraw_generics(p);
        specialise_generics(p, BEFORE_INLINER);
        return;
    }
    if (r->has_records) {
        prepare_sends(p);
        share_registration(p);
        register_finals(p);
        promote_gate_calls(p);
    }
    if (r->bodies.is_thin || (r->has_records && r->defers))
        record_options(p, &r->bodies);
    mark_locals(p);
    specialise_generics(p, r->defers ? BEFORE_LINK : BEFORE_INLINER);
    expose_existentials(p);
}

static void choose_guards(program *p) {
    find_accessors(p);
    guard_sends(p);
}

static void run_early(run *r) {
    program *p = r->program;
    merge_locals(p);
    if (!r->defers)
        specialise_generics(p, r->where == IN_FULL_LINK ? BEFORE_INLINER : AFTER_INLINER);
    remove_pairs(p);
    if (r->where == IN_THIN_LINK)
        adopt_relays(p);
    if (r->where == IN_COMPILER)
        export_bodies(p, &r->bodies);
    if (r->defers)
        return;
    unmark_unlowered(p);
    /* The model is read again, for the new contents and relays. */
    if (!begin_run(r, p, r->where) || !r->has_records)
        return;
    if (is_sanitized(p->ir.module))
        choose_guards(p);
    else
        with_imports(p, &r->bodies, choose_guards);
}

static void leave_to_linker(run *r) {
    program *p = r->program;
    bool has_generics = r->bodies.is_thin && offer_generics(p);
    if (r->bodies.is_thin && r->has_records) {
        send_relays_along(p);
        add_shared_declarations(p);
    }
    if (r->has_records || has_generics)
        mark_unlowered(p);
}

static void run_last(run *r) {
    program *p = r->program;
    merge_locals(p);
    remove_pairs(p);
    if (r->defers) {
        leave_to_linker(r);
        return;
    }
    unmark_unlowered(p);
    inline_counts(p);
    if (!r->has_records)
        return;
    lower_guards(p);
    cache_sends(p);
    ease_stepping(p);
    finish_declarations(p);
}

static void run_step(program *p, place where, void (*step)(run *)) {
    run r;
    if (begin_run(&r, p, where))
        step(&r);
}

static void run_stages(program *p, pipeline_point point) {
    static const struct {
        place where;
        void (*step)(run *);
    } steps[] = {[AT_START] = {IN_COMPILER, run_start},       [AT_EARLY] = {IN_COMPILER, run_early},
                 [AT_LAST] = {IN_COMPILER, run_last},         [AT_THIN_START] = {IN_THIN_LINK, run_start},
                 [AT_THIN_EARLY] = {IN_THIN_LINK, run_early}, [AT_THIN_LAST] = {IN_THIN_LINK, run_last},
                 [AT_LINK_EARLY] = {IN_FULL_LINK, run_early}, [AT_LINK_LAST] = {IN_FULL_LINK, run_last}};
    if (point != AT_ONCE) {
        run_step(p, steps[point].where, steps[point].step);
        return;
    }
    for (pipeline_point each = AT_START; each <= AT_LAST; each++)
        run_step(p, steps[each].where, steps[each].step);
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

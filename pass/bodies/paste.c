/* Pasting: from the text of a unit to private functions of this module, and taking out again whatever is not used.
 * A symbol that only an imported body names is declared weak. If the exporter's next version drops it, or it is not to be
 * had from here, the program still links and loads, and the guard fails. */
#include "bodies.h"
#include <inttypes.h>

static const char damaged[] = "its stored body is damaged";

LLVMValueRef bring(importer *work, LLVMValueRef global) {
    APPEND(work->program->ir.arena, work->brought, global);
    work->program->changed = true;
    return global;
}

/* A class needs room for the parent that it may be lent. */
static LLVMValueRef declare(importer *work, LLVMValueRef original) {
    program *p = work->program;
    const char *name = name_of(original);
    if (LLVMIsAFunction(original))
        return bring(work, add_function_like(p->ir.module, name, original));
    LLVMTypeRef type = starts_with(name, MSV_NAME_CLASS_PREFIX) ? class_layout(p) : LLVMArrayType(p->ir.i8, 0);
    return bring(work, LLVMAddGlobal(p->ir.module, type, name));
}

/* NULL if the name means something else here. */
static LLVMValueRef bind(importer *work, LLVMValueRef original, bool is_named) {
    program *p = work->program;
    LLVMValueRef own = bridge_find_symbol(p->ir.module, name_of(original));
    if (!own)
        own = declare(work, original);
    else if (is_local(own) || LLVMTypeOf(own) != p->ir.ptr || (LLVMIsAGlobalVariable(own) && LLVMIsThreadLocal(own)))
        return NULL;
    if (is_named && LLVMIsDeclaration(own) && !LLVMGetFirstUse(own))
        LLVMSetLinkage(own, LLVMExternalWeakLinkage);
    return own;
}

LLVMValueRef bring_function(importer *work, LLVMValueRef original, LLVMValueRef model) {
    program *p = work->program;
    LLVMValueRef function = bring(work, LLVMAddFunction(p->ir.module, "", LLVMGlobalGetValueType(model)));
    bridge_copy_attributes(function, original);
    adopt_struct_names(p, function, model);
    return function;
}

/* It fills in whatever `globals` lacks. */
bool paste_copies(importer *work, const reach *found, bridge_map *globals) {
    program *p = work->program;
    EACH_ITEM (global, found->outside) {
        if (!bridge_get(globals, *global))
            bridge_put(globals, *global, bind(work, *global, false));
        if (!bridge_get(globals, *global))
            return false;
    }
    EACH_ITEM (global, found->copied)
        if (!bridge_get(globals, *global))
            bridge_put(globals, *global, bring(work, add_blank_copy(p->ir.module, *global)));
    fill_copies(p, &found->copied, globals);
    return true;
}

/* These two give NULL, or why they cannot. */
static const char *bind_names(importer *work, const known_bundle *bundle, const reach *found, bridge_map *globals) {
    program *p = work->program;
    if (bundle->is_shared_library && found->needs_library)
        return "it may need a library that this program is not linked with";
    EACH_ITEM (global, found->named) {
        const char *name = name_of(*global);
        if (bundle->is_shared_library && !bridge_get(bundle->dynamic_symbols, key_of_text(name)))
            return format_text(p->ir.arena, "it uses %s, which its library does not export", name);
        bridge_put(globals, *global, bind(work, *global, true));
        if (!bridge_get(globals, *global))
            return format_text(p->ir.arena, "it uses %s, and this file has another of that name", name);
    }
    return NULL;
}

static const char *bind_selectors(importer *work, const known_bundle *bundle, LLVMModuleRef unit, bridge_map *globals) {
    program *p = work->program;
    EACH_FUNCTION (relay, unit) {
        if (!starts_with(name_of(relay), UNIT_RELAY_PREFIX))
            continue;
        const char *selector = name_of(relay) + strlen(UNIT_RELAY_PREFIX);
        bool is_plain = is_never_given_a_site(p, relay);
        const char *declaration = is_plain ? bridge_get(bundle->declarations, key_of_text(selector)) : NULL;
        relay_pair own = find_relay(work, selector, relay, declaration);
        if (!own.relay && !is_plain)
            return format_text(p->ir.arena, "it makes an optional or cached send of %s, which this file does not send",
                               name_in_label(selector));
        LLVMValueRef record =
            LLVMGetNamedGlobal(unit, format_text(p->ir.arena, UNIT_DECLARATION_PREFIX "%s", selector));
        if (!own.relay || !record)
            return damaged;
        bridge_put(globals, relay, own.relay);
        bridge_put(globals, record, own.record);
        if (LLVMGetFirstUse(relay))
            note_sent(work, own);
    }
    return NULL;
}

/* LLVM may turn a call of one of libm's functions into a call of another, which would not be weak. Square roots it
 * computes in place. */
static void forbid_library_rewrites(program *p, const reach *found) {
    EACH_ITEM (global, found->named) {
        if (starts_with(name_of(*global), "sqrt"))
            continue;
        value_list calls = calls_of(&p->ir, *global);
        EACH_ITEM (call, calls)
            add_call_attribute(&p->ir, *call, "nobuiltin");
    }
}

static void make_foreign(program *p, const known_bundle *bundle, const reach *found) {
    const char *root_name = format_text(p->ir.arena, "Missive bundle %" PRIx64, bundle->checksum);
    EACH_ITEM (global, found->copied)
        if (LLVMIsAFunction(*global))
            isolate_alias_tags(p, *global, root_name);
    if (bundle->is_shared_library)
        forbid_library_rewrites(p, found);
}

/* Another vendor's LLVM of the same version may know more of them, and an unknown one is fatal to this one. */
static bool are_processors_known(program *p, LLVMModuleRef unit) {
    EACH_FUNCTION (function, unit) {
        const char *processor = get_text_attribute(&p->ir, function, "target-cpu");
        if (processor && !bridge_knows_processor(p->ir.module, processor))
            return false;
    }
    return true;
}

static pasted_body paste_body_from(importer *work, const known_bundle *bundle, LLVMModuleRef unit, LLVMValueRef relay) {
    program *p = work->program;
    LLVMValueRef root = LLVMGetNamedFunction(unit, UNIT_ROOT);
    reach found = root ? reach_of_body(p, root) : (reach){.why_not = damaged};
    if (found.why_not)
        return (pasted_body){.why_not = damaged};
    if (!are_processors_known(p, unit))
        return (pasted_body){.why_not = "it is for a processor that this compiler does not know"};
    if (!pass_alike(p, root, relay))
        return (pasted_body){.why_not = "it passes its values in another way"};
    bridge_map *globals = bridge_new_map(p->ir.arena);
    const char *why_not = bind_names(work, bundle, &found, globals);
    if (!why_not)
        why_not = bind_selectors(work, bundle, unit, globals);
    if (why_not)
        return (pasted_body){.why_not = why_not};

    if (!bundle->is_in_lto)
        make_foreign(p, bundle, &found);
    LLVMValueRef code = bring_function(work, root, relay);
    bridge_put(globals, root, code);
    if (!paste_copies(work, &found, globals))
        return (pasted_body){.why_not = "this file has its own copy of Missive's runtime"};
    value_list addresses = {0};
    EACH_ITEM (global, found.named)
        APPEND(p->ir.arena, addresses, bridge_get(globals, *global));
    return (pasted_body){.code = code, .names = addresses.count ? bring(work, add_names(p, &addresses)) : NULL};
}

pasted_body paste_body(importer *work, const known_method *method, LLVMValueRef relay) {
    LLVMModuleRef unit = parse_unit(work->program, method->unit);
    if (!unit)
        return (pasted_body){.why_not = damaged};
    pasted_body pasted = paste_body_from(work, method->bundle, unit, relay);
    LLVMDisposeModule(unit);
    return pasted;
}

static bool has_live_user(LLVMValueRef value, const bridge_map *unused) {
    EACH_USE (use, value) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAInstruction(user))
            user = function_of(user);
        if (LLVMIsAGlobalValue(user) ? !bridge_get(unused, user) : has_live_user(user, unused))
            return true;
    }
    return false;
}

/* A relay and its declaration refer to each other, so it is not enough to look for what has no uses. */
static value_list find_unused(importer *work) {
    program *p = work->program;
    bridge_map *unused = bridge_new_map(p->ir.arena);
    EACH_ITEM (global, work->brought)
        bridge_put(unused, *global, *global);
    value_list left = work->brought, earlier;
    do {
        earlier = left;
        left = (value_list){0};
        EACH_ITEM (global, earlier) {
            if (has_live_user(*global, unused))
                bridge_put(unused, *global, NULL);
            else
                APPEND(p->ir.arena, left, *global);
        }
    } while (left.count < earlier.count);
    return left;
}

void sweep_imports(importer *work) {
    program *p = work->program;
    value_list unused = find_unused(work);
    EACH_ITEM (global, unused) {
        if (LLVMIsAFunction(*global))
            bridge_forget_analyses(p->pipeline, *global);
        bridge_drop_contents(*global);
    }
    EACH_ITEM (global, unused) {
        if (LLVMIsAFunction(*global))
            LLVMDeleteFunction(*global);
        else
            LLVMDeleteGlobal(*global);
    }
}

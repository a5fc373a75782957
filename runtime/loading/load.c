/* Loading an image: the program, or a shared library.
 * Its records go in in one step under the lock. One that cannot be loaded stops the process, because its
 * code has already been compiled on the strength of those records. */
#include "loading.h"

const unsigned msv_load_order[MSV_LOAD_STEPS] = {MSV_RECORD_SELECTOR,   MSV_RECORD_GUARD,  MSV_RECORD_CLASS,
                                                 MSV_RECORD_METHOD,     MSV_RECORD_MIXINS, MSV_RECORD_FINAL,
                                                 MSV_RECORD_CONFORMANCE};

static bool program_is_loaded;

static const char *name_of(const msv_image *image) { return image->path[0] ? image->path : "the program"; }

static bool is_mixed_in(const msv_class *cls) {
    if (!cls->mixed_in)
        return false;
    EACH_NODE (node, cls->state->dependents) {
        const msv_edge *edge = ITEM_OF(node, msv_edge);
        if (edge != &edge->from->state->to_parent)
            return true;
    }
    return false;
}

static void check_if_foreign(const msv_image *image, const msv_class *cls) {
    if (!msv_image_contains(image, cls))
        msv_check_runtime_of(cls, name_of(image));
}

static bool load_method(const msv_image *image, msv_method *method) {
    msv_class *cls = msv_record_of(method)->self_class;
    bool is_class_side = method->flags & MSV_METHOD_CLASS_SIDE;
    check_if_foreign(image, cls);
    if (!msv_usable(cls) || (!is_class_side && !msv_size_agrees(cls, msv_record_of(method)->self_size, name_of(image))))
        return false;
    msv_settle_content(&method->content, &((msv_method_record *)method)->names);
    method->selector = msv_intern_declaration(msv_record_of(method)->declaration);
    method->owner = is_class_side ? cls->base.isa : cls;
    if (method->owner->flags & MSV_CLASS_FINAL)
        method->flags |= MSV_METHOD_FINAL;
    if (!method->selector)
        return false;
    if (method->flags & MSV_METHOD_FINAL && is_mixed_in(method->owner))
        return msv_refuse("the method %s of %s cannot be final: the class is a mixin", method->selector->name,
                          cls->name);
    const msv_method *twin = msv_definition(method->owner, method->selector);
    if (twin && twin != msv_reserved.root_dealloc && msv_image_contains(image, twin))
        return msv_refuse("the method %s of %s is defined twice", method->selector->name, cls->name);
    return msv_install(method);
}

static bool load_mixins(const msv_image *image, const msv_mixins_record *record) {
    check_if_foreign(image, record->cls);
    for (size_t i = 0; i < record->count; i++) {
        check_if_foreign(image, record->mixins[i]);
        if (!msv_mix_in(record->cls, record->mixins[i]))
            return false;
    }
    return true;
}

/* Symbols have only names. Those of a static class may be another's, but it has no use for them. */
static bool check_final(const msv_final_record *record) {
    const msv_method *linked = *record->method;
    const char *name = record->declaration->name;
    if (msv_record_of(linked)->self_class != record->cls)
        return record->cls->flags & MSV_CLASS_PRIVATE ||
               msv_refuse("the final method %s of %s was linked to that of another class of the same name; rename one",
                          name, record->cls->name);
    return msv_intern_declaration(msv_record_of(linked)->declaration) == msv_intern_declaration(record->declaration) ||
           msv_refuse("the final method %s of %s is declared as (%s), but defined as (%s)", name, record->cls->name,
                      record->declaration->spelling, msv_record_of(linked)->declaration->spelling);
}

static bool load_record(const msv_image *image, void *record, unsigned kind) {
    switch (kind) {
    case MSV_RECORD_SELECTOR:
        return msv_claim_fast_entry(record);
    case MSV_RECORD_GUARD:
        return msv_add_guard(record);
    case MSV_RECORD_CLASS:
        check_if_foreign(image, ((const msv_class_record *)record)->cls->parent);
        return msv_define_class(record);
    case MSV_RECORD_METHOD:
        return load_method(image, record);
    case MSV_RECORD_MIXINS:
        return load_mixins(image, record);
    case MSV_RECORD_FINAL:
        return check_final(record);
    default:
        msv_add_conformance(record);
        return true;
    }
}

static bool load_records(const msv_image *image) {
    for (size_t step = 0; step < MSV_LOAD_STEPS; step++)
        for (void *const *each = image->begin; each < image->end; each++)
            if (MSV_TAG_KIND(msv_tag_of_record(*each)) == msv_load_order[step] &&
                !load_record(image, *each, msv_load_order[step]))
                return false;
    return true;
}

static void check_version(unsigned version, const char *file) {
    if (version != MSV_ABI_VERSION)
        msv_fatal("%s was compiled for Missive ABI version %u, but the runtime has ABI version %d", file, version,
                  MSV_ABI_VERSION);
}

/* Only a library that is loaded with the program can have had its variables copied. */
static void check_for_copied_classes(const msv_image *image) {
    for (void *const *each = image->begin; each < image->end; each++) {
        const msv_class_record *record = *each;
        if (MSV_TAG_KIND(msv_tag_of_record(record)) == MSV_RECORD_CLASS && !(record->cls->flags & MSV_CLASS_PRIVATE))
            msv_check_for_copy_of(record->cls, image->path);
    }
}

void msv_load(unsigned abi_version, const char *file, void *const *begin, void *const *end) {
    check_version(abi_version, file);
    msv_enter();
    msv_start();
    msv_update_skippable_dealloc();
    bool known = msv_image_of(begin) != NULL;
    msv_leave();
    if (known)
        return;

    msv_image *image = malloc(sizeof *image);
    if (!image)
        msv_fatal("out of memory while loading %s", file);
    *image = (msv_image){.begin = begin, .end = end};
    msv_measure_image(image);
    for (void *const *each = begin; each < end; each++)
        check_version(MSV_TAG_VERSION(msv_tag_of_record(*each)), name_of(image));
    bool is_program = !image->path[0];
    msv_check_for_other_runtime(is_program);
    if (!is_program && !program_is_loaded)
        check_for_copied_classes(image);
    msv_watch_for_exit(is_program);

    msv_enter();
    msv_list_push(&msv_images, &image->node);
    if (is_program) {
        program_is_loaded = true;
        EACH_NODE (node, msv_images)
            ITEM_OF(node, msv_image)->came_with_program = true;
    }
    bool done = load_records(image);
    msv_leave_and_collect();
    if (!done)
        msv_fatal("cannot load %s", name_of(image));
}

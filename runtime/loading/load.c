/* Loading an image: the program, or a shared library.
 * Its records go in in one step under the lock. If the dynamic linker is loading it, one that cannot be loaded stops the
 * process, because its constructors are about to run on the strength of those records.
 * A staged image leaves out what it has for other images, which switch.c adds later. */
#include "loading.h"

static const unsigned load_order[] = {MSV_RECORD_SELECTOR, MSV_RECORD_GUARD,       MSV_RECORD_CLASS,
                                      MSV_RECORD_PRIVATE,  MSV_RECORD_DESCRIPTION, MSV_RECORD_METHOD,
                                      MSV_RECORD_MIXINS,   MSV_RECORD_FINAL,       MSV_RECORD_CONFORMANCE};

static bool program_is_loaded;
_Thread_local bool msv_is_mapping_a_version;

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

static bool is_in_this_runtime(const msv_image *image, const msv_class *cls) {
    return msv_image_contains(image, cls) || msv_check_runtime_of(cls, msv_name_of(image));
}

static bool prepare_method(const msv_image *image, msv_method *method) {
    msv_class *cls = msv_record_of(method)->self_class;
    bool is_class_side = method->flags & MSV_METHOD_CLASS_SIDE;
    if (!is_in_this_runtime(image, cls) || !msv_usable(cls))
        return false;
    if (!is_class_side && !msv_size_agrees(cls, msv_record_of(method)->self_size, msv_name_of(image)))
        return false;
    msv_settle_content(&method->content, &((msv_method_record *)method)->names);
    method->selector = msv_intern_declaration(msv_record_of(method)->declaration);
    method->owner = is_class_side ? cls->base.isa : cls;
    if (method->owner->flags & MSV_CLASS_FINAL)
        method->flags |= MSV_METHOD_FINAL;
    return method->selector != NULL;
}

bool msv_load_method(const msv_image *image, msv_method *method) {
    const char *class_name = method->owner->name;
    if (method->flags & MSV_METHOD_FINAL && is_mixed_in(method->owner))
        return msv_refuse("the method %s of %s cannot be final: the class is a mixin", method->selector->name,
                          class_name);
    const msv_method *twin = msv_definition(method->owner, method->selector);
    if (twin && twin != msv_reserved.root_dealloc && msv_image_contains(image, twin))
        return msv_refuse("the method %s of %s is defined twice", method->selector->name, class_name);
    return msv_install(method);
}

static bool must_wait(const msv_image *image, const msv_class *cls) {
    return image->state == MSV_IMAGE_STAGED && !msv_image_contains(image, cls);
}

static bool load_method(const msv_image *image, msv_method *method) {
    return prepare_method(image, method) &&
           (must_wait(image, msv_record_of(method)->self_class) || msv_load_method(image, method));
}

static bool load_private_fields(const msv_image *image, const msv_private_record *record) {
    if (!record->cls->state || !msv_image_contains(image, msv_named(record->cls)->record))
        return msv_refuse("the private fields of %s must be in the library that defines it", record->cls->name);
    return msv_add_private_fields(record);
}

static bool load_mixins(const msv_image *image, const msv_mixins_record *record) {
    if (!is_in_this_runtime(image, record->cls))
        return false;
    for (size_t i = 0; i < record->count; i++) {
        if (!is_in_this_runtime(image, record->mixins[i]))
            return false;
        if (!must_wait(image, record->cls) && !msv_mix_in(record->cls, record->mixins[i]))
            return false;
    }
    return true;
}

static void load_conformance(const msv_image *image, msv_conformance *record) {
    if (!record->cls || !must_wait(image, record->cls))
        msv_add_conformance(record);
    msv_offer_conformance(record, image->state != MSV_IMAGE_STAGED);
}

static bool load_claim(msv_image *image, msv_declaration *declaration) {
    bool granted = msv_claim_fast_entry(declaration);
    image->claims += granted;
    return granted;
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

static bool load_record(msv_image *image, void *record, unsigned kind) {
    switch (kind) {
    case MSV_RECORD_SELECTOR:
        return load_claim(image, record);
    case MSV_RECORD_GUARD:
        return msv_add_guard(record);
    case MSV_RECORD_CLASS:
        return is_in_this_runtime(image, ((const msv_class_record *)record)->cls->parent) && msv_define_class(record);
    case MSV_RECORD_PRIVATE:
        return load_private_fields(image, record);
    case MSV_RECORD_DESCRIPTION:
        return ((msv_description *)record)->load(record);
    case MSV_RECORD_METHOD:
        return load_method(image, record);
    case MSV_RECORD_MIXINS:
        return load_mixins(image, record);
    case MSV_RECORD_FINAL:
        return check_final(record);
    default:
        load_conformance(image, record);
        return true;
    }
}

bool msv_load_records(msv_image *image) {
    for (size_t step = 0; step < sizeof load_order / sizeof *load_order; step++)
        EACH_RECORD (void, record, image, load_order[step])
            if (!load_record(image, record, load_order[step]))
                return false;
    return !msv_has_private_fields || msv_check_static_objects(image);
}

static void initialise_classes_in(const msv_image *image) {
    EACH_RECORD (const msv_class_record, record, image, MSV_RECORD_CLASS)
        msv_initialise_if_final(record->cls);
    EACH_RECORD (const msv_method_record, record, image, MSV_RECORD_METHOD)
        if (record->method.selector == msv_reserved.initialise)
            msv_initialise_if_final(record->self_class);
}

/* Any class in source may have a static instance, which the optimiser may have left no trace of. */
void msv_initialise_final_classes(const msv_image *image) {
    if (msv_has_class_hooks && msv_final_methods)
        initialise_classes_in(image);
}

static void check_version(unsigned version, const char *file) {
    if (version != MSV_ABI_VERSION)
        msv_fatal(MSV_OTHER_ABI, file, version, MSV_ABI_VERSION);
}

unsigned msv_abi_version_of(const msv_image *image) {
    for (void *const *each = image->begin; each < image->end; each++)
        if (MSV_TAG_VERSION(msv_tag_of_record(*each)) != MSV_ABI_VERSION)
            return MSV_TAG_VERSION(msv_tag_of_record(*each));
    return MSV_ABI_VERSION;
}

/* Only a library that is loaded with the program can have had its variables copied. */
static void check_for_copied_classes(const msv_image *image) {
    EACH_RECORD (const msv_class_record, record, image, MSV_RECORD_CLASS)
        if (!(record->cls->flags & MSV_CLASS_PRIVATE))
            msv_check_for_copy_of(record->cls, image->path);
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

    msv_image *image = msv_malloc(sizeof *image);
    if (!image)
        msv_fatal("out of memory while loading %s", file);
    *image = (msv_image){.begin = begin, .end = end};
    msv_measure_image(image);
    check_version(msv_abi_version_of(image), msv_name_of(image));
    bool is_program = !image->path[0];
    msv_check_for_other_runtime(is_program);
    if (!is_program && !program_is_loaded)
        check_for_copied_classes(image);
    msv_watch_for_exit(is_program);
    if (msv_is_mapping_a_version)
        msv_keep_mapped(image->path); /* the version needs it, and would take it away without warning */

    msv_enter();
    msv_list_push(&msv_images, &image->node);
    if (is_program) {
        program_is_loaded = true;
        EACH_NODE (node, msv_images)
            ITEM_OF(node, msv_image)->came_with_program = true;
    }
    bool done = msv_load_records(image);
    if (done)
        msv_initialise_final_classes(image);
    msv_leave_and_collect();
    if (!done)
        msv_fatal("cannot load %s", msv_name_of(image));
}

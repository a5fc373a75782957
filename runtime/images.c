/* Images: the program and each shared library, as they are loaded and unloaded.
 * An image's records go in or out in one step under the lock. One that cannot be loaded stops the process, because its
 * code has already been compiled on the strength of those records. */
#include "conformances.h"
#include "slots.h"
#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    msv_node node;
    void *const *begin, *const *end; /* its records */
    uintptr_t low, high;             /* its addresses */
    const char *path;                /* the loader's, and empty for the program */
    bool came_with_program, pin_tried, pinned;
} image;

static msv_node *images; /* newest first */
static bool program_is_loaded;
bool msv_static_objects_known;

static bool contains(const image *loaded, const void *address) {
    return loaded->low <= (uintptr_t)address && (uintptr_t)address < loaded->high;
}

static image *image_of(const void *address) {
    EACH_NODE (node, images)
        if (contains(ITEM_OF(node, image), address))
            return ITEM_OF(node, image);
    return NULL;
}

static bool needs_image(const msv_method *method, const image *loaded) {
    const msv_allocated_method *made = msv_as_allocated(method);
    return made ? contains(loaded, made->origin) || contains(loaded, (const void *)made->destroy) ||
                      contains(loaded, method->context)
                : contains(loaded, method);
}

bool msv_in_same_image(const void *a, const void *b) { return image_of(a) == image_of(b); }

bool msv_came_with_program(const void *address) { return image_of(address) && image_of(address)->came_with_program; }

static const char *name_of(const image *loaded) { return loaded->path[0] ? loaded->path : "the program"; }

static int measure(struct dl_phdr_info *info, size_t size, void *data) {
    (void)size;
    image *loaded = data;
    loaded->path = info->dlpi_name;
    loaded->low = UINTPTR_MAX;
    loaded->high = 0;
    for (const ElfW(Phdr) *segment = info->dlpi_phdr; segment < info->dlpi_phdr + info->dlpi_phnum; segment++) {
        uintptr_t start = info->dlpi_addr + segment->p_vaddr, end = start + segment->p_memsz;
        if (segment->p_type == PT_LOAD) {
            loaded->low = start < loaded->low ? start : loaded->low;
            loaded->high = end > loaded->high ? end : loaded->high;
        }
    }
    return contains(loaded, loaded->begin);
}

static bool is_mixed_in(const msv_class *cls) {
    EACH_NODE (node, cls->mixed_in ? cls->state->dependents : NULL) {
        const msv_edge *edge = ITEM_OF(node, msv_edge);
        if (edge != &edge->from->state->to_parent)
            return true;
    }
    return false;
}

static void check_if_foreign(const image *loaded, const msv_class *cls) {
    if (!contains(loaded, cls))
        msv_check_runtime_of(cls, name_of(loaded));
}

static bool load_method(const image *loaded, msv_method *method) {
    msv_class *cls = msv_record_of(method)->self_class;
    bool is_class_side = method->flags & MSV_METHOD_CLASS_SIDE;
    check_if_foreign(loaded, cls);
    if (!msv_usable(cls) ||
        (!is_class_side && !msv_size_agrees(cls, msv_record_of(method)->self_size, name_of(loaded))))
        return false;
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
    if (twin && twin != msv_reserved.root_dealloc && contains(loaded, twin))
        return msv_refuse("the method %s of %s is defined twice", method->selector->name, cls->name);
    return msv_install(method);
}

static bool load_mixins(const image *loaded, const msv_mixins_record *record) {
    check_if_foreign(loaded, record->cls);
    for (size_t i = 0; i < record->count; i++) {
        check_if_foreign(loaded, record->mixins[i]);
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

static bool load_record(const image *loaded, void *record, unsigned kind) {
    switch (kind) {
    case MSV_RECORD_SELECTOR:
        return msv_claim_fast_entry(record);
    case MSV_RECORD_CLASS:
        check_if_foreign(loaded, ((const msv_class_record *)record)->cls->parent);
        return msv_define_class(record);
    case MSV_RECORD_METHOD:
        return load_method(loaded, record);
    case MSV_RECORD_MIXINS:
        return load_mixins(loaded, record);
    case MSV_RECORD_FINAL:
        return check_final(record);
    default:
        msv_add_conformance(record);
        return true;
    }
}

/* The methods of the image's own classes go with those. */
static void unload_method(const image *loaded, msv_method *method) {
    if (!method->node.back || contains(loaded, msv_record_of(method)->self_class))
        return;
    msv_forget_method(method);
    msv_retire_buried(method->owner, method->selector);
    msv_changed(method->owner, method->selector);
}

static void unload_record(const image *loaded, void *record, unsigned kind) {
    const msv_mixins_record *mixins = record;
    switch (kind) {
    case MSV_RECORD_SELECTOR:
        msv_yield_fast_entry(record);
        break;
    case MSV_RECORD_CLASS:
        msv_withdraw_class(((const msv_class_record *)record)->cls);
        break;
    case MSV_RECORD_CONFORMANCE:
        msv_remove_conformance(record);
        break;
    case MSV_RECORD_METHOD:
        unload_method(loaded, record);
        break;
    case MSV_RECORD_MIXINS:
        for (size_t i = 0; i < mixins->count; i++)
            msv_mix_out(mixins->cls, mixins->mixins[i]);
        break;
    default:
        break;
    }
}

static const unsigned load_order[] = {MSV_RECORD_SELECTOR, MSV_RECORD_CLASS, MSV_RECORD_METHOD,
                                      MSV_RECORD_MIXINS,   MSV_RECORD_FINAL, MSV_RECORD_CONFORMANCE};
enum { STEPS = sizeof load_order / sizeof load_order[0] };

static uint32_t tag_of(const void *record) { return *(const uint32_t *)record; }

static bool load_records(const image *loaded) {
    for (size_t step = 0; step < STEPS; step++)
        for (void *const *each = loaded->begin; each < loaded->end; each++)
            if (MSV_TAG_KIND(tag_of(*each)) == load_order[step] && !load_record(loaded, *each, load_order[step]))
                return false;
    return true;
}

static void check_version(unsigned version, const char *file) {
    if (version != MSV_ABI_VERSION)
        msv_fatal("%s was compiled for Missive ABI version %u, but the runtime has ABI version %d", file, version,
                  MSV_ABI_VERSION);
}

/* Only a library that is loaded with the program can have had its variables copied. */
static void check_for_copied_classes(const image *loaded) {
    for (void *const *each = loaded->begin; each < loaded->end; each++) {
        const msv_class_record *record = *each;
        if (MSV_TAG_KIND(tag_of(record)) == MSV_RECORD_CLASS && !(record->cls->flags & MSV_CLASS_PRIVATE))
            msv_check_for_copy_of(record->cls, loaded->path);
    }
}

void msv_load(unsigned abi_version, const char *file, void *const *begin, void *const *end) {
    check_version(abi_version, file);
    msv_enter();
    bool known = image_of(begin) != NULL;
    msv_leave();
    if (known)
        return;

    image *loaded = malloc(sizeof *loaded);
    if (!loaded)
        msv_fatal("out of memory while loading %s", file);
    *loaded = (image){.begin = begin, .end = end};
    dl_iterate_phdr(measure, loaded);
    for (void *const *each = begin; each < end; each++)
        check_version(MSV_TAG_VERSION(tag_of(*each)), name_of(loaded));
    bool is_program = !loaded->path[0];
    msv_check_for_other_runtime(is_program);
    if (!is_program && !program_is_loaded)
        check_for_copied_classes(loaded);
    msv_watch_for_exit(is_program);

    msv_enter();
    msv_list_push(&images, &loaded->node);
    if (is_program) {
        program_is_loaded = true;
        EACH_NODE (node, images)
            ITEM_OF(node, image)->came_with_program = true;
    }
    bool done = load_records(loaded);
    msv_leave();
    if (!done)
        msv_fatal("cannot load %s", name_of(loaded));
}

/* Descendants go first, so that none has to be moved up. Withdrawing makes no walk that needs next_in_order. */
static void withdraw_own_classes(const image *loaded) {
    msv_class *newest = NULL;
    EACH_LISTED (cls, msv_all_classes())
        if (!(cls->flags & MSV_CLASS_META) && contains(loaded, cls->object)) {
            cls->state->next_in_order = newest;
            newest = cls;
        }
    for (msv_class *cls = newest, *next; cls; cls = next) {
        next = cls->state->next_in_order;
        msv_withdraw_own_class(cls);
    }
}

static void sweep_methods(msv_node *list, const image *loaded) {
    EACH_NODE (node, list) {
        msv_allocated_method *made = ITEM_OF(node, msv_allocated_method);
        if (needs_image(&made->method, loaded))
            msv_discard_method(made);
    }
}

/* Takes away what was made at run time and points into the image. */
static void sweep(const image *loaded) {
    if (msv_static_objects_known) {
        withdraw_own_classes(loaded);
        msv_clear_weak_between(loaded->low, loaded->high);
    }
    sweep_methods(msv_allocated_in_force, loaded);
    sweep_methods(msv_allocated_retired, loaded);
}

static void drop_handlers(const image *loaded) {
    if (contains(loaded, (const void *)ACQUIRE(msv_current_error_handler)))
        msv_set_error_handler(NULL);
    if (contains(loaded, (const void *)ACQUIRE(msv_current_unhandled_handler)))
        msv_set_unhandled_handler(NULL);
}

/* Contexts go first, while the image's classes can still serve their destructors. */
void msv_unload(void *const *begin) {
    msv_enter();
    image *loaded = image_of(begin);
    if (!loaded || loaded->pinned) {
        msv_leave();
        return;
    }
    for (sweep(loaded); msv_has_errands; sweep(loaded)) {
        msv_leave();
        msv_enter();
    }
    for (size_t step = STEPS; step-- > 0;)
        for (void *const *each = loaded->end; each-- > loaded->begin;)
            if (MSV_TAG_KIND(tag_of(*each)) == load_order[step])
                unload_record(loaded, *each, load_order[step]);
    msv_list_remove(&loaded->node);
    drop_handlers(loaded);
    msv_leave();
    free(loaded);
}

/* The path is copied, since another thread may be unloading the image. */
static bool next_to_pin(char path[PATH_MAX]) {
    bool found = false;
    msv_enter();
    EACH_NODE (node, images) {
        image *loaded = ITEM_OF(node, image);
        if (!found && !loaded->pin_tried) {
            found = loaded->pin_tried = true;
            (void)snprintf(path, PATH_MAX, "%s", loaded->path);
        }
    }
    msv_leave();
    return found;
}

static void mark_pinned(const char *path) {
    msv_enter();
    EACH_NODE (node, images)
        ITEM_OF(node, image)->pinned |= strcmp(ITEM_OF(node, image)->path, path) == 0;
    msv_leave();
}

/* A statically linked program has no libraries to pin, and should not be made to carry the loader. */
#pragma weak dlopen

/* A pinned image is never withdrawn, so it is marked only once the loader has agreed not to unmap it. */
void msv_pin_images(void) {
    char path[PATH_MAX];
    while (next_to_pin(path))
        if (!path[0] || dlopen(path, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE))
            mark_pinned(path);
}

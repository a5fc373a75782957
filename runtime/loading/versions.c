/* Staging one version of a library: copy it, map it, check its records, and only then run its constructors.
 * Its own classes work from then on. What it has for other images waits for switch.c. */
#include "loading.h"
#include <dlfcn.h>
#include <unistd.h>

/* dlerror names the copy, which means nothing to the user. */
static const char *without_name(const char *message, const char *name) {
    size_t length = strlen(name);
    return strncmp(message, name, length) == 0 && message[length] == ':' ? message + length + strlen(": ") : message;
}

static void *map_copy(msv_copy *copy, const char *path, msv_outline *outline) {
    const char *problem = msv_disarm(copy->descriptor, outline);
    void *handle = NULL;
    if (!problem) {
        if (outline->uses_origin)
            msv_move_copy_beside(copy, path);
        msv_is_mapping_a_version = true;
        handle = dlopen(copy->name, RTLD_NOW | RTLD_LOCAL);
        msv_is_mapping_a_version = false;
    }
    if (!handle)
        msv_report("cannot load %s: %s", path, problem ? problem : without_name(dlerror(), copy->name));
    msv_unname_copy(copy);
    return handle;
}

static void *symbol_in(void *handle, const char *name) {
    void *address = dlsym(handle, name);
    if (!address)
        dlerror();
    return address;
}

/* The dynamic linker looks among the process's symbols, and then among the library's. */
static bool would_use_this_runtime(void *handle) {
    void *root = symbol_in(RTLD_DEFAULT, "msv_classes_by_tag");
    if (!root)
        root = symbol_in(handle, "msv_classes_by_tag");
    return !root || root == msv_classes_by_tag;
}

static bool is_for_this_runtime(const msv_image *image, void *handle, const msv_outline *outline) {
    if (msv_abi_version_of(image) != MSV_ABI_VERSION)
        return msv_report("cannot load %s: " MSV_OTHER_ABI, image->path, "it", msv_abi_version_of(image),
                          MSV_ABI_VERSION);
    if (outline->has_runtime || !would_use_this_runtime(handle))
        return msv_report("cannot load %s: it would use another copy of the runtime: "
                          "link the program and its libraries with libmissive.so",
                          image->path);
    return true;
}

static msv_image image_for(const struct link_map *map, const msv_outline *outline, const char *path) {
    void *const *records = (void *const *)(map->l_addr + outline->records.address);
    msv_image measured = {.begin = records};
    msv_measure_image(&measured);
    return (msv_image){.begin = records,
                       .end = records + outline->records.size / sizeof *records,
                       .low = map->l_addr + outline->start,
                       .high = map->l_addr + outline->end,
                       .path = path,
                       .segments = measured.segments,
                       .segment_count = outline->records.size ? measured.segment_count : 0,
                       .bias = measured.bias,
                       .state = MSV_IMAGE_STAGED,
                       .stager = pthread_self(),
                       .pin_tried = true};
}

static int compare_classes(const void *a, const void *b) {
    const msv_class_record *first = ((const msv_reloadable *)a)->record, *second = ((const msv_reloadable *)b)->record;
    int order = strcmp(first->cls->name, second->cls->name);
    return order ? order : strcmp(first->file, second->file);
}

static msv_version *new_version(const msv_image *image) {
    size_t most_classes = 0;
    EACH_RECORD (const msv_class_record, record, image, MSV_RECORD_CLASS)
        most_classes++;
    msv_version *version =
        msv_malloc(sizeof *version + most_classes * sizeof(msv_reloadable) + strlen(image->path) + 1);
    if (!version)
        return NULL;
    *version = (msv_version){.image = *image};
    version->image.path = memcpy(version->classes + most_classes, image->path, strlen(image->path) + 1);
    EACH_RECORD (const msv_class_record, record, image, MSV_RECORD_CLASS)
        if (msv_image_contains(image, record->cls))
            version->classes[version->class_count++] = (msv_reloadable){record, &version->image, NULL};
    qsort(version->classes, version->class_count, sizeof *version->classes, compare_classes);
    return version;
}

static void make_reloadable(msv_version *version) {
    for (msv_reloadable *each = version->classes; each < version->classes + version->class_count; each++) {
        msv_class *cls = each->record->cls;
        msv_named(cls)->reloadable = each;
        cls->flags |= MSV_CLASS_RELOADABLE;
    }
}

static bool add_records(msv_version *version, const msv_library *library) {
    msv_list_push(&msv_images, &version->image.node);
    msv_list_push(&msv_watched_images, &version->image.watched);
    if (!msv_load_records(&version->image))
        return false;
    for (size_t i = 0; i < version->class_count; i++)
        msv_name_layout(version->classes[i].record->cls, library->serial);
    if (!msv_try_switch(library->version, version))
        return false;
    make_reloadable(version);
    return true;
}

static msv_version *accept_image(const msv_image *image, const msv_library *library, void *handle, int descriptor) {
    msv_enter();
    msv_version *version = new_version(image);
    if (version && add_records(version, library)) {
        version->handle = handle;
        version->descriptor = descriptor;
        version->unmaps_when_idle = library->flags & MSV_UNMAP_WHEN_IDLE;
        msv_initialise_final_classes(&version->image);
        msv_leave_and_collect();
        return version;
    }
    if (version)
        msv_remove_image(&version->image);
    else
        msv_refuse_memory();
    msv_free(version);
    msv_refuse_to_load(image->path);
    msv_leave_and_collect();
    return NULL;
}

static msv_version *stage_mapped(const msv_library *library, const char *path, void *handle, int descriptor,
                                 const msv_outline *outline) {
    struct link_map *map;
    dlinfo(handle, RTLD_DI_LINKMAP, &map);
    msv_image image = image_for(map, outline, path);
    msv_version *version =
        is_for_this_runtime(&image, handle, outline) ? accept_image(&image, library, handle, descriptor) : NULL;
    if (version && !msv_construct(map, outline)) {
        msv_enter();
        version->image.pinned = true;
        msv_leave();
    }
    return version;
}

msv_version *msv_stage_version(const msv_library *library, const char *path) {
    msv_copy copy;
    if (!msv_copy_file(&copy, path))
        return NULL;
    msv_outline outline;
    void *handle = map_copy(&copy, path, &outline);
    msv_version *version = handle ? stage_mapped(library, path, handle, copy.descriptor, &outline) : NULL;
    if (handle && !version)
        dlclose(handle);
    if (!version)
        close(copy.descriptor);
    return version;
}

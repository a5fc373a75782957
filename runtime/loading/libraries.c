/* The loader's calls. A library has one version in force, which each call stages (versions.c), switches (switch.c) or
 * retires (retired.c). */
#include "loading.h"
#include <dlfcn.h>

/* Its constructors may have changed anything, so the switch can still be refused. It is then retired as if it had been live. */
static bool load_next_version(msv_library *library, const char *path) {
    if (!path)
        return msv_report("a library needs a path");
    TAKE_TURN();
    msv_version *next = msv_stage_version(library, path);
    if (!next)
        return false;
    msv_enter();
    msv_version *old = library->version;
    bool done = msv_switch(old, next) || msv_refuse_to_load(path);
    if (done)
        library->version = next;
    if (old || !done)
        msv_retire_version(done ? old : next);
    msv_leave_and_collect();
    msv_unload_idle_versions();
    return done;
}

static msv_library *new_library(unsigned flags) {
    msv_enter();
    msv_library *library = msv_malloc(sizeof *library);
    if (library)
        *library = (msv_library){.serial = msv_next_serial(), .flags = flags};
    else
        msv_refuse_memory();
    msv_scopes_matter = true;
    msv_reclaim_libraries = msv_unload_idle_versions;
    msv_leave();
    return library;
}

msv_library *msv_library_open(const char *path, unsigned flags) {
    if (flags & ~MSV_UNMAP_WHEN_IDLE) {
        msv_report("msv_library_open has no flag %#x", flags & ~MSV_UNMAP_WHEN_IDLE);
        return NULL;
    }
    if (flags & MSV_UNMAP_WHEN_IDLE)
        msv_prepare_fence();
    msv_library *library = new_library(flags);
    if (library && load_next_version(library, path))
        return library;
    msv_free(library);
    return NULL;
}

static bool is_library(const msv_library *library) {
    return library || msv_report("a library was expected, but NULL was given");
}

msv_library *msv_library_replace(msv_library *library, const char *path) {
    return is_library(library) && load_next_version(library, path) ? library : NULL;
}

void msv_library_close(msv_library *library) {
    if (!library)
        return;
    msv_enter();
    msv_switch(library->version, NULL);
    msv_retire_version(library->version);
    msv_free(library);
    msv_leave_and_collect();
    msv_unload_idle_versions();
}

void *msv_library_symbol(msv_library *library, const char *name) {
    if (!is_library(library))
        return NULL;
    MSV_WORK_SCOPE();
    msv_enter();
    const msv_version *version = library->version;
    msv_leave();
    void *address = name ? dlsym(version->handle, name) : NULL;
    if (!address) {
        dlerror();
        msv_report("%s has no symbol %s", version->image.path, name ? name : "without a name");
    }
    return address;
}

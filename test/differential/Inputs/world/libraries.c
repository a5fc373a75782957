/* Loads and unloads the libraries that lie beside the program. They have written methods, and functions to set. */
#include "state.h"
#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

static struct {
    void *handle;
    program code;
} libraries[LIBRARIES];

static void *required(void *result) {
    if (!result) {
        (void)fprintf(stderr, "%s\n", dlerror());
        exit(1);
    }
    return result;
}

void load_any_library(void) {
    size_t library = below(LIBRARIES);
    if (libraries[library].handle)
        return;
    char path[PATH_MAX], symbol[64];
    (void)snprintf(path, sizeof path, "%s.library%zu.so", program_path, library);
    (void)snprintf(symbol, sizeof symbol, "p%lu_describe_library%zu", world.seed, library);
    libraries[library].handle = required(dlopen(path, RTLD_NOW | RTLD_LOCAL));
    description *describe = (description *)required(dlsym(libraries[library].handle, symbol));
    describe(&libraries[library].code);
    counted(true);
}

void unload_library(unsigned library) {
    if (!libraries[library].handle)
        return;
    forget_methods_saved_from(library);
    counted(dlclose(libraries[library].handle) == 0);
    memset(&libraries[library], 0, sizeof libraries[library]);
}

unsigned loaded_libraries(void) {
    unsigned loaded = 0;
    for (unsigned library = 0; library < LIBRARIES; library++)
        if (libraries[library].handle)
            loaded |= 1U << library;
    return loaded;
}

const program *any_loaded_code(void) {
    const program *code = &libraries[below(LIBRARIES)].code;
    return code->offer_count ? code : &world.current;
}

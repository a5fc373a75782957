/* Telling exit from dlclose. Both run an image's destructors, but at exit other threads may still be sending, so
 * nothing may be withdrawn. The images are therefore pinned as exit begins.
 * Exit handlers run newest first, and the one that runs destructors is registered just before the program's own
 * constructors. So the handler here is registered anew at each load, up to the program's own. For libraries loaded
 * earlier than that, under a program that does not use Missive itself, a destructor of the main thread stands in. */
#include "loading.h"
#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

int __cxa_atexit(void (*handler)(void *), void *argument, void *owner);
void __cxa_finalize(void *owner);
int __cxa_thread_atexit_impl(void (*handler)(void *), void *argument, void *address_in_image);

bool msv_is_exiting;
static bool watching_main_thread; /* its address also names the owner of the handler */
static _Thread_local bool renewing;

/* The path is copied, since another thread may be unloading the image. */
static bool next_to_pin(char path[PATH_MAX]) {
    bool found = false;
    msv_enter();
    EACH_NODE (node, msv_images) {
        msv_image *image = ITEM_OF(node, msv_image);
        if (!found && !image->pin_tried) {
            found = image->pin_tried = true;
            (void)snprintf(path, PATH_MAX, "%s", image->path);
        }
    }
    msv_leave();
    return found;
}

static void mark_pinned(const char *path) {
    msv_enter();
    EACH_NODE (node, msv_images)
        ITEM_OF(node, msv_image)->pinned |= strcmp(ITEM_OF(node, msv_image)->path, path) == 0;
    msv_leave();
}

/* A statically linked program has no libraries to pin, and should not be made to carry the loader. */
#pragma weak dlopen

bool msv_keep_mapped(const char *path) { return dlopen(path, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE) != NULL; }

/* A pinned image is never withdrawn, so it is marked only once the loader has agreed not to unmap it. */
static void pin_images(void) {
    __atomic_store_n(&msv_is_exiting, true, __ATOMIC_SEQ_CST);
    char path[PATH_MAX];
    while (next_to_pin(path))
        if (!path[0] || msv_keep_mapped(path))
            mark_pinned(path);
}

static void on_exit_begun(void *unused) {
    (void)unused;
    if (!renewing)
        pin_images();
}

/* The runtime may have been linked into a library that is being unloaded. */
__attribute__((destructor)) static void stop_watching(void) {
    renewing = true;
    __cxa_finalize(&watching_main_thread);
    renewing = false;
}

/* The loader runs constructors one at a time. Renewing stops when it can, since in glibc it may crash if another thread
 * is running the exit handlers. */
void msv_watch_for_exit(bool loading_program) {
    static bool settled;
    if (settled)
        return;
    settled = loading_program;
    stop_watching();
    __cxa_atexit(on_exit_begun, NULL, &watching_main_thread);
    if (!watching_main_thread && gettid() == getpid()) {
        watching_main_thread = true;
        /* Such a destructor keeps its library loaded, so it is libc's own, and runs the handler if that is still there. */
        __cxa_thread_atexit_impl(__cxa_finalize, &watching_main_thread, (void *)__cxa_finalize);
    }
}

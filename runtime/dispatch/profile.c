/* Profiling builds: count each site's sends, misses and classes, and append them to the profile at exit.
 * The counters own copies of their text, so they outlive an unloaded library or a disposed class. They are under the
 * runtime lock. A run is appended whole, under a lock on the file, so runs merge by sharing one. */
#include "../../msvprof/format.h"
#include "dispatch.h"
#include <errno.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/file.h>

enum { MAX_CLASSES = 32 };

typedef struct class_count {
    struct class_count *next;
    uint64_t sends;
    bool is_meta;
    char name[];
} class_count;

typedef struct msv_counters {
    uint64_t misses, sends;
    const msv_class *first[MSV_DEFAULT_WAYS]; /* the classes that it met first, only ever compared */
    struct msv_counters *next;
    class_count *classes;
    char label[];
} counters;

static counters *all_counters;

static void write_class(FILE *file, const class_count *seen) {
    (void)fprintf(file, MSVPROF_CLASS "\t%" PRIu64 "\t%c", seen->sends,
                  seen->is_meta ? MSVPROF_CLASS_MARK : MSVPROF_INSTANCE_MARK);
    for (const unsigned char *letter = (const unsigned char *)seen->name; *letter; letter++)
        (void)fputs(msvprof_escape(*letter).text, file);
    (void)fputc('\n', file);
}

static void write_run(FILE *file) {
    size_t count = 0;
    (void)fprintf(file, MSVPROF_RUN "\t%d\n", MSVPROF_VERSION);
    msv_enter();
    for (const counters *site = all_counters; site; site = site->next, count++) {
        (void)fprintf(file, MSVPROF_SITE "\t%s\t%" PRIu64 "\t%" PRIu64 "\n", site->label, site->sends, site->misses);
        for (const class_count *seen = site->classes; seen; seen = seen->next)
            write_class(file, seen);
    }
    msv_leave();
    (void)fprintf(file, MSVPROF_END "\t%zu\n", count);
}

static void write_profile(void) {
    const char *path = secure_getenv("MISSIVE_PROFILE");
    path = path && *path ? path : MSVPROF_DEFAULT_PATH;
    FILE *file = fopen(path, "ae");
    bool written = file && flock(fileno(file), LOCK_EX) == 0;
    if (written) {
        write_run(file);
        written = !ferror(file);
    }
    if (file)
        written &= fclose(file) == 0;
    if (!written)
        msv_report("cannot write the profile %s: %s", path, strerror(errno));
}

/* A child of fork reports only what it sends itself. */
static void forget_counts(void) {
    for (counters *site = all_counters; site; site = site->next) {
        site->sends = site->misses = 0;
        for (class_count *seen = site->classes; seen; seen = seen->next)
            seen->sends = 0;
    }
}

static void arrange_writing(void) {
    pthread_atfork(NULL, NULL, forget_counts);
    if (atexit(write_profile) != 0)
        msv_report("cannot arrange to write the profile at exit");
}

static void add_counters(msv_counted_send *site) {
    size_t size = strlen(site->label) + 1;
    counters *made = site->counters ? NULL : msv_calloc(1, sizeof *made + size);
    if (!made)
        return;
    memcpy(made->label, site->label, size);
    made->next = all_counters;
    all_counters = made;
    site->counters = made;
}

/* Classes past the limit are counted only in the site's total. */
static void count_class(counters *site, const msv_class *cls) {
    bool is_meta = cls->flags & MSV_CLASS_META;
    class_count **place = &site->classes;
    for (size_t known = 1; *place; known++) {
        if ((*place)->is_meta == is_meta && strcmp((*place)->name, cls->name) == 0)
            break;
        if (known == MAX_CLASSES)
            return;
        place = &(*place)->next;
    }
    if (!*place) {
        size_t size = strlen(cls->name) + 1;
        *place = msv_calloc(1, sizeof **place + size);
        if (!*place)
            return;
        (*place)->is_meta = is_meta;
        memcpy((*place)->name, cls->name, size);
    }
    (*place)->sends++;
}

/* A miss is a send that a site's two ways would not take: one to any but the first two classes, or the first to those. */
static void count_miss(counters *site, const msv_class *cls) {
    if (cls == site->first[0] || cls == site->first[1])
        return;
    site->misses++;
    if (!site->first[1])
        site->first[site->first[0] ? 1 : 0] = cls;
}

void msv_count_send(const void *receiver, msv_counted_send *site) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, arrange_writing);
    const msv_class *cls = msv_settled_isa(receiver);
    msv_enter();
    if (!site->counters)
        for (uint32_t i = 0; i < site->array_length; i++)
            add_counters(site - site->index + i);
    counters *counted = site->counters;
    if (counted && cls) {
        counted->sends++;
        count_miss(counted, cls);
        count_class(counted, cls);
    }
    msv_leave();
}

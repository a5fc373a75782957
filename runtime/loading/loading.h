/* Programs and libraries, as they come and go. */
#ifndef MISSIVE_RUNTIME_LOADING_H
#define MISSIVE_RUNTIME_LOADING_H

#include "../changes/changes.h"
#include "../values/values.h"
#include <link.h>

#pragma GCC visibility push(hidden)

static inline uint32_t msv_tag_of_record(const void *record) { return *(const uint32_t *)record; }

/* Walks the image's records of one kind. Only `return` leaves it early. */
#define EACH_RECORD(Type, each, image, kind)                                                      \
    for (void *const *each##_place = (image)->begin; each##_place < (image)->end; each##_place++) \
        for (Type *each = *each##_place; each && MSV_TAG_KIND(msv_tag_of_record(each)) == (kind); each = NULL)

/* load.c */
#define MSV_OTHER_ABI "%s was compiled for Missive ABI version %u, but the runtime has ABI version %d"
unsigned msv_abi_version_of(const msv_image *image); /* the runtime's, unless some record has another */
extern _Thread_local bool msv_is_mapping_a_version;
bool msv_load_records(msv_image *image);                          /* locked */
bool msv_load_method(const msv_image *image, msv_method *method); /* locked; for one that was left to wait */

/* unload.c, all locked */
bool msv_needs_image(const msv_method *method, const msv_image *image);
void msv_retire_slots_once(msv_class *cls,
                           uint64_t since); /* a serial number, after which only this has walked the classes */
void msv_sweep_retired_methods(const msv_image *image);
bool msv_drop_handlers(const msv_image *image); /* false if it had none */
void msv_remove_image(msv_image *image);        /* may unlock meanwhile, and leaves garbage */

/* static_objects.c, locked. Refuses an image that has a static instance of a class with private fields. */
bool msv_check_static_objects(const msv_image *newest);
void msv_initialise_final_classes(const msv_image *image); /* may unlock meanwhile */

/* claims.c, all locked */
bool msv_claim_fast_entry(msv_declaration *declaration);
void msv_yield_fast_entry(const msv_declaration *declaration);

/* duplicates.c */
#define MSV_RUNTIME_NOTE ".note.missive"
#define MSV_TWO_RUNTIMES                                              \
    "this process has two copies of the runtime, one of them in %s: " \
    "link the program and its libraries with libmissive.so"
void msv_check_for_other_runtime(bool loading_program);              /* stops the process if it finds one */
void msv_check_for_copy_of(const msv_class *cls, const char *image); /* likewise */
bool msv_check_runtime_of(const msv_class *cls, const char *image);  /* locked */

/* exit.c */
extern bool msv_is_exiting; /* it is read with no lock */
bool msv_keep_mapped(const char *path);
void msv_watch_for_exit(bool loading_program);

/* ---- msv_library_open and its kin ---- */

/* copies.c */
typedef struct {
    int descriptor;
    char *name; /* for dlopen, which has never seen it */
    bool has_directory_entry;
} msv_copy;
bool msv_copy_file(msv_copy *copy, const char *path);        /* reports any failure */
void msv_move_copy_beside(msv_copy *copy, const char *path); /* if it can */
void msv_unname_copy(msv_copy *copy);

/* elf.c */
typedef struct {
    uintptr_t address; /* in the library, before it is relocated */
    size_t size;
} msv_span;
typedef struct {
    msv_span records, constructors, made_read_only;
    uintptr_t start, end; /* of its segments, which are in order */
    size_t size_of_destructors;
    bool has_runtime, uses_origin;
} msv_outline;
const char *msv_disarm(int descriptor, msv_outline *outline); /* NULL, or what is wrong with the file */
bool msv_construct(const struct link_map *map,
                   const msv_outline *outline); /* false if dlclose will not run the destructors */

/* versions.c */
typedef struct {
    msv_image image; /* first, so that freeing it frees the rest */
    void *handle;
    int descriptor; /* of the copy, kept open for debuggers until it is withdrawn */
    bool unmaps_when_idle;
    uint64_t epoch; /* once it is withdrawn: only a scope of an earlier one may be inside it */
    size_t class_count;
    msv_reloadable classes[]; /* by name, and then by file; its path follows */
} msv_version;
struct msv_library {
    msv_version *version; /* locked */
    uint64_t serial;
    unsigned flags;
};
msv_version *msv_stage_version(const msv_library *library, const char *path);

/* switch.c, all locked. Either version may be NULL. */
bool msv_try_switch(msv_version *old, msv_version *next); /* changes nothing */
bool msv_switch(msv_version *old, msv_version *next);
bool msv_withdraw_leftovers(msv_version *version); /* false if it found none that a send could have reached */

/* successors.c, all locked */
void msv_pass_instances_on(msv_version *old, msv_version *next);
void msv_release_classes(msv_version *version);
bool msv_has_instances(const msv_version *version);

/* retired.c */
void msv_retire_version(msv_version *version); /* locked */
void msv_unload_idle_versions(void);

/* turns.c */
bool msv_take_turn(void);
void msv_end_turn(const bool *taken);
#define TAKE_TURN() bool turn __attribute__((cleanup(msv_end_turn), unused)) = msv_take_turn()

#pragma GCC visibility pop

#endif

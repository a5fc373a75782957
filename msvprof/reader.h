/* Reading a profile, for the pass and for missive-report. It needs no LLVM. */
#ifndef MISSIVE_MSVPROF_READER_H
#define MISSIVE_MSVPROF_READER_H

#include "format.h"
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    const char *name; /* after MSVPROF_INSTANCE_MARK or MSVPROF_CLASS_MARK */
    uint64_t sends;
} profile_class;

typedef struct {
    const char *module, *function; /* the file that was compiled, without its folder, and the function in it */
    uint64_t shape, place;
    const char *file; /* where the send is written */
    uint64_t line;
    const char *selector, *spelling;
    uint64_t fast_entry; /* counted from 1, or 0 */
    uint64_t sends, misses;
    profile_class *classes; /* most sent to first */
    size_t class_count;
} profile_site;

typedef struct {
    profile_site *sites; /* all runs merged, in the order of compare_profile_sites */
    size_t site_count;
    uint64_t sends;
    char *text;
    char error[200];
} profile;

/* On failure, `error` says why and on which line. Either way the caller frees the profile. */
bool parse_profile(profile *result, const char *text, size_t size);
bool read_profile(profile *result, const char *path);
void free_profile(profile *);

int compare_profile_sites(const void *a, const void *b); /* by module, function, shape and place */

#endif

/* Programs and libraries, as they come and go. */
#ifndef MISSIVE_RUNTIME_LOADING_H
#define MISSIVE_RUNTIME_LOADING_H

#include "../changes/changes.h"
#include "../values/values.h"

#pragma GCC visibility push(hidden)

/* load.c: the kinds of record, in the order in which they are loaded. They are unloaded in reverse. */
enum { MSV_LOAD_STEPS = 7 };
extern const unsigned msv_load_order[MSV_LOAD_STEPS];
static inline uint32_t msv_tag_of_record(const void *record) { return *(const uint32_t *)record; }

/* claims.c, all locked */
bool msv_claim_fast_entry(msv_declaration *declaration);
void msv_yield_fast_entry(const msv_declaration *declaration);

/* duplicates.c: each stops the process if it finds one. */
void msv_check_for_other_runtime(bool loading_program);
void msv_check_runtime_of(const msv_class *cls, const char *image);
void msv_check_for_copy_of(const msv_class *cls, const char *image);

/* exit.c */
void msv_watch_for_exit(bool loading_program);

#pragma GCC visibility pop

#endif

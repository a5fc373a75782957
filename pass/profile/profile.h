/* Profiles, as the stages see them. docs/profiles.md gives the file format. */
#ifndef MISSIVE_PASS_PROFILE_H
#define MISSIVE_PASS_PROFILE_H

#include "model/model.h"

enum { PROFILE_SHARES = 1000 }; /* shares of a site's sends are in thousandths */

typedef struct {
    class_info *cls; /* NULL if it is out of sight */
    uint32_t share;
} seen_class;

typedef struct {
    heat warmth; /* RARE, WARM or HOT */
    unsigned ways;
    LIST(seen_class) classes; /* most sent to first */
    uint32_t unlisted_share;
} site_profile;

/* A profile knows a send by its file, its function, and its place among that function's sends. The shape is a hash of
 * those sends' selectors, which tells when the places have shifted. */
const char *source_file(program *);
send_list profiled_sends(program *, LLVMValueRef function, uint32_t *shape);

void count_sends(program *);   /* instruments every send */
void apply_profile(program *); /* leaves a NOTE_PROFILE on each send that the profile knows */
bool read_site_profile(program *, const send *, site_profile *);

#endif

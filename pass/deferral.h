/* Leaving the lowering to the linker. */
#ifndef MISSIVE_DEFERRAL_H
#define MISSIVE_DEFERRAL_H

#include "pass.h"

bool is_for_full_lto(const program *);
bool has_jump_tables(const program *);
bool is_native_half(const program *); /* of a fat object, whose bitcode has been set aside already */
void mark_unlowered(program *);
void unmark_unlowered(program *);

#endif

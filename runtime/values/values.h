/* Value types, existentials and conformances. */
#ifndef MISSIVE_RUNTIME_VALUES_H
#define MISSIVE_RUNTIME_VALUES_H

#include "../classes/classes.h"

#pragma GCC visibility push(hidden)

/* conformances.c, all locked */
void msv_add_conformance(msv_conformance *record);
void msv_remove_conformance(msv_conformance *record);

#pragma GCC visibility pop

#endif

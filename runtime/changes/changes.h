/* Changing a class: its methods, its parent and its mixins. Each change retires the slots that it affects. */
#ifndef MISSIVE_RUNTIME_CHANGES_H
#define MISSIVE_RUNTIME_CHANGES_H

#include "../objects/objects.h"

#pragma GCC visibility push(hidden)

/* redefine.c, all locked */
bool msv_install(msv_method *method);
void msv_discard_method(msv_allocated_method *made); /* forgets it, and retires the slots that may hold it */

/* finals.c, locked. A NULL selector stands for every selector. */
bool msv_finals_hold(msv_class *cls, const msv_selector *selector);

/* reshape.c, all locked */
void msv_move_class(msv_class *cls, msv_class *parent);
bool msv_mix_in(msv_class *cls, msv_class *mixin);
bool msv_mix_out(msv_class *cls, msv_class *mixin);
bool msv_release_later(msv_class *cls, void *object);

#pragma GCC visibility pop

#endif

/* Changing a class: its methods, its parent and its mixins. Each change retires the slots that it affects. */
#ifndef MISSIVE_RUNTIME_CHANGES_H
#define MISSIVE_RUNTIME_CHANGES_H

#include "../objects/objects.h"

#pragma GCC visibility push(hidden)

/* redefine.c, all locked */
bool msv_install(msv_method *method);

/* reclaim.c, locked. The loader sets this, so that a program that does not use it need not carry it. */
extern void (*msv_reclaim_libraries)(void);

/* finals.c, locked. A NULL selector stands for every selector. */
bool msv_finals_hold(msv_class *cls, const msv_selector *selector);

/* reshape.c, all locked */
void msv_prepare_again(msv_class *cls); /* it and all that inherit from it may have another initialiser or allocator */
void msv_move_class(msv_class *cls, msv_class *parent);
void msv_move_to_next_version(msv_class *cls, msv_class *parent);
void msv_replace_mixin(msv_class *cls, msv_class *former, msv_class *mixin); /* which may be NULL */
bool msv_mix_in(msv_class *cls, msv_class *mixin);
bool msv_mix_out(msv_class *cls, msv_class *mixin);
bool msv_release_later(msv_class *cls, void *object);

#pragma GCC visibility pop

#endif

/* Value types, existentials, conformances and descriptions. */
#ifndef MISSIVE_RUNTIME_VALUES_H
#define MISSIVE_RUNTIME_VALUES_H

#include "../objects/objects.h"

#pragma GCC visibility push(hidden)

/* answers.c. The subject stands for a type or a class. */
bool msv_recall_answer(uintptr_t subject, const msv_protocol *protocol, const void **answer);
void msv_remember_answer(uintptr_t subject, const msv_protocol *protocol, const void *answer); /* locked */

/* conformances.c, all locked */
void msv_add_conformance(msv_conformance *record);
void msv_offer_conformance(msv_conformance *record, bool is_offered);
void msv_remove_conformance(msv_conformance *record);

/* owned_fields.c, all locked */
bool msv_add_releaser(msv_description *description); /* refuses owned fields that overlap any others */
void msv_remove_releaser(msv_description *description);

static inline size_t msv_elements_in(const msv_field *field) { return field->length ? field->length : 1; }

#pragma GCC visibility pop

#endif

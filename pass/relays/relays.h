/* Relays: the functions that the macros make a send call. They are kept whole while the other stages need to see the
 * sends, and dropped afterwards if nothing calls them. */
#ifndef MISSIVE_PASS_RELAYS_H
#define MISSIVE_PASS_RELAYS_H

#include "model/model.h"

void prepare_sends(program *);                        /* prepare.c */
void inline_relays(program *, LLVMValueRef function); /* prepare.c: for the sends that are not plain */
void promote_gate_calls(program *);                   /* gates.c */
void ease_stepping(program *);                        /* stepping.c */
void add_shared_declarations(program *);              /* declarations.c: before a ThinLTO link */
void finish_declarations(program *);                  /* declarations.c */
void give_shared_symbol(program *, LLVMValueRef global, const char *symbol); /* declarations.c: one copy in an image */
void share_registration(program *);
void register_records(program *, value_list records, const char *list_name);
void register_finals(program *); /* registration.c */

#endif

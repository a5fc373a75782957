/* Generics and existentials. Each stage finds its work by the names that the headers give, so a module with none costs
 * a few lookups. */
#ifndef MISSIVE_PASS_GENERICS_H
#define MISSIVE_PASS_GENERICS_H

#include "model/model.h"

/* generics.c */
typedef enum {
    BEFORE_INLINER,
    BEFORE_LINK, /* likewise, but the linker will see to the functions that other files can call */
    AFTER_INLINER
} generic_timing;
void specialise_generics(program *, generic_timing);
bool may_be_generic(LLVMValueRef callee); /* the runtime and the headers' helpers take tables too */

/* thin.c */
bool offer_generics(program *); /* says whether there are any */
void withdraw_generics(program *);

/* existentials.c */
void expose_existentials(program *);

/* tables.c */
bool is_in_table(program *, LLVMValueRef argument); /* whether it points into a table whose contents are in sight */
bool are_equal_tables(program *, LLVMValueRef a, LLVMValueRef b); /* either may be NULL */
const char *type_name(program *, LLVMValueRef table);
value_list users_of_tables(program *);

#endif

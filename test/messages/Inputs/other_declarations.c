/* Declares a selector of disputes.c's with another sign and another pointer. */
#include <missive.h>

MSV_SELECTOR(unsigned long, disputed, void *, int);

void use_other_declarations(void);
void use_other_declarations(void) { MSV_SELECTOR_OF(disputed); }

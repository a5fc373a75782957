/* Claims to the entries of the fast table. An entry belongs to one selector for as long as any loaded file claims it. */
#include "loading.h"

static struct {
    msv_selector *selector;
    size_t files;
} claims[MSV_FAST_ENTRIES];

bool msv_claim_fast_entry(msv_declaration *declaration) {
    int entry = declaration->fast_entry;
    if (entry < MSV_RESERVED_FAST_ENTRIES)
        return true; /* the runtime's, for good */
    msv_selector *selector = msv_intern_declaration(declaration), *holder = claims[entry].selector;
    if (!selector)
        return false;
    if (holder && holder != selector)
        return msv_refuse("fast index %d is claimed by both (%s) and (%s)", entry - MSV_RESERVED_FAST_ENTRIES,
                          holder->spelling, declaration->spelling);
    if (claims[entry].files++ == 0) {
        claims[entry].selector = selector;
        selector->fast_entries |= 1U << entry;
        msv_retire_everywhere(selector);
    }
    return true;
}

void msv_yield_fast_entry(const msv_declaration *declaration) {
    int entry = declaration->fast_entry;
    if (entry < MSV_RESERVED_FAST_ENTRIES || --claims[entry].files > 0)
        return;
    msv_retire_everywhere(claims[entry].selector);
    claims[entry].selector->fast_entries &= ~(1U << entry);
    claims[entry].selector = NULL;
}

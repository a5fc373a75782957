/* Each class's fast table: entry i is NULL, or the method for the selector that has claimed that entry. It is filled with
 * that selector's slot, and cleared with it. Most classes never need a table of their own, and share one that is empty, or
 * one that has only the root's dealloc. */
#include "dispatch.h"

static const msv_method *only_root_dealloc[MSV_FAST_ENTRIES];

static const msv_method **own_table(const msv_class *cls) {
    bool is_shared = cls->fast == msv_no_fast_methods || cls->fast == only_root_dealloc;
    return is_shared ? NULL : (const msv_method **)cls->fast;
}

/* With no memory for a table, the sends go on through the class's slots. */
void msv_fill_fast_entries(msv_class *cls, const msv_method *method) {
    const msv_method **table = own_table(cls);
    if (!table && method == msv_reserved.root_dealloc) {
        if (!only_root_dealloc[msv_fast_entry_dealloc])
            only_root_dealloc[msv_fast_entry_dealloc] = method;
        PUBLISH(cls->fast, only_root_dealloc);
        return;
    }
    if (!table) {
        table = msv_calloc(MSV_FAST_ENTRIES, sizeof *table);
        if (!table)
            return;
        if (cls->fast == only_root_dealloc)
            table[msv_fast_entry_dealloc] = msv_reserved.root_dealloc;
        PUBLISH(cls->fast, table);
    }
    for (uint32_t entries = method->selector->fast_entries; entries; entries &= entries - 1)
        PUBLISH(table[__builtin_ctz(entries)], method);
}

void msv_clear_fast_entries(msv_class *cls, const msv_selector *selector) {
    const msv_method **table = own_table(cls);
    uint32_t entries = selector ? selector->fast_entries : (1U << MSV_FAST_ENTRIES) - 1;
    if (table)
        for (; entries; entries &= entries - 1)
            PUBLISH(table[__builtin_ctz(entries)], NULL);
    else if (entries & 1U << msv_fast_entry_dealloc)
        PUBLISH(cls->fast, msv_no_fast_methods);
}

void msv_free_fast_entries(msv_class *cls) {
    msv_free(own_table(cls));
    cls->fast = msv_no_fast_methods;
}

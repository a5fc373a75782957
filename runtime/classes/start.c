/* Starting the runtime: its own selectors, the root classes, and the root's dealloc. */
#include "classes.h"

struct msv_reserved_selectors msv_reserved;

/* Every class inherits a dealloc, so its fast entry is always filled, and a release sees at once that it is this one. */
MSV_FUNCTION(msv_object, void, do_nothing) {}

#define NO_MEMORY_TO_START "out of memory while starting"

static const msv_selector *reserve(msv_declaration *declaration) {
    msv_selector *selector = msv_intern_declaration(declaration);
    if (!selector)
        msv_fatal(NO_MEMORY_TO_START);
    selector->reserved = true;
    selector->fast_entries |= 1U << declaration->fast_entry;
    return selector;
}

WEAK_HOOK void __hwasan_init(void);

void msv_start(void) {
    static bool started;
    if (started)
        return;
    started = true;
#ifdef __aarch64__
    if (__hwasan_init)
        msv_fatal("Missive does not work with HWASan, whose pointers look like tagged values");
#endif
    msv_check_roots_are_unused();
    msv_reserved.dealloc = reserve(&msv_declaration_dealloc);
    msv_reserved.find = reserve(&msv_declaration_msv_find);
    msv_reserved.forward = reserve(&msv_declaration_msv_forward);
    msv_reserved.cloned = reserve(&msv_declaration_msv_cloned);
    if (!msv_ready(MSV_CLASS(msv_class)) || !msv_ready(MSV_CLASS(msv_object)))
        msv_fatal(NO_MEMORY_TO_START);

    msv_method *dealloc = &msv_function_record_do_nothing.method;
    dealloc->selector = msv_reserved.dealloc;
    dealloc->owner = MSV_CLASS(msv_object);
    msv_reserved.root_dealloc = dealloc;
    msv_rank(dealloc, msv_next_serial());
}

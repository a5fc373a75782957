/* Starting the runtime: its own selectors, the root classes, and the root's dealloc. */
#include "classes.h"

struct msv_reserved_selectors msv_reserved;

/* Every class inherits a dealloc, so its fast entry is always filled, and a release sees at once that it is this one. */
MSV_FUNCTION(msv_object, void, do_nothing) {}

/* And every class inherits an allocator, for its own to wrap or fall back on. */
MSV_FUNCTION(msv_class, void *, take_from_heap, size_t size, size_t alignment) { return msv_aligned(size, alignment); }
MSV_FUNCTION(msv_class, void, give_to_heap, void *block, size_t size) {
    (void)size;
    msv_free(block);
}

#define NO_MEMORY_TO_START "out of memory while starting"

static const msv_selector *reserve(msv_declaration *declaration) {
    msv_selector *selector = msv_intern_declaration(declaration);
    if (!selector)
        msv_fatal(NO_MEMORY_TO_START);
    selector->reserved = true;
    if (declaration->fast_entry != MSV_NO_ENTRY)
        selector->fast_entries |= 1U << declaration->fast_entry;
    return selector;
}

static const msv_method *add_root_method(msv_method_record *record, const msv_selector *selector) {
    msv_method *method = &record->method;
    method->selector = selector;
    method->owner = record->self_class;
    msv_rank(method, msv_next_serial());
    return method;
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
    msv_reserved.allocate = reserve(&msv_declaration_msv_allocate);
    msv_reserved.deallocate = reserve(&msv_declaration_msv_deallocate);
    msv_reserved.initialise = reserve(&msv_declaration_msv_initialise);
    msv_reserved.receive = reserve(&msv_declaration_msv_receive);
    msv_reserved.accepts = reserve(&msv_declaration_msv_accepts);
    if (!msv_ready(MSV_CLASS(msv_class)) || !msv_ready(MSV_CLASS(msv_object)))
        msv_fatal(NO_MEMORY_TO_START);

    msv_reserved.root_dealloc = add_root_method(&msv_function_record_do_nothing, msv_reserved.dealloc);
    add_root_method(&msv_function_record_take_from_heap, msv_reserved.allocate);
    add_root_method(&msv_function_record_give_to_heap, msv_reserved.deallocate);
}

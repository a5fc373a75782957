/* What existentials do out of line: contents on the heap, or with hooks. A step that fails leaves nothing behind. */
#include "values.h"

static void *allocate_for(const msv_type *type) {
    void *storage = msv_aligned(type->size, type->alignment);
    if (!storage)
        msv_report("out of memory while boxing a %s", type->name);
    return storage;
}

bool msv_copy_failed(const msv_type *type) { return msv_report("a %s could not be copied", type->name); }

void *msv_move_to_heap(const msv_type *type, void *value) {
    void *storage = allocate_for(type);
    if (storage)
        return memcpy(storage, value, type->size);
    msv_destroy_value(type, value);
    return NULL;
}

msv_held msv_hold_copy(const msv_type *type, const void *value) {
    if (type->flags & MSV_TYPE_REFERENCE)
        return msv_hold_object(msv_load_pointer(value));
    if (!(type->flags & MSV_TYPE_ON_HEAP)) {
        msv_held held = {.type = type};
        return msv_copy_value(type, msv_buffer(&held), value) ? held : (msv_held){0};
    }
    void *storage = allocate_for(type);
    if (storage && msv_copy_value(type, storage, value))
        return msv_hold_pointer(type, storage);
    msv_free(storage);
    return (msv_held){0};
}

void msv_drop_content(const msv_type *type, void *content) {
    msv_destroy_value(type, content);
    if (type->flags & MSV_TYPE_ON_HEAP)
        msv_free(content);
}

void msv_empty_call(const char *name) { msv_fatal("%s was called on an empty existential", name); }

/* Static objects, once some class has private fields.
 * A static object has no room for any, and no record either. So each image's initialised data is searched for headers: the address
 * of a class in source, and then an immortal count. That class is settled, as by any instance, so it cannot gain private fields later. */
#include "loading.h"

static msv_class *class_at(const void *address) {
    const msv_image *image = msv_image_of(address);
    if (image)
        EACH_RECORD (const msv_class_record, record, image, MSV_RECORD_CLASS)
            if (record->cls == address)
                return record->cls;
    return NULL;
}

static bool may_be_static(msv_class *cls, const msv_image *image) {
    return msv_settle(cls, NULL) &&
           (!msv_private_depth(cls) || msv_refuse("%s has private fields, so %s cannot have a static instance of it",
                                                  cls->name, msv_name_of(image)));
}

/* It reads between the program's variables, which other threads may be writing. */
__attribute__((no_sanitize("address", "thread"))) static bool search(const msv_image *image, uintptr_t start,
                                                                     uintptr_t end) {
    const void *last_seen = NULL;
    for (uintptr_t place = (start + sizeof(void *) - 1) & -sizeof(void *); place + sizeof(msv_object) <= end;
         place += sizeof(void *)) {
        const volatile msv_object *header = (const volatile msv_object *)place;
        if (header->count != MSV_COUNT_IMMORTAL)
            continue;
        const void *isa = header->isa;
        msv_class *cls = isa == last_seen || isa == MSV_CLASS(msv_class) ? NULL : class_at(isa);
        if (cls && !may_be_static(cls, image))
            return false;
        last_seen = isa;
    }
    return true;
}

static bool search_image(const msv_image *image) {
    for (size_t i = 0; i < image->segment_count; i++) {
        const ElfW(Phdr) *segment = &image->segments[i];
        uintptr_t start = image->bias + segment->p_vaddr;
        if (segment->p_type == PT_LOAD && segment->p_flags & PF_W && !search(image, start, start + segment->p_filesz))
            return false;
    }
    return true;
}

/* A library that came with the program may have objects of classes that were loaded after it. */
bool msv_check_static_objects(const msv_image *newest) {
    bool is_program = !newest->path[0];
    EACH_NODE (node, msv_images) {
        msv_image *image = ITEM_OF(node, msv_image);
        if ((is_program || !image->was_searched) && !search_image(image))
            return false;
        image->was_searched = true;
    }
    return true;
}

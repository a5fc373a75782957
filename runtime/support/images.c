/* Which image an address is in. loading/ adds and removes them. */
#include "support.h"

msv_link *msv_images, *msv_watched_images;

msv_image *msv_image_of(const void *address) {
    EACH_NODE (node, msv_images)
        if (msv_image_contains(ITEM_OF(node, msv_image), address))
            return ITEM_OF(node, msv_image);
    return NULL;
}

msv_image *msv_note_use(const void *address) {
    EACH_NODE (node, msv_watched_images) {
        msv_image *image = CONTAINER_OF(node, msv_image, watched);
        if (msv_image_contains(image, address)) {
            image->is_referred_to = true;
            msv_mark_in_use(image);
            return image;
        }
    }
    return NULL;
}

const char *msv_name_of(const msv_image *image) { return image->path[0] ? image->path : "the program"; }

static int measure(struct dl_phdr_info *info, size_t size, void *data) {
    (void)size;
    msv_image *image = data;
    image->path = info->dlpi_name;
    image->segments = info->dlpi_phdr;
    image->segment_count = info->dlpi_phnum;
    image->bias = info->dlpi_addr;
    image->low = UINTPTR_MAX;
    image->high = 0;
    for (const ElfW(Phdr) *segment = info->dlpi_phdr; segment < info->dlpi_phdr + info->dlpi_phnum; segment++) {
        uintptr_t start = info->dlpi_addr + segment->p_vaddr, end = start + segment->p_memsz;
        if (segment->p_type == PT_LOAD) {
            image->low = start < image->low ? start : image->low;
            image->high = end > image->high ? end : image->high;
        }
    }
    return msv_image_contains(image, image->begin);
}

void msv_measure_image(msv_image *image) { dl_iterate_phdr(measure, image); }

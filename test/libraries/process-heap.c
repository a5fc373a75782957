// A program that defines msv_process_heap gives the runtime all its memory.
// UNSUPPORTED: sanitized
// RUN: %each_build %t %s
// RUN: %missive_cc -x c++ -O2 -fvisibility=hidden %s -lstdc++ -o %t && %t
#include "fixtures.h"

static char space[4 << 20] __attribute__((aligned(4096)));
static size_t used;
static long blocks;

static void *allocate(size_t size, size_t alignment) {
    size_t start = (used + alignment - 1) & -alignment;
    used = start + size;
    blocks++;
    return memset(space + start, 0xff, size);
}

static bool is_in_space(const void *address) { return (uintptr_t)address - (uintptr_t)space < sizeof space; }

static void deallocate(void *block) {
    EXPECT(is_in_space(block));
    blocks--;
}

const msv_heap msv_process_heap = {allocate, deallocate};

MSV_SELECTOR(int, value);
typedef struct Link {
    msv_object base;
    struct Link *next;
} Link;
MSV_DEFINE_STATIC_CLASS(Link, msv_object);
MSV_METHOD(Link, void, dealloc) { msv_release(self->next); }
MSV_METHOD(Link, void, msv_cloned) { msv_retain(self->next); }
MSV_FUNCTION(Link, int, one) { return 1; }

static void use_the_runtime(void) {
    msv_class *cls = msv_class_create("Created", MSV_CLASS(Link), 0);
    Link *list = (Link *)msv_new_with_bytes(cls, 10);
    for (int i = 0; i < 300; i++)
        list = MSV_NEW(Link, .next = list);
    msv_weak weak = {0};
    void *clone = msv_clone(list);
    EXPECT(is_in_space(list) && is_in_space(clone) && is_in_space(cls) && msv_weak_store(&weak, clone));
    EXPECT(MSV_SET_OWN_METHOD(list, value, one) && MSV_SEND(clone, value) == 1 && msv_class_dispose(cls));
    msv_release(clone);
    msv_release(list);
    msv_weak_store(&weak, NULL);
}

int main(void) {
    long from_malloc = heap_in_use();
    use_the_runtime();
    long kept = blocks;
    use_the_runtime();
    EXPECT(blocks == kept && heap_in_use() == from_malloc);
}

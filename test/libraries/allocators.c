// A class chooses where its instances come from, and an arena is dropped whole.
// RUN: %each_build %t %s
#include "fixtures.h"

MSV_SELECTOR(int, value);
MSV_INIT_SELECTOR(init_failing);

static size_t blocks, bytes;
static bool is_exhausted;

typedef struct {
    msv_object base;
    int number;
} Pooled;
MSV_DEFINE_STATIC_CLASS(Pooled, msv_object);
MSV_METHOD(Pooled, int, value) { return self->number; }
MSV_INIT_METHOD(Pooled, init_failing) { return false; }
MSV_CLASS_METHOD(Pooled, void *, msv_allocate, size_t size, size_t alignment) {
    if (is_exhausted)
        return NULL;
    blocks++;
    bytes += size;
    return memset(MSV_SUPER(msv_allocate, size, alignment), 0xff, size);
}
MSV_CLASS_METHOD(Pooled, void, msv_deallocate, void *block, size_t size) {
    blocks--;
    bytes -= size;
    MSV_SUPER(msv_deallocate, block, size);
}

typedef struct {
    Pooled base;
    _Alignas(128) char line[128];
} Wide;
MSV_DEFINE_STATIC_CLASS(Wide, Pooled);
MSV_DEFINE_STATIC_PRIVATE(Wide, long);

static void check_inheritance(void) {
    msv_class *created = msv_class_create("Created", MSV_CLASS(Pooled), 0);
    Pooled *pooled = MSV_NEW(Pooled, .number = 4), *padded = msv_new_with_bytes(created, 50);
    Wide *wide = MSV_NEW(Wide);
    ((char *)msv_trailing_bytes(padded))[49] = 'z';
    void *clone = msv_clone(padded);
    EXPECT(blocks == 4 && pooled->number == 4 && padded->number == 0 && ((char *)msv_trailing_bytes(clone))[49] == 'z');
    EXPECT((uintptr_t)wide % 128 == 0 && wide->line[127] == 0 && *MSV_PRIVATE(Wide, wide) == 0);
    EXPECT(!MSV_CREATE(Wide, init_failing) && blocks == 4 && msv_class_dispose(created));

    is_exhausted = true;
    EXPECT(!MSV_NEW(Pooled) && !MSV_NEW(Pooled, .number = 1) && !msv_clone(pooled) && !MSV_CREATE(Wide, init_failing));
    is_exhausted = false;
    msv_release(pooled);
    msv_release(padded);
    msv_release(wide);
    msv_release(clone);
    EXPECT(blocks == 0 && bytes == 0);
}

MSV_FUNCTION(msv_class, void *, take, size_t size, size_t alignment) {
    ++*(int *)MSV_CONTEXT;
    return aligned_alloc(alignment, (size + alignment - 1) / alignment * alignment);
}
MSV_FUNCTION(msv_class, void, give, void *block, size_t size) {
    (void)size;
    --*(int *)MSV_CONTEXT;
    free(block);
}

static void count_blocks_in(msv_class *cls, int *count) {
    msv_class *side = msv_own_class(cls);
    EXPECT(msv_set_method(side, MSV_SELECTOR_OF(msv_allocate), MSV_CLOSURE(msv_allocate, take, count, NULL)));
    EXPECT(msv_set_method(side, MSV_SELECTOR_OF(msv_deallocate), MSV_CLOSURE(msv_deallocate, give, count, NULL)));
}

/* Each block goes back to where it came from, whatever has changed since. */
static void check_changes(void) {
    enum { ALLOCATORS = 200 };
    static int counts[ALLOCATORS];
    void *objects[ALLOCATORS];
    msv_class *parent = msv_class_create("Parent", NULL, 0), *cls = msv_class_create("Child", parent, 0);
    void *first = msv_new(cls);
    for (int i = 0; i < ALLOCATORS; i++) {
        count_blocks_in(parent, &counts[i]);
        objects[i] = msv_new(cls);
        msv_reclaim();
    }
    EXPECT(msv_set_parent(cls, MSV_CLASS(msv_object)) && msv_class_dispose(parent));
    msv_release(msv_new(cls));
    msv_release(first);
    for (int i = 0; i < ALLOCATORS; i++) {
        EXPECT(counts[i] == 1);
        msv_release(objects[i]);
        EXPECT(counts[i] == 0);
    }
    EXPECT(msv_class_dispose(cls));
}

enum { ARENA_SIZE = 4096 };
static char *arena;
static size_t arena_used;

EMPTY_CLASS(Node, msv_object);
MSV_CLASS_METHOD(Node, void *, msv_allocate, size_t size, size_t alignment) {
    if (!arena)
        return MSV_SUPER(msv_allocate, size, alignment);
    size_t start = (arena_used + alignment - 1) & -alignment;
    arena_used = start + size;
    return arena + start;
}
MSV_CLASS_METHOD(Node, void, msv_deallocate, void *block, size_t size) {
    if (!arena)
        MSV_SUPER(msv_deallocate, block, size);
}
MSV_METHOD(Node, void, dealloc) { trace("~node "); }
MSV_FUNCTION(Node, int, stored) { return *(int *)MSV_CONTEXT; }

static int contexts;
static void destroy(void *context) {
    contexts--;
    free(context);
}

static void give_value(msv_class *cls, int value) {
    int *context = malloc(sizeof *context);
    *context = value;
    contexts++;
    EXPECT(msv_set_method(cls, MSV_SELECTOR_OF(value), MSV_CLOSURE(value, stored, context, destroy)));
}

static void fill_arena(Node *outside, msv_class *created, msv_weak *weak) {
    void *root = MSV_NEW(Node), *clone = msv_clone(root), *heir = msv_clone(clone), *instance = msv_new(created);
    give_value(msv_own_class(root), 1);
    give_value(msv_own_class(heir), 2);
    give_value(msv_own_class(msv_clone(outside)), 3);
    EXPECT(MSV_SEND(clone, value) == 1 && MSV_SEND(heir, value) == 2 && msv_clone(outside) && msv_new(created));
    EXPECT(msv_set_prototype(instance, heir) && msv_add_mixin(msv_own_class(root), msv_own_class(outside)));
    EXPECT(msv_set_prototype(clone, NULL) && msv_weak_store(weak, instance));
}

static void check_arena(void) {
    Node *outside = MSV_NEW(Node);
    msv_class *created = msv_class_create("Created", MSV_CLASS(Node), 0);
    msv_weak inner = {0}, outer = {0};
    give_value(created, 4);
    msv_weak_store(&outer, outside);

    arena = malloc(ARENA_SIZE);
    arena_used = 0;
    fill_arena(outside, created, &inner);
    EXPECT(msv_class_dispose(created) && contexts == 4);
    EXPECT_TRACE(msv_drop_objects(arena, ARENA_SIZE), "");
    free(arena);
    arena = NULL;

    EXPECT(contexts == 0 && !msv_weak_load(&inner) && msv_weak_load(&outer) == outside);
    EXPECT_TRACE((msv_reclaim(), msv_release(outside)), "");
    EXPECT_TRACE(msv_release(outside), "~node ");
    msv_weak_store(&inner, NULL);
    msv_weak_store(&outer, NULL);
}

int main(void) {
    check_inheritance();
    check_changes();
    for (int i = 0; i < 20; i++)
        check_arena();
    long before = heap_in_use();
    for (int i = 0; i < 1000; i++)
        check_arena();
    EXPECT(heap_in_use() - before < 16000);
}

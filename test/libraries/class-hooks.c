// Class initialisers and allocators, where the runtime cannot see a send, or the class has left something out.
// RUN: %each_build %t %s
#include "fixtures.h"

MSV_SELECTOR(int, readiness);

EMPTY_CLASS(Fixed, msv_object);
MSV_DECLARE_FINAL(Fixed, readiness);
static int runs;
MSV_CLASS_METHOD(Fixed, void, msv_initialise) { runs++; }
MSV_FINAL_METHOD(Fixed, int, readiness) { return runs; }
MSV_FUNCTION(msv_class, void, count_run) { runs++; }
static Fixed fixed = {MSV_STATIC_HEADER(Fixed)};

static void check_final_methods(void) {
    EXPECT(MSV_SEND(&fixed, readiness) == 1);
    msv_class *tagged = msv_class_create("Tagged", MSV_CLASS(Fixed), 0);
    EXPECT(MSV_SET_METHOD(msv_own_class(tagged), msv_initialise, count_run) && msv_set_tag_class(1, tagged));
    EXPECT(MSV_SEND((Fixed *)msv_tagged(1, 0), readiness) == 2);
}

static void pass_on(const msv_message *message, void *context) {
    trace("%s", (const char *)context);
    EXPECT(msv_pass_on(message));
}
static void note_end(void *context) { trace("~%s", (const char *)context); }
static msv_token wrap(msv_class *cls, const msv_selector *selector) {
    static char context[] = "wrapper ";
    return msv_wrap(msv_own_class(cls), selector, msv_handle(selector, pass_on, context, note_end));
}

EMPTY_CLASS(Plain, msv_object);
EMPTY_CLASS(Elder, msv_object);
EMPTY_CLASS(Younger, Elder);
MSV_CLASS_METHOD(Elder, void, msv_initialise) { trace("elder "); }

static void check_passing_on(void) {
    wrap(MSV_CLASS(Plain), MSV_SELECTOR_OF(msv_initialise));
    EXPECT_TRACE(msv_release(MSV_NEW(Plain)), "wrapper ");
    wrap(MSV_CLASS(Younger), MSV_SELECTOR_OF(msv_initialise));
    EXPECT_TRACE(msv_release(MSV_NEW(Younger)), "elder wrapper ");

    msv_token token = wrap(MSV_CLASS(Plain), MSV_SELECTOR_OF(msv_allocate));
    for (int i = 0; i < 3; i++)
        EXPECT_TRACE(msv_release(MSV_NEW(Plain)), "wrapper ");
    EXPECT_TRACE((msv_unwrap(token), msv_reclaim()), "~wrapper ");
}

static _Alignas(16) char arena[256];
static size_t used;
typedef struct {
    msv_object base;
    msv_weak inner, outer;
} Node;
MSV_DEFINE_STATIC_CLASS(Node, msv_object);
MSV_CLASS_METHOD(Node, void *, msv_allocate, size_t size, size_t alignment) {
    size_t start = (used + alignment - 1) & -alignment;
    used = start + size;
    return arena + start;
}
MSV_FUNCTION(msv_class, void, keep, void *block, size_t size) { (void)block, (void)size; }

static void fill_and_drop_arena(void) {
    Node *parent = MSV_NEW(Node), *child = MSV_NEW(Node);
    Plain *outside = MSV_NEW(Plain);
    msv_weak stale = {0};
    EXPECT(msv_weak_store(&child->inner, parent) && msv_weak_store(&child->outer, outside) &&
           msv_weak_store(&stale, parent));
    msv_drop_objects(arena, used);
    used = 0;
    EXPECT(msv_weak_store(&(msv_weak){0}, MSV_CLASS(Node)) && !msv_weak_load(&stale));
    msv_release(outside);
}

static void check_arena(void) {
    EXPECT_REFUSED(MSV_NEW(Node), "Node has msv_allocate but no msv_deallocate");
    EXPECT(MSV_SET_METHOD(msv_own_class(MSV_CLASS(Node)), msv_deallocate, keep));
    fill_and_drop_arena();
    long before = heap_in_use();
    for (int i = 0; i < 10000; i++)
        fill_and_drop_arena();
    EXPECT(heap_in_use() - before < 10000);
    EXPECT(msv_remove_method(msv_own_class(MSV_CLASS(Node)), MSV_SELECTOR_OF(msv_deallocate)));
    EXPECT_REFUSED(MSV_NEW(Node), "no msv_deallocate");
}

int main(void) {
    check_final_methods();
    check_passing_on();
    check_arena();
}

// Making objects in every kind of storage, counting them, their deaths, weak references and tagged values.
// RUN: %each_build %t %s
#include "fixtures.h"

MSV_CONST_SELECTOR(long, number);
typedef struct Node {
    msv_object base;
    long number;
    struct Node *next;
} Node;
MSV_DECLARE_CLASS(Node);
MSV_DEFINE_CLASS(Node, msv_object);
static long deaths;
MSV_METHOD(Node, long, number) { return self->number; }
MSV_METHOD(Node, void, dealloc) {
    deaths++;
    msv_release(self->next);
}
MSV_FUNCTION(msv_object, long, minus_one) { return -1; }

static void check_storage(void) {
    static Node forever = {MSV_STATIC_HEADER(Node), 1, NULL};
    static const Node constant = {MSV_STATIC_HEADER(Node), 2, NULL};
    struct {
        char before;
        Node node;
    } outer = {.node.number = 3};
    EXPECT(msv_init(&outer.node, MSV_CLASS(Node)) == &outer.node && MSV_SEND(&outer.node, number) == 3);
    EXPECT(MSV_SET_OWN_METHOD(&outer.node, number, minus_one) && MSV_SEND(&outer.node, number) == -1);
    deaths = 0;
    const void *immortals[] = {&forever, &constant, MSV_CLASS(Node), NULL, msv_tagged(0, 0)};
    for (int i = 0; i < 5; i++) {
        msv_release(msv_retain(immortals[i]));
        msv_release(immortals[i]);
    }
    EXPECT(deaths == 0 && MSV_SEND(&forever, number) == 1 && MSV_SEND(&constant, number) == 2);
    msv_release(&outer.node);
    EXPECT(deaths == 1);
}

typedef struct {
    msv_object base;
    _Alignas(128) char line[128];
} Aligned;
MSV_DEFINE_STATIC_CLASS(Aligned, msv_object);
typedef struct {
    msv_object base;
    char bytes[16 << 20];
    int last;
} Huge;
MSV_DEFINE_STATIC_CLASS(Huge, msv_object);

static void check_sizes(void) {
    _Static_assert(sizeof(msv_object) <= 16, "the header is at most 16 bytes");
    msv_class *subclass = msv_class_create("Sub", MSV_CLASS(Aligned), 0);
    void *aligned[] = {MSV_NEW(Aligned), MSV_NEW(Aligned, .line = "a"), msv_new(subclass), NULL};
    aligned[3] = msv_clone(aligned[0]);
    for (int i = 0; i < 4; i++) {
        EXPECT((uintptr_t)aligned[i] % 128 == 0);
        msv_release(aligned[i]);
    }
#ifdef __clang__
    Huge *huge = MSV_NEW(Huge, .last = 5);
    EXPECT(huge->last == 5);
#else
    Huge *huge = MSV_NEW(Huge); /* gcc refuses initialisers at this size */
#endif
    EXPECT(huge->bytes[12345] == 0);
    msv_release(huge);

    /* Each object gets the memory that the last one dirtied. */
    for (size_t extra = 0; extra < 200; extra++) {
        msv_object *object = msv_new_with_bytes(MSV_CLASS(msv_object), extra);
        char *bytes = msv_trailing_bytes(object);
        EXPECT(bytes == (char *)(object + 1));
        for (size_t i = 0; i < extra; i++)
            EXPECT(bytes[i]++ == 0);
        msv_release(object);
    }
    EXPECT(!msv_new_with_bytes(MSV_CLASS(Node), SIZE_MAX));
    EXPECT_REFUSED(msv_new(NULL), "NULL class");
    EXPECT_REFUSED(msv_new(MSV_CLASS(msv_class)), "cannot make another instance");
}

static msv_weak late;
#define MORTAL_CLASS(Name, Parent)                                    \
    EMPTY_CLASS(Name, Parent);                                        \
    MSV_METHOD(Name, void, dealloc) {                                 \
        trace(#Name " ");                                             \
        msv_release(msv_retain(self));                                \
        EXPECT(msv_weak_store(&late, self) && !msv_weak_load(&late)); \
    }
MORTAL_CLASS(Top, msv_object)
EMPTY_CLASS(Middle, Top);
MORTAL_CLASS(Bottom, Middle)
MORTAL_CLASS(Mixin, msv_object)
MSV_MIXINS(Middle, Mixin);
MSV_FUNCTION(msv_object, void, farewell) { trace("farewell "); }
EMPTY_CLASS(Plain, msv_object);

static void check_deaths(void) {
    void *bottom = msv_retain(MSV_NEW(Bottom));
    EXPECT(MSV_SET_OWN_METHOD(bottom, dealloc, farewell));
    EXPECT_TRACE(msv_release(bottom), "");
    EXPECT_TRACE(msv_release(bottom), "farewell Bottom Mixin Top ");
    for (int i = 0; i < 3; i++)
        EXPECT_TRACE(msv_release(MSV_NEW(Bottom)), "Bottom Mixin Top ");
    EXPECT(!msv_weak_load(&late));

    for (int i = 0; i < 6; i++) {
        if (i == 3)
            EXPECT(MSV_SET_METHOD(MSV_CLASS(Plain), dealloc, farewell));
        EXPECT_TRACE(msv_release(MSV_NEW(Plain)), i < 3 ? "" : "farewell ");
    }

    enum { LONG_CHAIN = 300000 };
    Node *chain = NULL;
    for (long i = 0; i < LONG_CHAIN; i++)
        chain = MSV_NEW(Node, .next = chain);
    deaths = 0;
    msv_release(chain);
    EXPECT(deaths == LONG_CHAIN);
}

MSV_FUNCTION(Top, void, dispose_classes) {
    msv_class *cls = msv_class_of(self);
    EXPECT(msv_class_dispose(cls) && msv_class_dispose(msv_class_parent(cls)));
}

static void check_class_dying_with_instance(void) {
    msv_class *cls = msv_class_create("Last", msv_class_create("Elder", MSV_CLASS(Top), 0), 0);
    EXPECT(MSV_SET_METHOD(cls, dealloc, dispose_classes));
    EXPECT_TRACE(msv_release(msv_new(cls)), "Top ");
    EXPECT(!msv_class_named("Last") && !msv_class_named("Elder"));
}

static void check_count_limit(void) {
    static Node *node;
    node = MSV_NEW(Node, .number = 4);
    node->base.count += MSV_COUNT_LIMIT - 4 * MSV_COUNT_ONE;
    for (int i = 0; i < 10; i++)
        msv_retain(node);
    uint32_t stuck = node->base.count;
    for (int i = 0; i < 1000; i++)
        msv_release(node);
    EXPECT(stuck >= MSV_COUNT_LIMIT && node->base.count == stuck && MSV_SEND(node, number) == 4);
}

static void check_weak_references(void) {
    Node *first = MSV_NEW(Node), *second = MSV_NEW(Node);
    msv_weak kept = {0}, *freed = calloc(1, sizeof *freed);
    EXPECT(!msv_weak_load(&kept) && msv_weak_store(&kept, second) && msv_weak_store(&kept, first));
    EXPECT(msv_weak_store(freed, first));
    msv_release(second);
    msv_weak moved = kept;
    void *loaded = msv_weak_load(&moved);
    deaths = 0;
    msv_release(first);
    EXPECT(loaded == first && deaths == 0);
    msv_release(loaded);
    EXPECT(deaths == 1 && !msv_weak_load(&moved) && !msv_weak_load(freed) && msv_weak_store(freed, NULL));
    free(freed);

    msv_class *cls = msv_class_create("Brief", NULL, 0);
    EXPECT(msv_weak_store(&moved, cls) && msv_weak_load(&moved) == cls);
    EXPECT(msv_class_dispose(cls) && !msv_weak_load(&moved));
    EXPECT(msv_weak_store(&moved, msv_tagged(1, 2)) && msv_weak_load(&moved) == msv_tagged(1, 2));
    EXPECT(msv_weak_store(&moved, NULL));
}

EMPTY_CLASS(Integer, msv_object);
EMPTY_CLASS(Negated, Integer);
MSV_METHOD(Integer, long, number) { return msv_payload(self); }
MSV_METHOD(Negated, long, number) { return -MSV_SUPER(number); }
NOINLINE long number_of(const void *receiver) { return MSV_SEND(receiver, number); }

static void check_tagged_values(void) {
    const int64_t largest = (1LL << (MSV_PAYLOAD_BITS - 1)) - 1, payloads[] = {0, 1, -1, largest, -largest - 1};
    EXPECT(msv_set_tag_class(0, MSV_CLASS(Integer)) && msv_set_tag_class(7, MSV_CLASS(Negated)));
    Node *node = MSV_NEW(Node, .number = 6);
    for (int i = 0; i < 5; i++) {
        EXPECT(number_of(msv_tagged(0, payloads[i])) == payloads[i] && number_of(node) == 6 && number_of(NULL) == 0);
        EXPECT(number_of(msv_tagged(7, payloads[i])) == -payloads[i] && msv_tag(msv_tagged(7, payloads[i])) == 7);
    }
    void *value = msv_tagged(7, 5);
    EXPECT(msv_is_tagged(value) && !msv_is_tagged(node) && msv_class_of(value) == MSV_CLASS(Negated));
    EXPECT(MSV_CAST(Integer, value) == value && !MSV_RESPONDS(msv_tagged(3, 0), number));
    EXPECT(MSV_SET_METHOD(MSV_CLASS(Integer), number, minus_one) && number_of(value) == 1);
    EXPECT_REFUSED(msv_set_tag_class(8, MSV_CLASS(Integer)), "there is no tag 8");
    EXPECT_REFUSED(msv_set_tag_class(0, MSV_CLASS(Negated)), "tag 0 is claimed by both Integer and Negated");
    EXPECT_REFUSED(msv_set_tag_class(1, MSV_CLASS(Node)), "tagged values have no fields");
    EXPECT_REFUSED(msv_clone(value), "a tagged value cannot have methods of its own");
    EXPECT_REFUSED(msv_lock(value), "a tagged value has no lock");
    msv_release(node);
}

int main(void) {
    check_storage();
    check_sizes();
    check_deaths();
    check_class_dying_with_instance();
    check_count_limit();
    check_weak_references();
    check_tagged_values();
}

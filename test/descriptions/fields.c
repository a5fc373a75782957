// A description gives each field's name, place and type, and values print by it.
// RUN: %each_build %t %s
// RUN: %gcc -O2 -std=c11 -Wpedantic -Wshadow -Wcast-qual -D_DEFAULT_SOURCE %s -o %t && %t
// RUN: %missive_cc -O2 -std=c11 -Wpedantic -Wshadow -Wcast-qual -D_DEFAULT_SOURCE %s -o %t && %t
#include "fixtures.h"
#include <errno.h>
#include <limits.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct Point {
    float x;
    double y;
} Point;
MSV_DESCRIBE(Point, x, y);

typedef enum { BELOW = -1, ABOVE } Side;
typedef struct {
    bool flag;
    const signed char small;
    unsigned long large;
    _Atomic int shared;
    Side side;
    const char *title;
    char code[4];
    short grid[2][3];
    Point ends[2];
    union {
        int whole;
        char bytes[4];
    } either;
    void (*callback)(void);
} Sample;
MSV_DESCRIBE(Sample, flag, small, large, shared, side, title, code, grid, MSV_NESTED(ends, Point), either, callback);

#define TEN(x) x##0, x##1, x##2, x##3, x##4, x##5, x##6, x##7, x##8, x##9
typedef struct {
    char TEN(a), TEN(b), TEN(c), d;
    int many[20];
} Wide;
MSV_DESCRIBE(Wide, TEN(a), TEN(b), TEN(c), d, many);

typedef struct Node {
    msv_object base;
    int weight;
    struct Node *next;
} Node;
MSV_DEFINE_STATIC_CLASS(Node, msv_object);
MSV_DESCRIBE_CLASS(Node, weight, MSV_OWNED(next, Node));

typedef struct {
    Node base;
    char *name;
} Leaf;
typedef struct {
    long secret;
} LeafFields;
MSV_DEFINE_STATIC_CLASS(Leaf, Node);
MSV_DEFINE_STATIC_PRIVATE(Leaf, LeafFields);
MSV_DESCRIBE_CLASS(Leaf, MSV_OWNED(name));
MSV_DESCRIBE_PRIVATE(Leaf, secret);

static bool has_type(const msv_field *field, msv_type_kind kind, size_t size, const char *spelling) {
    return field->type.kind == kind && field->type.size == size && strcmp(field->type.spelling, spelling) == 0;
}

static void structs(void) {
    const msv_description *sample = MSV_DESCRIPTION(Sample);
    const msv_field *fields = sample->fields;
    EXPECT(sample->count == 11 && sample->size == sizeof(Sample) && !sample->cls);
    EXPECT(strcmp(fields[2].name, "large") == 0 && fields[2].offset == offsetof(Sample, large));
    EXPECT(fields[0].type.kind == MSV_TYPE_BOOL);
    EXPECT(has_type(&fields[1], MSV_TYPE_SIGNED, 1, "signed char"));
    EXPECT(has_type(&fields[2], MSV_TYPE_UNSIGNED, 8, "unsigned long"));
    EXPECT(has_type(&fields[3], MSV_TYPE_SIGNED, 4, "int") && fields[3].length == 0);
    EXPECT(has_type(&fields[4], MSV_TYPE_SIGNED, 4, "int"));
    EXPECT(has_type(&fields[5], MSV_TYPE_STRING, 8, "const char *") && !fields[5].needs_release);
    EXPECT(has_type(&fields[7], MSV_TYPE_SIGNED, 2, "short") && fields[7].length == 6);
    EXPECT(has_type(&fields[8], MSV_TYPE_STRUCT, sizeof(Point), "Point") && fields[8].length == 2);
    EXPECT(fields[8].nested == MSV_DESCRIPTION(Point));
    EXPECT(has_type(&fields[9], MSV_TYPE_STRUCT, 4, "") && !fields[9].nested);
    EXPECT(has_type(&fields[10], MSV_TYPE_POINTER, 8, ""));
    EXPECT(MSV_DESCRIPTION(Wide)->count == 32);

    msv_passed_type type = {.kind = MSV_TYPE_STRUCT, .size = sizeof(Point), .spelling = "const struct Point"};
    EXPECT(msv_find_description(type) == MSV_DESCRIPTION(Point));
    type.size++;
    EXPECT(!msv_find_description(type));
    EXPECT(!msv_find_description((msv_passed_type){.kind = MSV_TYPE_STRUCT, .size = sizeof(Node), .spelling = "Node"}));
}

static void classes(void) {
    const msv_description *found[3] = {NULL};
    EXPECT(msv_list_descriptions(MSV_CLASS(Leaf), found, 1) == 3 && found[0]->cls == MSV_CLASS(Node) && !found[1]);
    EXPECT(msv_list_descriptions(MSV_CLASS(Leaf), found, 3) == 3 && !found[1]->private_offset &&
           found[2]->private_offset);
    const msv_field *next = &found[0]->fields[1];
    EXPECT(next->role == MSV_ROLE_OWNED && next->cls == MSV_CLASS(Node) &&
           has_type(next, MSV_TYPE_POINTER, 8, "Node *"));
    EXPECT(found[1]->fields[0].role == MSV_ROLE_OWNED_STRING);
    MSV_AUTO(Leaf, leaf, MSV_NEW(Leaf));
    EXPECT(msv_fields_in(found[2], leaf.object) == MSV_PRIVATE(Leaf, leaf.object));
    EXPECT(msv_list_descriptions(MSV_CLASS(msv_object), NULL, 0) == 0);
    EXPECT_REFUSED(msv_list_descriptions(NULL, NULL, 0), "a class was expected");
}

static const char *shown(msv_type_kind kind, size_t size, const char *spelling, const void *value) {
    static char text[1000];
    size_t length = msv_format_value(text, sizeof text, (msv_passed_type){kind, size, spelling, 0, 0}, value);
    EXPECT(length == strlen(text));
    return text;
}
#define SHOW(kind, Type, ...) puts(shown(MSV_TYPE_##kind, sizeof(Type), #Type, &(Type){__VA_ARGS__}))

static void values(void) {
    SHOW(STRUCT, Sample, true, -128, ULONG_MAX, 7, BELOW, "caf\xc3\xa9 \"%s\"\n\1", {'f', 'u', 'l', 'l'},
         {{1, 2, 3}, {4, 5, 6}}, {{0.1F, 0.1 + 0.2}, {1e10F, -2}}, {0}, NULL);
    // CHECK: {flag = true, small = -128, large = 18446744073709551615, shared = 7, side = -1, title = "café \"%s\"\n\001",
    // CHECK-SAME: code = "full", grid = {1, 2, 3, 4, 5, 6}, ends = {{[{][{]}}x = 0.1, y = 0.30000000000000004}, {x = 1e+10, y = -2}},
    // CHECK-SAME: either = {4 bytes}, callback = NULL}
    SHOW(STRUCT, Wide, .many = {[15] = 1});
    // CHECK-NEXT: 0, 0, 1, ...}}
    SHOW(SIGNED, __int128_t, -((__int128_t)1 << 100));
    // CHECK-NEXT: -1267650600228229401496703205376
    SHOW(FLOATING, long double, 2.5);
    // CHECK-NEXT: 2.5

    char small[5];
    EXPECT(msv_format_value(small, sizeof small, MSV_DESCRIPTION(Sample)->fields[8].type, &(Point){1, 2}) == 14);
    EXPECT(strcmp(small, "{x =") == 0);
}

static void strings_at_the_end_of_memory(void) {
    long page = sysconf(_SC_PAGESIZE);
    char *first = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    EXPECT(mprotect(first + page, page, PROT_NONE) == 0);
    memset(first, 'a', page);
    errno = EDOM;
    EXPECT(strlen(shown(MSV_TYPE_STRING, 8, "", &first)) == strlen("\"\"...") + 80);
    EXPECT(strcmp(shown(MSV_TYPE_STRING, 8, "", &(char *){first + page - 2}), "\"aa\"") == 0);
    EXPECT(strncmp(shown(MSV_TYPE_STRING, 8, "", &(char *){first + page}), "0x", 2) == 0 && errno == EDOM);
}

static void show_object(const void *object) {
    char text[1000];
    msv_format_object(text, sizeof text, object);
    puts(text);
}

static void objects(void) {
    MSV_AUTO(Leaf, leaf, MSV_NEW(Leaf, .base.weight = 1, .name = strdup("top")));
    MSV_PRIVATE(Leaf, leaf.object)->secret = 9;
    Node *ring = leaf.object->base.next = MSV_NEW(Node, .weight = 2);
    EXPECT(ring);
    ring->next = ring;
    show_object(leaf.object);
    // CHECK-NEXT: Leaf{weight = 1, next = Node{weight = 2, next = Node{weight = 2, next = 0x{{[0-9a-f]+}}}}, name = "top", secret = 9}
    ring->next = msv_tagged(3, -4);
    show_object(ring);
    // CHECK-NEXT: Node{weight = 2, next = <tag 3, payload -4>}
    show_object(MSV_CLASS(Leaf));
    // CHECK-NEXT: <class Leaf>
    MSV_AUTO(msv_object, bare, MSV_NEW(msv_object));
    show_object(bare.object);
    // CHECK-NEXT: msv_object(0x
}

int main(void) {
    structs();
    classes();
    values();
    strings_at_the_end_of_memory();
    objects();
}

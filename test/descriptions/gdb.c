// clang-format off
// gdb's helper prints an object by its descriptions, with no debug information; and with it, adds the private fields.
// REQUIRES: gdb
// UNSUPPORTED: sanitized
// DEFINE: %{helper} = gdb -nx -batch -iex 'set debuginfod enabled off' -ex 'source share/missive/missive-gdb.py' -cd %build
// DEFINE: %{gdb} = %{helper} -ex 'break stop_here' -ex run -ex 'missive-print (void *)subject' %t
// RUN: %missive_cc -O2 %s -o %t && %{gdb} | FileCheck %s --check-prefix=BARE
// RUN: %missive_cc -O2 -static-libmissive %s -o %t && %{gdb} | FileCheck %s --check-prefix=BARE
// RUN: %gcc -g %s -o %t && %{gdb} | FileCheck %s --check-prefix=DEBUG
// clang-format on
#include <missive.h>
#include <string.h>

typedef struct {
    float x;
    double y;
} Point;
MSV_DESCRIBE(Point, x, y);

typedef struct Node {
    msv_object base;
    short weight;
    struct Node *next;
} Node;
MSV_DEFINE_STATIC_CLASS(Node, msv_object);
MSV_DESCRIBE_CLASS(Node, weight, MSV_OWNED(next));

typedef struct {
    Node base;
    char *name, code[2];
    Point ends[2];
    bool is_last;
} Leaf;
typedef struct {
    unsigned secret;
} LeafFields;
MSV_DEFINE_STATIC_CLASS(Leaf, Node);
MSV_DEFINE_STATIC_PRIVATE(Leaf, LeafFields);
MSV_DESCRIBE_PRIVATE(Leaf, secret);
MSV_DESCRIBE_CLASS(Leaf, MSV_OWNED(name), code, MSV_NESTED(ends, Point), is_last);

Leaf *subject;
__attribute__((noinline)) void stop_here(void) { __asm__ volatile("" : : : "memory"); }

int main(void) {
    subject = MSV_NEW(Leaf, .base.weight = -3, .base.next = MSV_NEW(Node), .code = {'o', 'k'},
                      .ends = {{1.5F, 2}, {3, 4}}, .is_last = true);
    subject->name = strdup("a \"leaf\"");
    MSV_PRIVATE(Leaf, subject)->secret = -1U;
    stop_here();
    msv_release(subject);
}

// BARE: <Leaf, count 1> {weight = -3, next = 0x{{[0-9a-f]+}} <Node, count 1>, name = "a \"leaf\"", code = "ok",
// BARE-SAME: ends = {{[{][{]}}x = 1.5, y = 2}, {x = 3, y = 4}}, is_last = true, secret = 4294967295}
// DEBUG: {base = {base = <Leaf, count 1>, weight = -3, {{.*}} is_last = true} {secret = 4294967295}

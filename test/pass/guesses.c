// With no profile, a send tests first for the likely methods, and stops where the cache would be cheaper.
// UNSUPPORTED: sanitized
// RUN: %missive_cc -O2 -c %s -o %t.o -Rpass=missive -Rpass-missed=missive -fno-caret-diagnostics 2>%t
// RUN: grep 'send of weigh' %t | FileCheck %s --check-prefix=NAMED
// RUN: grep 'send of report' %t | FileCheck %s --check-prefix=LONG
// RUN: grep 'send of walk' %t | FileCheck %s --check-prefix=TREE --implicit-check-not=Branch
// RUN: grep 'send of kind' %t | FileCheck %s --check-prefix=TINY
#include "fixtures.h"

typedef struct {
    msv_object base;
    void *child;
    long size;
} Node;
MSV_DEFINE_STATIC_CLASS(Node, msv_object);

#define SUM_OVER(nodes, ...)                        \
    long total = 0;                                 \
    while (*(nodes))                                \
        total += MSV_SEND(*(nodes)++, __VA_ARGS__); \
    return total

MSV_SELECTOR(long, weigh);
EMPTY_CLASS(Seldom, Node);
EMPTY_CLASS(Often, Node);
MSV_METHOD(Seldom, long, weigh) { return self->base.size * 3; }
MSV_METHOD(Often, long, weigh) { return self->base.size * 5; }
void make(void **nodes) {
    nodes[0] = msv_new(MSV_CLASS(Seldom));
    nodes[1] = msv_new(MSV_CLASS(Often));
    nodes[2] = msv_new(MSV_CLASS(Often));
}

// NAMED:      inlined the method of Often
// NAMED-NEXT: inlined the method of Seldom
long weigh_all(void **nodes) { SUM_OVER(nodes, weigh); }

MSV_SELECTOR(long, report);
MSV_SELECTOR(long, walk);
long tell(long);
#define BRANCH(n)                                               \
    EMPTY_CLASS(Branch##n, Node);                               \
    MSV_METHOD(Branch##n, long, report) { return tell(n) + 1; } \
    MSV_METHOD(Branch##n, long, walk) { return MSV_SEND(self->base.child, walk) * (n) + tell(n); }
#define FOUR(n) BRANCH(n##1) BRANCH(n##2) BRANCH(n##3) BRANCH(n##4)
FOUR(1)
FOUR(2)
FOUR(3)
EMPTY_CLASS(Leaf, Node);
MSV_METHOD(Leaf, long, walk) { return self->base.size; }

// Twelve methods that would only be called are left to the cache.
// LONG: not inlined: testing for its methods would cost more than the cache
long report_all(void **nodes) { SUM_OVER(nodes, report); }

// The one that ends the recursion is tested for, though it comes last, and no other is.
// TREE: inlined the method of Leaf
long walk_all(void **nodes) { SUM_OVER(nodes, walk); }

MSV_SELECTOR(int, kind);
MSV_METHOD(Seldom, int, kind) { return 1; }
MSV_METHOD(Often, int, kind) { return 2; }
MSV_METHOD(Leaf, int, kind) { return 3; }

// Tiny methods are tested for even where nothing says that the send is in a loop.
// TINY-COUNT-3: inlined the method of
int kind_of(void *node) { return MSV_SEND(node, kind); }

// Past each of the runtime's limits a call is refused with a reason, under caps on memory and time, and sends stay right.
// UNSUPPORTED: sanitized
// RUN: %missive_cc -O2 %s -o %t && (ulimit -v 100000 -t 30 -s 256 && %t) | FileCheck %s
#include "expect.h"
#include <missive.h>

MSV_SELECTOR(long, number);
MSV_SELECTOR(long, absent);
typedef struct {
    msv_object base;
} Thing;
MSV_DEFINE_STATIC_CLASS(Thing, msv_object);
MSV_CLASS_METHOD(Thing, void, msv_initialise) {}
MSV_METHOD(Thing, long, number) { return 1; }
MSV_FUNCTION(Thing, void *, to_itself, const msv_selector *selector) { return selector ? self : NULL; }

static void print_reason(const char *reason) { puts(reason); }

/* The stack is small, so any recursion over the depth would overflow it. */
static void go_deep(void) {
    msv_class *leaf = MSV_CLASS(Thing);
    for (int depth = 0; depth < 20000; depth++)
        leaf = msv_class_create("Deep", leaf, 0);
    Thing *thing = msv_new(leaf);
    EXPECT(MSV_SEND(thing, number) == 1 && MSV_CAST(Thing, thing) && !MSV_RESPONDS(leaf, number));
    EXPECT(!msv_set_parent(MSV_CLASS(Thing), leaf)); // CHECK: cycle
    msv_release(thing);
}

static void nest_mixins(void) {
    msv_class *outer = msv_class_create("Nested", MSV_CLASS(Thing), 0), *inner = outer;
    for (int depth = 0; depth < 6000; depth++) {
        msv_class *next = msv_class_create("Nested", MSV_CLASS(Thing), 0);
        EXPECT(msv_add_mixin(next, outer));
        outer = next;
    }
    Thing *thing = msv_new(outer);
    EXPECT(MSV_SEND(thing, number) == 1 && msv_is_kind_of(thing, inner));
    msv_release(thing);
}

int main(void) {
    msv_set_error_handler(print_reason);
    Thing *thing = MSV_NEW(Thing);
    go_deep();
    nest_mixins();

    EXPECT(!msv_set_tag_class(MSV_TAGS, MSV_CLASS(Thing))); // CHECK-NEXT: no tag 8
    EXPECT(!msv_new_with_bytes(MSV_CLASS(Thing), SIZE_MAX) && !msv_new_with_bytes(MSV_CLASS(Thing), 1UL << 40));

    EXPECT(MSV_SET_OWN_METHOD(thing, msv_forward, to_itself));
    EXPECT(!MSV_TRY_SEND(thing, absent)); // CHECK-NEXT: absent was forwarded 10000 times

    msv_class *last = NULL;
    for (msv_class *next; (next = msv_class_create("Many", MSV_CLASS(Thing), 0));) // CHECK-NEXT: out of memory
        last = next;
    Thing latest;
    EXPECT(MSV_SEND(msv_init(&latest, last), number) == 1 && MSV_SEND(thing, number) == 1);
}

// Ways are never taken back, so a profile gives one to each of a site's few classes, even a rare one that comes first.
// RUN: rm -f %t.msvprof
// RUN: %missive_cc -O2 -fmissive-profile-generate -Wl,--wrap=msv_lookup %s -o %t && env MISSIVE_PROFILE=%t.msvprof %t
// RUN: %missive_cc -O2 -fmissive-profile-use=%t.msvprof -Wl,--wrap=msv_lookup %s -o %t && %t | FileCheck %s
#include "fixtures.h"

MSV_SELECTOR(long, add, long);
MSV_FUNCTION(msv_object, long, add_context, long value) { return value + (long)MSV_CONTEXT; }

static msv_site *volatile last_site;
msv_target __real_msv_lookup(const void *receiver, msv_site *site, msv_declaration *declaration);
msv_target __wrap_msv_lookup(const void *receiver, msv_site *site, msv_declaration *declaration) {
    last_site = site;
    return __real_msv_lookup(receiver, site, declaration);
}

NOINLINE long send_add(void *receiver) { return MSV_SEND(receiver, add, 1); }

static void send_to_new_class(const char *name, int sends) {
    void *receiver = msv_new(msv_class_create(name, NULL, 0));
    for (int i = 0; i < sends; i++)
        EXPECT(send_add(receiver) == 1);
    msv_release(receiver);
}

int main(void) {
    MSV_SET_METHOD(MSV_CLASS(msv_object), add, add_context);
    send_to_new_class("Rare", 1);
    send_to_new_class("Rarer", 1);
    send_to_new_class("Common", 1000);
    const msv_way *ways = (const msv_way *)((const msv_inline_cache *)last_site + 1);
    // CHECK: Rare Rarer Common
    for (unsigned i = 0; i < last_site->way_count; i++)
        printf("%s ", ways[i].isa->name);
}

// A guard finds any method with the body that it inlined, even a plugin's, but only if that body's names mean the same.
// UNSUPPORTED: sanitized
// RUN: %missive_cc -O2 -DPLUGIN -shared -fPIC %s -o %t.so
// RUN: %missive_cc -O2 -Rpass=missive %s -o %t 2>&1 | FileCheck %s
// RUN: %t %t.so
#include "fixtures.h"

MSV_SELECTOR(long, doubled);
MSV_SELECTOR(long, scaled);
MSV_SELECTOR(long, name);
typedef struct {
    msv_object base;
    long size;
} Sized;

#define SIZED_CLASS(Name, factor, letter)                            \
    typedef Sized Name;                                              \
    MSV_DECLARE_CLASS(Name);                                         \
    MSV_DEFINE_CLASS(Name, msv_object);                              \
    MSV_METHOD(Name, long, doubled) { return self->size * 2; }       \
    MSV_METHOD(Name, long, scaled) { return self->size * (factor); } \
    MSV_METHOD(Name, long, name) { return self->size + (letter); }

/* The program and the plugin each have their own. */
__attribute__((visibility("hidden"))) long scale, other_scale;

#ifdef PLUGIN
SIZED_CLASS(Plugged, scale, 'p')
__attribute__((constructor)) static void set_scale(void) { scale = 100; }
#else
#include "Inputs/spy.h"
#include <dlfcn.h>

SIZED_CLASS(First, scale, 'f')
SIZED_CLASS(Second, other_scale, 's')

// CHECK-DAG: :[[@LINE+1]]:{{.*}} send of doubled: inlined the method of First, and 1 more like it, behind a guard
NOINLINE long doubled(void *sized) { return MSV_SEND(sized, doubled); }

NOINLINE long scaled(void *const *each) {
    long total = 0;
    for (; *each; each++)
        total = total * 1000 + MSV_SEND(*each, scaled);
    return total;
}

// Each of these merges the one body of doubled with a companion that the other class lacks.
// CHECK-DAG: send of name: its guard is merged with an earlier one
MSV_SELECTOR(long, describe);
MSV_METHOD(First, long, describe) { return MSV_SEND(self, doubled) * 1000 + MSV_SEND(self, name); }
MSV_METHOD(Second, long, describe) { return MSV_SEND(self, doubled) * 2000 + MSV_SEND(self, name); }

static Sized *sized(msv_class *cls) {
    Sized *made = msv_new(cls);
    made->size = 1;
    return made;
}

static void expect_results(void *const *all) {
    EXPECT(doubled(all[0]) == 2 && doubled(all[1]) == 2 && doubled(all[2]) == 2);
    EXPECT(scaled(all) == 3005100);
    EXPECT(MSV_SEND(all[0], describe) == 2001 + 'f' && MSV_SEND(all[1], describe) == 4001 + 's');
}

int main(int argc, char **argv) {
    scale = 3;
    other_scale = 5;
    EXPECT(argc == 2 && dlopen(argv[1], RTLD_NOW));
    msv_class *classes[] = {MSV_CLASS(First), MSV_CLASS(Second), msv_class_named("Plugged")};
    void *all[] = {sized(classes[0]), sized(classes[1]), sized(classes[2]), NULL};
    expect_results(all);
    for (int i = 0; i < 3; i++) {
        spy_on(classes[i], MSV_SELECTOR_OF(doubled));
        spy_on(classes[i], MSV_SELECTOR_OF(name));
    }
    spy_on(classes[0], MSV_SELECTOR_OF(scaled));
    spy_on(classes[1], MSV_SELECTOR_OF(scaled));
    expect_results(all);
    EXPECT(spied_calls == 0);
    for (int i = 0; i < 3; i++)
        msv_release(all[i]);
}
#endif

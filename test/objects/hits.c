// Whatever the object model does to a class, its sites go back to hitting, and accessors to their offsets.
// UNSUPPORTED: sanitized
// RUN: %missive_cc -O2 -fno-missive-guards -Wl,--wrap=msv_lookup %s -o %t && %t
#include "fixtures.h"
#include "misses.h"

enum { MANY = 1000 };

MSV_SELECTOR(int, value);
MSV_SELECTOR(int, level);
MSV_SELECTOR(void, set_level, int);
typedef struct {
    msv_object base;
    int level;
} Tank;
MSV_DECLARE_CLASS(Tank);
MSV_DEFINE_CLASS(Tank, msv_object);
EMPTY_CLASS(Mixin, msv_object);
MSV_METHOD(Tank, int, level) { return self->level; }
MSV_METHOD(Tank, void, set_level, int level) { self->level = level; }
MSV_METHOD(Mixin, int, value) { return 1; }
MSV_FUNCTION(Tank, int, one) { return 1; }
MSV_FUNCTION(Tank, msv_answer, answer_one, const msv_selector *selector) {
    return (msv_answer){MSV_IMPLEMENTATION(value, one), selector != NULL};
}
static int changes;
MSV_OBSERVER(Tank, count_change, level, set_level) { changes++; }

NOINLINE int value_of(void *tank) { return MSV_SEND(tank, value); }
NOINLINE void fill(void *tank, long level) { MSV_SEND(tank, set_level, (int)level); }

static void expect_one_miss(void *object) {
    EXPECT(MISSES_IN(MANY, EXPECT(value_of(object) == 1)) == 1);
    msv_release(object);
}

static void check_sources_of_methods(void) {
    Tank *own = MSV_NEW(Tank), *mixed = MSV_NEW(Tank), *asked = MSV_NEW(Tank);
    EXPECT(MSV_SET_OWN_METHOD(own, value, one) && MSV_SET_OWN_METHOD(asked, msv_find, answer_one));
    EXPECT(msv_add_mixin(msv_own_class(mixed), MSV_CLASS(Mixin)));
    MSV_CACHE(value) cache;
    EXPECT(MSV_CACHE_INIT(&cache, value, msv_intern("value", MSV_SELECTOR_OF(level))));
    EXPECT(MISSES_IN(MANY, EXPECT(MSV_SEND_CACHED(own, &cache, value) == 1)) == 1);
    msv_invalidate(msv_own_class(own), MSV_SELECTOR_OF(value));
    expect_one_miss(own);
    expect_one_miss(mixed);
    expect_one_miss(asked);
}

static void check_clones_share(void) {
    Tank *prototype = MSV_NEW(Tank);
    EXPECT(MSV_SET_OWN_METHOD(prototype, value, one));
    EXPECT(MISSES_IN(MANY, {
               void *clone = msv_clone(prototype);
               EXPECT(value_of(clone) == 1);
               msv_release(clone);
           }) == 1);
    msv_release(prototype);
}

static bool uses_offset(Tank *tank) {
    const msv_entry *entry = msv_entry_for(tank->base.isa, msv_key_of(&msv_declaration_set_level));
    return entry->accessor >> MSV_ACCESSOR_SHIFT == offsetof(Tank, level);
}

static void check_observed_accessor(void) {
    Tank *tank = MSV_NEW(Tank), *bystander = MSV_NEW(Tank);
    EXPECT(MISSES_IN(MANY, (fill(tank, run), fill(bystander, run))) == 1 && uses_offset(tank));
    msv_token token = MSV_OBSERVE(tank, count_change, NULL);
    MISSES_IN(MANY, (fill(tank, run), fill(bystander, run)));
    EXPECT(MISSES_IN(MANY, (fill(tank, run), fill(bystander, run))) == 0 && changes == 2 * MANY);
    EXPECT(!uses_offset(tank) && uses_offset(bystander) && msv_unwrap(token));
    EXPECT(MISSES_IN(MANY, (fill(tank, run), fill(bystander, run))) == 1 && changes == 2 * MANY);
    EXPECT(uses_offset(tank));
    msv_release(tank);
    msv_release(bystander);
}

int main(void) {
    check_sources_of_methods();
    check_clones_share();
    check_observed_accessor();
}

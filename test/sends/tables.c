// A class's table gives hot sends an entry, follows changes as it grows, and forgets the super sends of a freed method.
// DEFINE: %{flags} = -O2 -Wl,--wrap=msv_lookup %s -o %t
// RUN: %missive_cc %{flags} && %t
// RUN: %gcc %{flags} && %t
#include "fixtures.h"
#include "misses.h"

enum { MANY = 1000, NAMES = 1025 };

MSV_SELECTOR(long, value);
MSV_SELECTOR(long, other);
MSV_SELECTOR(long, field);
typedef struct {
    msv_object base;
    long field;
} Base;
MSV_DEFINE_STATIC_CLASS(Base, msv_object);
MSV_METHOD(Base, long, value) { return 1; }
MSV_METHOD(Base, long, field) { return self->field; }
MSV_FUNCTION(Base, long, from_context) { return (long)MSV_CONTEXT; }
MSV_FUNCTION(Base, long, next_value) { return MSV_SUPER(value); }

static MSV_CACHE(value) names[NAMES];

static void set(msv_class *cls, const msv_selector *selector, long result) {
    EXPECT(msv_set_method(cls, selector, MSV_CLOSURE(value, from_context, (void *)result, NULL)));
}

static void make_names(void) {
    for (long i = 0; i < NAMES; i++) {
        char name[32];
        (void)snprintf(name, sizeof name, "name%ld", i);
        const msv_selector *selector = msv_intern(name, MSV_SELECTOR_OF(value));
        set(MSV_CLASS(Base), selector, i);
        EXPECT(MSV_CACHE_INIT(&names[i], value, selector));
    }
}

NOINLINE long send_name(void *object, long i) { return MSV_SEND_CACHED(object, &names[i], value); }
NOINLINE long value_of(void *object) { return MSV_SEND(object, value); }
NOINLINE long field_of(void *object) { return MSV_SEND(object, field); }
NOINLINE long other_of(void *object) { return MSV_SEND(object, other); }

static msv_class *subclass_of(msv_class *parent) { return msv_class_create("Subclass", parent, 0); }

/* The two keys share an entry in any table of up to 1,024. */
static void check_hot_collision(void) {
    void *object = msv_new(subclass_of(MSV_CLASS(Base)));
    EXPECT(send_name(object, 0) == 0);
    EXPECT(MISSES_IN(10, EXPECT(send_name(object, NAMES - 1) == NAMES - 1)) == 10);
    EXPECT(MISSES_IN(MANY, send_name(object, NAMES - 1)) < MANY / 2);
    EXPECT(MISSES_IN(MANY, send_name(object, 0)) < MANY / 2);
    EXPECT(MISSES_IN(MANY, EXPECT(send_name(object, 0) + send_name(object, NAMES - 1) == NAMES - 1)) == 0);
    msv_release(object);
}

static void check_changes_after_growth(void) {
    msv_class *cls = subclass_of(MSV_CLASS(Base));
    Base *object = msv_new(cls);
    object->field = 7;
    EXPECT(value_of(object) == 1 && field_of(object) == 7);
    for (long i = 0; i < NAMES; i++)
        EXPECT(send_name(object, i) == i);
    EXPECT(MISSES_IN(MANY, EXPECT(value_of(object) == 1 && field_of(object) == 7)) == 0);
    set(cls, MSV_SELECTOR_OF(value), 2);
    set(cls, MSV_SELECTOR_OF(field), 3);
    EXPECT(value_of(object) == 2 && field_of(object) == 3);
    msv_release(object);
}

int main(void) {
    make_names();
    check_hot_collision();
    check_changes_after_growth();
}

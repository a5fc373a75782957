// Initialisers chain, and after a failure only the levels that were initialised are torn down.
// RUN: %each_build %t %s
// RUN: %missive_cc -x c++ -O2 %s -lstdc++ -o %t && %t
#include "fixtures.h"

enum { NOWHERE, IN_BASE, BEFORE_BASE, IN_MIDDLE, IN_LEAF, IN_SHORTHAND, BY_THROWING };

MSV_INIT_SELECTOR(init_base, int);
MSV_INIT_SELECTOR(init_named, int, const char *);
MSV_INIT_SELECTOR(init_shorthand, int);
MSV_INIT_SELECTOR(init_escaping);
MSV_SELECTOR(int, depth);

EMPTY_CLASS(Base, msv_object);
MSV_DEFINE_PRIVATE(Base, char *);
MSV_INIT_METHOD(Base, init_base, int failure) {
    return failure != IN_BASE && (*MSV_PRIVATE(Base, self) = strdup("base"));
}
MSV_METHOD(Base, void, dealloc) {
    trace("~base ");
    free(*MSV_PRIVATE(Base, self));
}

/* It has no initialiser. */
EMPTY_CLASS(Quiet, Base);
MSV_METHOD(Quiet, void, dealloc) { trace("~quiet "); }

typedef struct {
    Quiet base;
    char *name;
} Middle;
MSV_DEFINE_STATIC_CLASS(Middle, Quiet);
MSV_INIT_METHOD(Middle, init_named, int failure, const char *name) {
    if (failure == BEFORE_BASE || !MSV_SUPER_INIT(init_base, failure))
        return false;
#ifdef __cplusplus
    if (failure == BY_THROWING)
        throw failure;
#endif
    return failure != IN_MIDDLE && (self->name = strdup(name));
}
MSV_INIT_METHOD(Middle, init_shorthand, int failure) {
    return MSV_SELF_INIT(init_named, failure, "short") && failure != IN_SHORTHAND;
}
MSV_METHOD(Middle, void, dealloc) {
    trace("~%s ", self->name);
    free(self->name);
}

EMPTY_CLASS(Leaf, Middle);
EMPTY_CLASS(Mixed, Middle);
MSV_MIXINS(Leaf, Mixed);
MSV_INIT_METHOD(Mixed, init_named, int failure, const char *name) { return MSV_SUPER_INIT(init_named, failure, name); }
MSV_METHOD(Mixed, void, dealloc) { trace("~mixed "); }
MSV_INIT_METHOD(Leaf, init_named, int failure, const char *name) {
    return MSV_SUPER_INIT(init_named, failure, name) && failure != IN_LEAF;
}
MSV_METHOD(Leaf, void, dealloc) { trace("~leaf "); }

static void check_failures(void) {
    Leaf *leaf = MSV_CREATE(Leaf, init_named, NOWHERE, "name");
    EXPECT(leaf && strcmp(leaf->base.name, "name") == 0);
    EXPECT_TRACE(msv_release(leaf), "~leaf ~mixed ~name ~quiet ~base ");
    EXPECT_TRACE(EXPECT(!MSV_CREATE(Leaf, init_named, BEFORE_BASE, "name")), "");
    EXPECT_TRACE(EXPECT(!MSV_CREATE(Leaf, init_named, IN_BASE, "name")), "");
    EXPECT_TRACE(EXPECT(!MSV_CREATE(Leaf, init_named, IN_MIDDLE, "name")), "~quiet ~base ");
    EXPECT_TRACE(EXPECT(!MSV_CREATE(Leaf, init_named, IN_LEAF, "name")), "~mixed ~name ~quiet ~base ");
    EXPECT_TRACE(EXPECT(!MSV_CREATE(Leaf, init_shorthand, IN_MIDDLE)), "~quiet ~base ");
    EXPECT_TRACE(EXPECT(!MSV_CREATE(Leaf, init_shorthand, IN_SHORTHAND)), "~leaf ~mixed ~short ~quiet ~base ");
    EXPECT(!MSV_CONSTRUCT(NULL, init_base, NOWHERE));
#ifdef __cplusplus
    try {
        MSV_CREATE(Leaf, init_named, BY_THROWING, "name");
        EXPECT(false);
    } catch (int) {
        EXPECT(trace_was("~quiet ~base ", true));
    }
#endif
}

MSV_FUNCTION(Leaf, bool, veto, int failure, const char *name, msv_construction *progress) {
    return MSV_SUPER(init_named, failure, name, progress) && false;
}

static void check_wrappers(void) {
    msv_token token = MSV_WRAP(MSV_CLASS(Leaf), init_named, veto);
    EXPECT_TRACE(EXPECT(!MSV_CREATE(Leaf, init_named, NOWHERE, "name")), "~leaf ~mixed ~name ~quiet ~base ");
    EXPECT(msv_unwrap(token));
}

static void *escaped;
static msv_weak weak;
static void note_destruction(void *context) { trace("%s", (const char *)context); }
MSV_FUNCTION(Leaf, int, deep) { return 1; }
MSV_INIT_METHOD(Leaf, init_escaping) {
    static char context[] = "~context ";
    msv_set_method(msv_own_class(self), MSV_SELECTOR_OF(depth), MSV_CLOSURE(depth, deep, context, note_destruction));
    msv_weak_store(&weak, self);
    escaped = msv_retain(self);
    return MSV_SUPER_INIT(init_named, IN_MIDDLE, "name");
}

static void check_what_has_escaped(void) {
    msv_class *cls = msv_class_create("Created", MSV_CLASS(Leaf), 0);
    void *object = msv_new(cls);
    EXPECT(msv_class_dispose(cls));
    EXPECT_TRACE(EXPECT(!MSV_CONSTRUCT(object, init_escaping)), "~quiet ~base ~context ");
    EXPECT(!msv_weak_load(&weak) && msv_class_of(escaped) == MSV_CLASS(msv_object) && !MSV_RESPONDS(escaped, depth));
    EXPECT_TRACE(msv_release(escaped), "");
    escaped = NULL;
    msv_weak_store(&weak, NULL);
}

EMPTY_CLASS(Placed, msv_object);
MSV_INIT_METHOD(Placed, init_base, int failure) { return failure == NOWHERE; }
MSV_METHOD(Placed, void, dealloc) { trace("~placed "); }

static void check_callers_storage(void) {
    Placed placed = {};
    EXPECT_TRACE(EXPECT(!MSV_CONSTRUCT(msv_init(&placed, MSV_CLASS(Placed)), init_base, IN_BASE)), "");
    EXPECT_TRACE(msv_release(MSV_CONSTRUCT(msv_init(&placed, MSV_CLASS(Placed)), init_base, NOWHERE)), "~placed ");
}

EMPTY_CLASS(Extra, msv_object);
EMPTY_CLASS(Both, Quiet);
MSV_MIXINS(Both, Extra);
MSV_INIT_SELECTOR(init_extra);
MSV_INIT_SELECTOR(init_both, bool, int);
MSV_INIT_METHOD(Extra, init_extra) { return true; }
MSV_METHOD(Extra, void, dealloc) { trace("~extra "); }
MSV_INIT_METHOD(Both, init_both, bool with_extra, int failure) {
    return (!with_extra || MSV_SUPER_INIT(init_extra)) && MSV_SUPER_INIT(init_base, failure) && false;
}

static void check_mixins(void) {
    EXPECT_TRACE(EXPECT(!MSV_CREATE(Both, init_both, true, IN_BASE)), "~extra ");
    EXPECT_TRACE(EXPECT(!MSV_CREATE(Both, init_both, false, NOWHERE)), "~quiet ~base ");
    EXPECT_TRACE(EXPECT(!MSV_CREATE(Both, init_both, true, NOWHERE)), "~extra ~quiet ~base ");
}

/* Some of its arguments travel on the stack. */
MSV_INIT_SELECTOR(init_wide, long, long, long, long, long, long, long, double);
MSV_FUNCTION(msv_object, bool, level, long a, long b, long c, long d, long e, long failing, long depth, double half,
             msv_construction *progress) {
    EXPECT(a == 1 && b == 2 && c == 3 && d == 4 && e == 5 && half == 0.5);
    return (depth == 0 || MSV_SUPER(init_wide, a, b, c, d, e, failing, depth - 1, half, progress)) && depth != failing;
}
static void handle_level(const msv_message *message, void *context) {
    (void)context;
    *(bool *)message->result = *(long *)message->arguments[5] != 0;
}
static int deallocs;
MSV_FUNCTION(msv_object, void, count_dealloc) { deallocs++; }
static void forget(void *context) { (void)context; }

/* A handler at the root, and then functions with and without gates. */
static void check_initialisers_set_at_run_time(void) {
    enum { LEVELS = MSV_SHALLOW_SUCCESSES + 4 };
    const msv_selector *selector = MSV_SELECTOR_OF(init_wide);
    msv_class *cls = MSV_CLASS(msv_object);
    for (int i = 0; i < LEVELS; i++) {
        char name[] = {'L', (char)('a' + i), '\0'};
        cls = msv_class_create(name, cls, 0);
        EXPECT(MSV_SET_METHOD(cls, dealloc, count_dealloc));
        if (i == 0)
            EXPECT(msv_set_method(cls, selector, msv_handle(selector, handle_level, NULL, NULL)));
        else
            EXPECT(msv_set_method(cls, selector, MSV_CLOSURE(init_wide, level, NULL, i % 2 ? forget : NULL)));
    }
    for (int failing = 0; failing <= LEVELS; failing++) {
        deallocs = 0;
        void *object = MSV_CONSTRUCT(msv_new(cls), init_wide, 1, 2, 3, 4, 5, failing, LEVELS - 1, 0.5);
        EXPECT((object != NULL) == (failing == LEVELS));
        msv_release(object);
        EXPECT(deallocs == failing);
    }
    void *object = msv_new(cls);
    EXPECT(MSV_SEND(object, init_wide, 1, 2, 3, 4, 5, LEVELS, LEVELS - 1, 0.5, NULL));
    msv_release(object);
}

MSV_FUNCTION(Extra, bool, just_succeed, msv_construction *progress __attribute__((unused))) { return true; }

static void check_constant_replacement(void) {
    EXPECT(MSV_SET_METHOD(MSV_CLASS(Extra), init_extra, just_succeed));
    for (int i = 0; i < 3; i++)
        EXPECT_TRACE(EXPECT(!MSV_CREATE(Both, init_both, true, IN_BASE)), "~extra ");
}

static void check_with_no_construction(void) {
    Middle *middle = MSV_NEW(Middle);
    EXPECT(MSV_SEND(middle, init_named, NOWHERE, "bound", NULL));
    EXPECT_TRACE(msv_release(middle), "~bound ~quiet ~base ");
}

int main(void) {
    check_mixins();
    check_initialisers_set_at_run_time();
    check_constant_replacement();
    check_with_no_construction();
    check_failures();
    check_wrappers();
    check_what_has_escaped();
    check_callers_storage();
}

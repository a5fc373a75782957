/* A plugin that is built with a VERSION. Its methods fail unless its constructor has run and its destructor has not. */
#include "service.h"
#include <string.h>

#ifndef VERSION
#define VERSION 1
#endif

static long *state;
long exported = VERSION;

MSV_METHOD(Service, long, version) { return *state; }
MSV_METHOD(Service, long, twin) { return *state; }
MSV_METHOD(Service, long, quick) { return *state; }
MSV_METHOD(Service, long, run, void (*meanwhile)(void)) {
    meanwhile();
    return *state;
}
MSV_CONFORM_CLASS(Service, Versioned);
#if VERSION % 2
MSV_METHOD(Service, long, dropped) { return *state; }
#endif

/* These two have the same fields in every version. */
typedef struct {
    msv_object base;
    long serial;
} Session;
MSV_DECLARE_CLASS(Session);
MSV_DEFINE_CLASS(Session, msv_object);
MSV_METHOD(Session, long, version) { return *state; }
MSV_METHOD(Session, void, dealloc) { EXPECT(*state); }

typedef struct {
    Session base;
    long more;
} Secret;
MSV_DEFINE_STATIC_CLASS(Secret, Session);
MSV_METHOD(Secret, long, version) { return 100 + MSV_SUPER(version); }
MSV_METHOD(Secret, long, run, void (*meanwhile)(void)) {
    meanwhile();
    EXPECT(MSV_CAST(Secret, self) && MSV_CAST(Session, self));
    return *state;
}

/* This has other fields in each. */
typedef struct {
    msv_object base;
    long fields[VERSION];
} Cursor;
MSV_DEFINE_STATIC_CLASS(Cursor, msv_object);
MSV_METHOD(Cursor, long, version) { return *state + self->fields[VERSION - 1]; }

typedef struct {
    msv_object base;
} Coating, Small;
MSV_DECLARE_CLASS(Coating);
MSV_DEFINE_CLASS(Coating, msv_object);
MSV_METHOD(Coating, long, layered) { return 10 * MSV_SUPER(layered) + *state; }
MSV_DEFINE_STATIC_CLASS(Small, msv_object);
MSV_METHOD(Small, long, version) { return *state; }

MSV_FUNCTION(Service, long, add_context) { return *(long *)MSV_CONTEXT + MSV_SUPER(layered); }
static void destroy(void *context) {
    EXPECT(*state);
    free(context);
    live_contexts--;
}

static void wrap_host(void) {
    long *context = malloc(sizeof *context);
    *context = 1000L * VERSION;
    live_contexts++;
    EXPECT(msv_wrap(MSV_CLASS(Service), MSV_SELECTOR_OF(layered), MSV_CLOSURE(layered, add_context, context, destroy))
               .cls);
}

MSV_METHOD(Service, void *, make, const char *what) {
    static Cursor prototype = {MSV_STATIC_HEADER(Cursor), {0}};
    if (strcmp(what, "Session") == 0)
        return MSV_NEW(Session, .serial = 7);
    if (strcmp(what, "Secret") == 0)
        return MSV_NEW(Secret);
    if (strcmp(what, "Cursor") == 0)
        return msv_new(MSV_CLASS(Cursor));
    return strcmp(what, "clone") == 0 ? msv_clone(&prototype) : (void *)wrap_host;
}

__attribute__((constructor)) static void construct(int count, char **arguments) {
    EXPECT(count > 0 && !arguments[count] && msv_class_named("Session") == MSV_CLASS(Session));
    if (in_constructor)
        in_constructor();
#ifdef OUTLIVES_EXIT
    static long lasting;
    state = &lasting;
#else
    state = malloc(sizeof *state);
#endif
    *state = VERSION;
    EXPECT(msv_set_tag_class(3, MSV_CLASS(Small)));
    constructed++;
}

__attribute__((destructor)) static void destruct(void) {
#ifndef OUTLIVES_EXIT
    free(state);
    state = NULL;
#endif
    destructed++;
}

/* Reasons to be refused. */
#ifdef OVERRIDES_FINAL
MSV_METHOD(Service, long, sealed) { return VERSION; }
#endif
#ifdef CLAIMS_TAKEN_INDEX
MSV_FAST_SELECTOR(1, long, other);
#endif
#ifdef DEFINES_HOSTS_CLASS
MSV_DEFINE_CLASS(Service, msv_object);
#endif
#ifdef LACKS_SYMBOL
long nowhere(void);
long call_nowhere(void) { return nowhere(); }
#endif

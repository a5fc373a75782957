// The runtime's work and memory grow in proportion, from a tenth of each size to the whole. Work is counted in basic
// blocks of an instrumented runtime; the times are only printed.
// UNSUPPORTED: sanitized
// RUN: %S/../races/Inputs/build-runtime %t.runtime "-O1 -fsanitize-coverage=trace-pc"
// RUN: %missive_cc -O2 -fPIC -c %S/Inputs/storage.c -o %t.o && clang -shared %t.o -o %t.so
// RUN: %missive_cc -O2 -rdynamic -L%t.runtime/lib %s -o %t && env LIBRARY=%t.so %t
#include "expect.h"
#include <dlfcn.h>
#include <malloc.h>
#include <missive.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static unsigned long blocks;
void __sanitizer_cov_trace_pc(void) { blocks++; }

MSV_SELECTOR(long, number);
typedef struct {
    msv_object base;
    long field;
} Thing;
MSV_DEFINE_STATIC_CLASS(Thing, msv_object);
MSV_METHOD(Thing, long, number) { return -1; }
MSV_SELECTOR(long, other_number);
typedef struct {
    Thing base;
} Mortal;
MSV_DEFINE_STATIC_CLASS(Mortal, Thing);
MSV_METHOD(Mortal, long, number) { return MSV_SUPER(number); }
MSV_METHOD(Mortal, void, dealloc) {}
MSV_METHOD(Mortal, void, msv_cloned) {}
MSV_FUNCTION(Thing, long, get_field) { return self->field; }
MSV_FUNCTION(msv_object, long, from_context) { return (long)MSV_CONTEXT; }
MSV_FUNCTION(msv_object, long, passing_on) { return MSV_SUPER(number); }

static msv_implementation giving(long value) { return MSV_CLOSURE(number, from_context, (void *)value, NULL); }

static void set_number(msv_class *cls, long value) {
    EXPECT(msv_set_method(cls, MSV_SELECTOR_OF(number), giving(value)));
}

static long number_of(msv_class *cls) {
    Thing thing = {0};
    long result = MSV_SEND(msv_init(&thing, cls), number);
    msv_release(&thing);
    return result;
}

static const char *name_for(long i) {
    static char name[32];
    (void)snprintf(name, sizeof name, "name%ld", i);
    return name;
}

static void many_classes(long size) {
    for (long i = 0; i < size; i++) {
        msv_class *cls = msv_class_create(name_for(i), MSV_CLASS(Thing), 0);
        if (i % 2)
            set_number(cls, i);
        EXPECT(number_of(cls) == (i % 2 ? i : -1));
    }
    set_number(MSV_CLASS(Thing), -2);
    for (long i = 0; i < size; i++)
        EXPECT(number_of(msv_class_named(name_for(i))) == (i % 2 ? i : -2));
}

static void many_selectors(long size) {
    Thing *thing = MSV_NEW(Thing);
    for (int round = 0; round < 2; round++)
        for (long i = 0; i < size; i++) {
            const msv_selector *selector = msv_intern(name_for(i), MSV_SELECTOR_OF(number));
            MSV_CACHE(number) cache;
            EXPECT(msv_set_method(MSV_CLASS(Thing), selector, giving(i + round)));
            EXPECT(MSV_CACHE_INIT(&cache, number, selector) && MSV_SEND_CACHED(thing, &cache, number) == i + round);
        }
    msv_release(thing);
}

static const msv_selector **selectors_with_methods(long count) {
    const msv_selector **selectors = calloc(count, sizeof *selectors);
    for (long i = 0; i < count; i++) {
        selectors[i] = msv_intern(name_for(i), MSV_SELECTOR_OF(number));
        EXPECT(msv_set_method(MSV_CLASS(Thing), selectors[i], giving(i)));
    }
    return selectors;
}

static long send_by_name(void *receiver, const msv_selector *selector) {
    MSV_CACHE(number) cache;
    EXPECT(MSV_CACHE_INIT(&cache, number, selector));
    return MSV_SEND_CACHED(receiver, &cache, number);
}

/* As many classes as selectors are each sent four, whose keys are `step` apart. A table that covered or parted them all
 * would make the memory grow with the square of the size. */
static void send_spaced_keys(long size, long step) {
    const msv_selector **selectors = selectors_with_methods(size);
    for (long i = 0; i < size; i++) {
        void *thing = msv_new(msv_class_create(name_for(i), MSV_CLASS(Thing), 0));
        for (long place = i % step; place < 4 * step; place += step)
            EXPECT(send_by_name(thing, selectors[place]) == place);
        msv_release(thing);
    }
    free(selectors);
}

static void distant_keys(long size) { send_spaced_keys(size, (size / 4 - 1) | 1); }

static void colliding_keys(long size) {
    long step = 1;
    while (8 * step <= size)
        step *= 2;
    send_spaced_keys(size, step);
}

/* None may be taken for another. */
static void many_accessors(long size) {
    Thing *thing = MSV_NEW(Thing, .field = 1);
    for (long i = 0; i < size; i++) {
        const msv_selector *selector = msv_intern(name_for(i), MSV_SELECTOR_OF(number));
        EXPECT(!msv_responds(thing, selector));
        EXPECT(msv_set_method(MSV_CLASS(Thing), selector, MSV_IMPLEMENTATION(number, get_field)));
        EXPECT(send_by_name(thing, selector) == 1);
    }
    msv_release(thing);
}

static void deep_hierarchy(long size) {
    msv_class *leaf = MSV_CLASS(Thing);
    for (long i = 0; i < size; i++)
        leaf = msv_class_create(name_for(i), leaf, 0);
    for (long value = 0; value < 10; value++) {
        set_number(MSV_CLASS(Thing), value);
        EXPECT(number_of(leaf) == value);
    }
}

static msv_class **chain_of_classes(long size) {
    msv_class **chain = calloc(size, sizeof *chain);
    for (long i = 0; i < size; i++) {
        chain[i] = msv_class_create(name_for(i), i ? chain[i - 1] : MSV_CLASS(Mortal), 0);
        EXPECT(MSV_SET_METHOD(chain[i], other_number, get_field));
    }
    return chain;
}

static void chain_used_from_the_top(long size) {
    msv_class **chain = chain_of_classes(size);
    for (long i = 0; i < size; i++)
        EXPECT(number_of(chain[i]) == -1);
    free(chain);
}

static void chain_used_from_the_bottom(long size) {
    msv_class **chain = chain_of_classes(size);
    for (long i = size; i-- > 0;)
        EXPECT(number_of(chain[i]) == -1 && msv_class_dispose(chain[i]));
    free(chain);
}

static void chain_of_clones(long size) {
    void *last = MSV_NEW(Mortal);
    for (long i = 0; i < size; i++) {
        MSV_ADOPT(last, msv_clone(last));
        EXPECT(MSV_SEND(last, number) == -1 && msv_class_of(last) == MSV_CLASS(Mortal) && MSV_CAST(Thing, last));
        EXPECT(!MSV_RESPONDS(last, other_number));
    }
    msv_release(last);
}

static void wrappers_on_one_object(long size) {
    Thing *thing = MSV_NEW(Thing);
    msv_token *tokens = calloc(size, sizeof *tokens);
    for (long i = 0; i < size; i++)
        tokens[i] = MSV_WRAP(msv_own_class(thing), number, passing_on);
    EXPECT(MSV_SEND(thing, number) == -1);
    for (long i = 0; i < size; i++)
        EXPECT(msv_unwrap(tokens[i * 7 % size]));
    free(tokens);
}

/* Each send runs every wrapper so far, so the job itself grows with the size. */
static void sends_between_wrappers(long size) {
    Thing *thing = MSV_NEW(Thing);
    for (long wrappers = 1; wrappers * wrappers < size; wrappers++)
        EXPECT(MSV_WRAP(msv_own_class(thing), number, passing_on).cls && MSV_SEND(thing, number) == -1);
}

static void unloading_static_objects(long size) {
    void *library = dlopen(getenv("LIBRARY"), RTLD_NOW);
    EXPECT(library);
    Thing *things = dlsym(library, "storage");
    for (long i = 0; i < size; i++) {
        msv_init(&things[i], MSV_CLASS(Thing));
        set_number(msv_own_class(&things[i]), i);
        EXPECT(i % 1000 == 0 || msv_set_prototype(&things[i], &things[i - 1]));
    }
    EXPECT(dlclose(library) == 0);
    set_number(MSV_CLASS(Thing), 0);
}

static void objects_with_own_methods(long size) {
    for (long i = 0; i < size; i++) {
        Thing *thing = MSV_NEW(Thing);
        set_number(msv_own_class(thing), i);
        EXPECT(MSV_SEND(thing, number) == i);
    }
}

static void redefinitions(long size) {
    for (long i = 0; i < size; i++) {
        set_number(MSV_CLASS(Thing), i % 3);
        EXPECT(number_of(MSV_CLASS(Thing)) == i % 3);
    }
}

static void redefinitions_with_new_contexts(long size) {
    for (long i = 0; i < size; i++) {
        set_number(MSV_CLASS(Thing), i);
        EXPECT(number_of(MSV_CLASS(Thing)) == i);
        if (i % 1000 == 999)
            msv_reclaim();
    }
}

static void wrappers_with_new_contexts(long size) {
    for (long i = 0; i < size; i++) {
        msv_token token =
            msv_wrap(MSV_CLASS(Thing), MSV_SELECTOR_OF(number), MSV_CLOSURE(number, passing_on, (void *)i, NULL));
        EXPECT(number_of(MSV_CLASS(Thing)) == -1 && msv_unwrap(token));
        if (i % 100 == 99)
            msv_reclaim();
    }
}

static void passing_classes(long size) {
    for (long i = 0; i < size; i++) {
        msv_class *cls = msv_class_create(name_for(i), MSV_CLASS(Thing), 0);
        set_number(cls, i);
        EXPECT(number_of(cls) == i && msv_class_dispose(cls));
    }
}

typedef struct {
    const char *name;
    void (*run)(long size);
    long size;
    bool flat_memory;
} scenario;

typedef struct {
    double blocks, bytes, milliseconds;
} cost;

static cost cost_so_far(void) {
    struct mallinfo2 heap = mallinfo2();
    return (cost){(double)blocks, (double)(heap.uordblks + heap.hblkhd), 1e3 * (double)clock() / CLOCKS_PER_SEC};
}

/* Each measurement has a process of its own, so that none starts with another's tables. */
static cost measure(const scenario *subject, long size) {
    cost *spent = mmap(NULL, sizeof *spent, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    EXPECT(spent != MAP_FAILED);
    if (fork() == 0) {
        cost before = cost_so_far();
        subject->run(size);
        cost after = cost_so_far();
        *spent =
            (cost){after.blocks - before.blocks, after.bytes - before.bytes, after.milliseconds - before.milliseconds};
        _exit(0);
    }
    int status = 0;
    EXPECT(wait(&status) > 0 && status == 0);
    printf("%-32s %8ld: %11.0f blocks %10.0f bytes %7.1f ms\n", subject->name, size, spent->blocks, spent->bytes,
           spent->milliseconds);
    return *spent;
}

#define SCENARIO(run, size, flat_memory) {#run, run, size, flat_memory}
int main(void) {
    /* Tables double, so ten times the size may cost somewhat more than ten times as much. */
    const double most_growth = 15, slack_bytes = 65536;
    const scenario scenarios[] = {
        SCENARIO(many_classes, 100000, false),
        SCENARIO(many_selectors, 100000, false),
        SCENARIO(distant_keys, 20000, false),
        SCENARIO(colliding_keys, 20000, false),
        SCENARIO(many_accessors, 20000, false),
        SCENARIO(deep_hierarchy, 1000, false),
        SCENARIO(chain_used_from_the_top, 20000, false),
        SCENARIO(chain_used_from_the_bottom, 20000, false),
        SCENARIO(chain_of_clones, 20000, false),
        SCENARIO(wrappers_on_one_object, 10000, false),
        SCENARIO(sends_between_wrappers, 250000, false),
        SCENARIO(unloading_static_objects, 20000, false),
        SCENARIO(objects_with_own_methods, 100000, false),
        SCENARIO(redefinitions, 1000000, true),
        SCENARIO(redefinitions_with_new_contexts, 1000000, true),
        SCENARIO(wrappers_with_new_contexts, 100000, true),
        SCENARIO(passing_classes, 100000, true),
    };
    bool proportional = true;
    for (size_t i = 0; i < sizeof scenarios / sizeof scenarios[0]; i++) {
        const scenario *each = &scenarios[i];
        cost tenth = measure(each, each->size / 10), whole = measure(each, each->size);
        proportional &= whole.blocks < most_growth * tenth.blocks;
        proportional &= whole.bytes <= (each->flat_memory ? tenth.bytes + slack_bytes : most_growth * tenth.bytes);
    }
    EXPECT(proportional);
}

/* Runs generated programs among seeded random changes, and prints each one's trace and how many changes it tried.
 * usage: program ERAS [SEED]      With a seed it runs that program alone, and prints the trace after every step.
 *
 * An era has fresh objects and run-time classes. In a calm era few changes stand at once and all are undone, so that
 * guards mostly hold and keep recovering. In a wild one they pile up. The calm eras come first. */
#include "state.h"
#include <stdio.h>
#include <stdlib.h>
#include <sys/auxv.h>

enum { STEPS_IN_ERA = 100, SUPERS_IN_STEP = 40, MAX_OBJECTS = 10 };

word trace, stir_mask;
void *objects[MAX_OBJECTS];
long supers_left;
world_state world;
const char *program_path;

static unsigned long eras;
static const char *only_seed;

MSV_DEFINE_CLASS(Tagged, msv_object);

bool has_vector_unit(void) {
#ifdef __aarch64__
    return getauxval(AT_HWCAP) & HWCAP_SVE;
#else
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
#endif
}

static void *any_receiver(void) {
    switch (below(16)) {
    case 0:
        return NULL;
    case 1:
        return msv_tagged(0, 5);
    case 2:
        return any_class();
    default:
        return any_object();
    }
}

static void take_unhandled(void *receiver, const msv_selector *selector) {
    (void)receiver;
    note(number_of(selector));
}

static void ignore_refusal(const char *message) { (void)message; }

static void add_object(void) {
    void *object = world.object_count && !below(5) ? msv_clone(any_object()) : NULL;
    if (!counted(object != NULL))
        object = world.current.has.lifetimes && !below(8) ? msv_new_with_bytes(any_class(), 8) : msv_new(any_class());
    objects[world.object_count++] = object;
    FIELDS(object)->identity = world.object_count;
    FIELDS(object)->words[0] = random_word();
    FIELDS(object)->links[0] = any_object();
}

static void begin_era(void) {
    world.class_count = world.current.class_count;
    memcpy(world.classes, world.current.classes, sizeof world.current.classes);
    for (size_t wanted = below(MAX_CREATED + 1); wanted > 0; wanted--) {
        msv_class *created = msv_class_create("Created", any_class(), 0);
        if (counted(created != NULL))
            world.classes[world.class_count++] = created;
    }
    for (size_t wanted = LINKED_OBJECTS + below(MAX_OBJECTS - LINKED_OBJECTS + 1); world.object_count < wanted;)
        add_object();
}

static bool is_created(const msv_class *cls) {
    return world.current.class_count <= place_of(cls) && place_of(cls) < world.class_count;
}

static void detach_from_created(msv_class *cls) {
    for (size_t i = world.current.class_count; i < world.class_count; i++)
        counted(msv_remove_mixin(cls, world.classes[i]));
    msv_class *parent = msv_class_parent(cls);
    while (is_created(parent))
        parent = msv_class_parent(parent);
    counted(msv_set_parent(cls, parent));
}

static void end_era(void) {
    undo_all();
    while (world.object_count)
        msv_release(objects[--world.object_count]);
    msv_reclaim();
    note(world.deaths);
    for (size_t i = 0; i < world.class_count; i++)
        detach_from_created(world.classes[i]);
    while (world.class_count > world.current.class_count)
        counted(msv_class_dispose(world.classes[--world.class_count]));
}

static void step(void) {
    if (world.current.has.libraries && !below(12))
        unload_library(below(LIBRARIES));
    if (!below(world.wild ? 1 : 4)) {
        void *receiver = any_receiver();
        stir(receiver, below(world.current.selector_count));
    }
    stir_mask = ~0UL << (below(2) ? 32 : 62);
    void *a = any_receiver(), *b = below(4) ? any_receiver() : a, *instance = any_object();
    entry_point *entry = world.current.entries[below(world.current.entry_count)];
    for (int repeat = 0; repeat < 2; repeat++) { /* the second time finds caches and guards filled */
        supers_left = SUPERS_IN_STEP;
        note(entry(a, b, instance, random_word()));
    }
}

void run_program(word seed, description *describe) {
    if (only_seed && strtoul(only_seed, NULL, 10) != seed)
        return;
    memset(&world, 0, sizeof world);
    trace = world.random = world.seed = seed;
    describe(&world.current);
    for (unsigned long era = 0; era < eras; era++) {
        world.wild = era >= eras / 2;
        begin_era();
        for (int i = 0; i < STEPS_IN_ERA; i++) {
            step();
            if (only_seed)
                printf("era %lu step %d %016lx\n", era, i, trace);
        }
        end_era();
    }
    for (unsigned library = 0; library < LIBRARIES; library++)
        unload_library(library);
    /* Wild changes outlast their era, and this class outlasts the program. */
    for (size_t i = 0; i < world.current.selector_count; i++)
        msv_remove_method(MSV_CLASS(Tagged), world.current.selectors[i]);
    printf("%lu %016lx %lu\n", seed, trace, world.changes);
}

int main(int count, char **arguments) {
    if (count < 2)
        return 2;
    eras = strtoul(arguments[1], NULL, 10);
    only_seed = arguments[2];
    program_path = arguments[0];
    (void)setvbuf(stdout, NULL, _IOLBF, 0);
    msv_set_unhandled_handler(take_unhandled);
    msv_set_error_handler(ignore_refusal);
    msv_set_tag_class(0, MSV_CLASS(Tagged));
    run_programs();
}

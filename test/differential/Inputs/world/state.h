/* What the files that run a program share. Generated code sees none of it. */
#ifndef STATE_H
#define STATE_H

#include "world.h"

enum { MAX_CREATED = 3, LIBRARIES = 2 };

/* It is zeroed for each program. */
typedef struct {
    program current;
    word seed, random, changes, cached_answers, passing_answers, wrappers, deaths, mortals;
    bool wild;
    size_t class_count, object_count;
    msv_class *classes[MAX_STATIC_CLASSES + MAX_CREATED];
} world_state;
extern world_state world;
extern const char *program_path;

typedef struct {
    msv_object base;
} Tagged;
MSV_DECLARE_CLASS(Tagged);

static inline word random_word(void) {
    world.random = world.random * 6364136223846793005U + 1442695040888963407U;
    return mix(world.random, 0);
}
static inline size_t below(size_t limit) { return (random_word() >> 32) % limit; }
static inline msv_class *any_class(void) { return world.classes[below(world.class_count)]; }
static inline void *any_object(void) { return objects[below(world.object_count)]; }

/* These two give the count for what is not among the program's own. */
static inline word number_of(const msv_selector *selector) {
    word number = 0;
    while (number < world.current.selector_count && world.current.selectors[number] != selector)
        number++;
    return number;
}
static inline size_t place_of(const msv_class *cls) {
    size_t place = 0;
    while (place < world.class_count && world.classes[place] != cls)
        place++;
    return place;
}

/* Puts in the trace whether a change was made or refused. */
static inline bool counted(bool done) {
    world.changes++;
    note(done);
    return done;
}

/* changes.c. Each change stands until it is undone. With no function, replace removes the method. */
void replace(msv_class *cls, const msv_selector *selector, msv_implementation with);
void wrap(msv_class *cls, const msv_selector *selector, msv_implementation wrapper);
void undo_all(void);
void forget_methods_saved_from(unsigned library);

/* lifetimes.c */
void change_lifetime(msv_class *cls);
void live_briefly(void *like);

/* libraries.c */
void load_any_library(void);
void unload_library(unsigned library); /* only between steps, when none of its methods is running */
unsigned loaded_libraries(void);       /* a bit for each */
const program *any_loaded_code(void);  /* a library's functions, or else the program's */

#endif

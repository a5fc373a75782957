/* What generated programs share: their fields and argument types, the trace that is their output, and the calls that
 * make random changes. Everything in this folder compiles against both the product and the model. */
#ifndef WORLD_H
#define WORLD_H

#include <missive.h>
#include <string.h>

#ifdef __cplusplus
#define C_LINKAGE extern "C"
#else
#define C_LINKAGE extern
#endif

typedef unsigned long word;
typedef struct {
    word whole;
    double part;
} pair; /* returned in registers */
typedef struct {
    word words[5];
} bulk; /* passed and returned in memory */
typedef signed char tiny;
typedef long double wide;
typedef void *link_to;
typedef double measure; /* an argument that may be NaN; all its methods are in a file that allows for that */
typedef word risk; /* an argument that is odd if every frame up to a catch can be unwound, so its method may throw */

/* Every generated class has these, and code uses no others. */
typedef struct {
#ifdef OTHER_OFFSETS /* in a library's old version, which never runs */
    link_to links[2] __attribute__((aligned(16)));
    word words[2];
#else
    word words[2] __attribute__((aligned(16)));
    link_to links[2];
#endif
    double reals[2];
    float singles[2];
    tiny tinies[2];
    bool flags[2];
    word identity;
} fields;
#define FIELDS(object) ((fields *)((msv_object *)(object) + 1))

enum { MAX_SELECTORS = 12, MAX_OFFERS = 48, MAX_STATIC_CLASSES = 24, LINKED_OBJECTS = 4 };

/* A function that changes may use for its selector, or for a later one with the same types. Code sends only earlier
 * selectors, so that every send ends. */
typedef struct {
    unsigned selector;
    msv_implementation implementation;
    bool fits_any_instance;
} offer;

/* Starts to observe an object. */
typedef msv_token observer(void *object, void *context);

/* What a program may do besides the changes that all make. program.py describes each. */
typedef struct {
    bool exceptions, values, lifetimes, observers, libraries, borrowing, layouts, orders;
} feature_set;

typedef word entry_point(void *a, void *b, void *instance, word x);
typedef struct {
    feature_set has;
    size_t class_count, selector_count, offer_count, entry_count, observer_count;
    msv_class *classes[MAX_STATIC_CLASSES]; /* the root first */
    const msv_selector *selectors[MAX_SELECTORS];
    unsigned signatures[MAX_SELECTORS];
    offer offers[MAX_OFFERS];
    entry_point *entries[6];
    observer *observers[2];
} program;
typedef void description(program *into);
C_LINKAGE void run_program(word seed, description *describe);
C_LINKAGE void run_programs(void);

/* Whether the processor has the instructions that vector.c may be compiled for. */
C_LINKAGE bool has_vector_unit(void);

extern word trace, stir_mask;
extern void *objects[];
extern long supers_left; /* methods that each make two super sends would otherwise take exponential time */

/* Changes something, most likely what this receiver does for this selector. */
C_LINKAGE void stir(void *receiver, unsigned selector);

/* For each dealloc that runs. The trace shows the order of one object's deallocs, but not the order of objects. */
C_LINKAGE void note_death(void *object, word which);

/* It stays a call, so that whatever is inferred about the pointer is put to use. */
__attribute__((noinline, unused)) static void scribble_on(bulk *value) { value->words[0] += 100; }

/* The test is a plain load, so the path that skips the change has no barrier on it. */
#define MAYBE_STIR(x, receiver, selector) ((x) * 0x9e3779b97f4a7c15UL & stir_mask ? (void)0 : stir(receiver, selector))

static inline word mix(word a, word b) { return (a ^ a >> 29) * 0xbf58476d1ce4e5b9UL + b; }
static inline void note(word value) { trace = mix(trace, value); }
static inline void note_on_leaving(const word *value) { note(*value); }

/* Zero, unless this file's strict arithmetic has been reassociated, fused or told that there is no NaN. */
static inline word arithmetic_errors(word x) {
#ifdef LOOSE_ARITHMETIC
    return 0;
#else
    double small = (double)(int)(x & 7) + 1;
    double absorbed = small + 0x1p80 - 0x1p80;
    double factor = 1 + small * 0x1p-30, square = factor * factor, linear_part = 1 + small * 0x1p-29;
    double undefined = absorbed / absorbed;
    return (absorbed != 0) + 2 * (square - linear_part != 0) + 4 * !__builtin_isnan(undefined);
#endif
}

static inline word to_word(word x) { return x; }
static inline word from_word(word x) { return x; }
static inline bool to_bool(word x) { return x >> 7 & 1; }
static inline word from_bool(bool x) { return x; }
static inline tiny to_tiny(word x) { return (tiny)x; }
static inline word from_tiny(tiny x) { return (word)(long)x; }
static inline float to_float(word x) { return (float)(x & 0xff); }
static inline word from_float(float x) { return (word)x; }
static inline double to_double(word x) { return (double)(x & 0xffff); }
static inline word from_double(double x) { return (word)x; }
static inline wide to_wide(word x) { return (wide)(long)(x & 0xffff); }
static inline word from_wide(wide x) { return (word)(long)x; }
static inline pair to_pair(word x) { return (pair){x, to_double(x >> 16)}; }
static inline word from_pair(pair x) { return x.whole + from_double(x.part); }
static inline bulk to_bulk(word x) { return (bulk){{x, 1, x >> 8, 2, x >> 16}}; }
static inline word from_bulk(bulk x) { return x.words[0] + x.words[1] + x.words[2] + x.words[3] + x.words[4]; }
static inline measure to_measure(word x, bool may_be_nan) {
    return may_be_nan && x >> 9 & 1 ? __builtin_nan("") : to_double(x);
}
static inline word from_measure(measure x) { return __builtin_isnan(x) ? 77 : from_double(x); }
static inline risk to_risk(word x, bool may_throw) { return x << 1 | may_throw; }
static inline word from_risk(risk x) { return x >> 1; }
static inline link_to to_link_to(word x) { return x >> 9 & 7 ? objects[(x >> 12) % LINKED_OBJECTS] : NULL; }
static inline word from_link_to(link_to x) { return x ? FIELDS(x)->identity : 0; }

#endif

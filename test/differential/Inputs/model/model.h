/* What the files of the naive runtime share. Methods and classes are never freed, since one may still be running. */
#ifndef MODEL_H
#define MODEL_H

#include "missive.h"
#include <stdlib.h>
#include <string.h>

enum { MAX_ORDER = 64 };
typedef struct {
    size_t count;
    msv_class *classes[MAX_ORDER];
} order;

static inline void require(bool holds) {
    if (!holds)
        abort();
}

static inline void *copy_of(const void *contents, size_t size) {
    void *copy = malloc(size);
    require(copy);
    return memcpy(copy, contents, size);
}

static inline bool is_meta(const msv_class *cls) { return cls->object && !cls->parent; }

static inline bool inherits(const msv_class *cls, const msv_class *ancestor) {
    return cls && (cls == ancestor || inherits(cls->parent, ancestor));
}

/* order.c. What is not in an order has the place after its last. */
order order_of(msv_class *cls);
order order_through(msv_class *cls, msv_class *owner);
size_t place_in(const order *list, const msv_class *cls);

/* methods.c. method_in gives the newest wrapper that is older than `age`, or else the method. */
#define ANY_AGE (~0UL)
#define NO_WRAPPERS 1UL
model_method *method_in(const msv_class *cls, const msv_selector *selector, unsigned long age);
model_method *first_in(const order *list, const msv_selector *selector, unsigned long age);
bool has_finals(const msv_class *cls);
bool finals_hold(const msv_class *changed, const msv_selector *selector); /* for all selectors if NULL */

/* classes.c */
extern msv_class *all_classes[];
extern size_t class_count;
msv_class *isa_of(const void *receiver);
bool depends_on(const msv_class *cls, const msv_class *other);
msv_class *borrowed_by(const msv_class *own); /* the own class of a prototype of another class, or NULL */
void strike_off(const msv_class *cls);

/* lookup.c */
void free_answers(void);

/* objects.c */
void release_at_reclaim(void *object);

#endif

/* The protocol of all generated value types, and a counted class that conforms to it too. For C only. */
#ifndef VALUES_H
#define VALUES_H

#include "world.h"

MSV_SELECTOR(word, reading, word);
MSV_SELECTOR(void, adjust, bulk);
MSV_SELECTOR(word, summary, word);
#define Gauge_REQUIRES reading, adjust, summary
MSV_PROTOCOL(Gauge);
MSV_DEFAULT_METHOD(Gauge, word, summary, word x) {
    MSV_T_CALL(self, adjust, to_bulk(x));
    return MSV_T_CALL(self, reading, x);
}

/* Its death is in the trace, so every count must end exactly when it should. */
typedef struct Mortal {
    msv_object base;
    word identity, level;
    struct Mortal *held;
} Mortal;
MSV_DECLARE_CLASS(Mortal);
MSV_DECLARE_CLASS_CONFORMANCE(Mortal, Gauge);
MSV_SELECTOR(Mortal *, held);
MSV_SELECTOR(void, set_held, Mortal *);

/* It may have observers, and methods of its own. */
Mortal *new_mortal(void);

/* Reads a table where no optimiser can see it. */
word size_in(const msv_type *type);

#endif

/* Values. Every one is a receiver: nil, the booleans and nearly all numbers are tagged, and the rest are on the heap.
 * A function that returns a Value gives its caller a reference, and one that takes a Value borrows it, unless its
 * comment says otherwise. */
#ifndef LOX_VALUE_H
#define LOX_VALUE_H

#include "support.h"
#include <missive.h>
#include <string.h>

typedef void *Value;

enum { INTEGER_TAG, SMALL_DOUBLE_TAG, BOOLEAN_TAG, NIL_TAG };

/* Each gives some of the tags their classes, before any value is sent to. */
void register_constants(void);
void register_numbers(void);

/* What an undefined global or a missing field holds, and what a statement yields unless it returns. */
#define NO_VALUE NULL
#define NIL msv_tagged(NIL_TAG, 0)
#define FALSE msv_tagged(BOOLEAN_TAG, false)
#define TRUE msv_tagged(BOOLEAN_TAG, true)

static inline bool has_tag(Value value, unsigned tag) { return msv_is_tagged(value) && msv_tag(value) == tag; }

static inline bool exists(Value value) { return value != NO_VALUE; }
static inline bool is_truthy(Value value) { return value != NIL && value != FALSE; }
static inline Value from_bool(bool truth) { return truth ? TRUE : FALSE; }

/* ---- Numbers, which all behave as doubles; numbers.c has their forms. ---- */

/* Up to here, every integer is a double. */
#define LARGEST_INTEGER ((int64_t)1 << 53)

Value from_double(double number);

/* Takes over the value's reference. If it is not a number, the complaint is a run-time error. */
double take_double(Value value, int line, const char *complaint);

/* Rounds as a double would. */
static inline Value from_integer(int64_t integer) {
    if (UNLIKELY(integer < -LARGEST_INTEGER || integer > LARGEST_INTEGER))
        return from_double((double)integer);
    return msv_tagged(INTEGER_TAG, integer);
}

/* ---- References. Missive ignores a tagged value too, but these save the call. ---- */

static inline Value retain(Value value) {
    if (!msv_is_tagged(value))
        msv_retain(value);
    return value;
}

static inline void release(Value value) {
    if (!msv_is_tagged(value))
        msv_release(value);
}

/* Takes over the reference to `value`. */
static inline void store(Value *place, Value value) {
    Value old = *place;
    *place = value;
    release(old);
}

#endif

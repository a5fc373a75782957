/* What each contender provides. Only one of their files is not empty in any build. */
#ifndef BENCH_MESSAGES_H
#define BENCH_MESSAGES_H

#include "layer/harness.h"

typedef enum { PLAIN, AS_DATA, TO_PROXY } Way;

/* The two methods. */
static inline long add_body(long base, long number) { return base + number; }
static inline double weigh_body(double weight, int count, const long *extra) { return weight * count + (double)*extra; }

enum { BASE = 3 };

void set_up_receivers(void);
uint64_t run_add(Way way, long steps);   /* sums add(step) */
uint64_t run_weigh(Way way, long steps); /* sums weigh(0.5, step, &BASE) */

#if !defined(BENCH_GOBJECT) && !defined(__OBJC__)
#include <missive.h>
MSV_SELECTOR(long, add, long);
MSV_SELECTOR(double, weigh, double, int, const long *);
void *new_adder(void);
void *new_proxy(void);
#endif

#endif

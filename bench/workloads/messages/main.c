/* Calls a method in one of three ways. The options are the Way, and whether the method has mixed types.
 * Each contender's file has a receiver, and a proxy whose one function does what the receiver's methods do. */
#include "messages.h"

static Way way;
static bool is_mixed;

void workload_set_up(void) {
    way = (Way)option(0);
    is_mixed = option(1);
    set_up_receivers();
}

uint64_t workload_run(long steps) { return is_mixed ? run_weigh(way, steps) : run_add(way, steps); }

// Counts the instructions of each kind of send, with its method's. On every path a tagged receiver costs at most 10 more
// than one on the heap. Optional and super sends, MSV_RESPONDS and sends to NULL cost at most twice a plain send.
// REQUIRES: valgrind
// UNSUPPORTED: sanitized
// DEFINE: %{build} = %s %S/Inputs/counted.c -o %t/program
// DEFINE: %{count} = valgrind -q --tool=callgrind --callgrind-out-file=%t/counts %t/program %t/counts
// RUN: rm -rf %t && mkdir %t
// RUN: %missive_cc -O2 -Rpass=missive %{build} 2>%t/remarks && FileCheck %s --check-prefix=PATH <%t/remarks
// RUN: %{count}
// RUN: %missive_cc -Os -Rpass-missed=missive %{build} 2>%t/remarks && FileCheck %s --check-prefix=SMALL <%t/remarks
// RUN: %{count}
// RUN: %plain_cc -O2 %{build} && %{count}
// RUN: %gcc -O2 %{build} && %{count}
#include "Inputs/counted.h"
#include "expect.h"
#include <string.h>
#include <valgrind/callgrind.h>

enum { SENDS = 1000, MOST_FOR_A_TAG = 10, MOST_PLAIN_SENDS = 2 };

MSV_SELECTOR(long, seen);
MSV_SELECTOR(long, varied);
MSV_SELECTOR(long, missing);
MSV_SELECTOR(long, ask_parent);

MSV_DEFINE_CLASS(Child, Parent);
MSV_METHOD(Child, long, seen) { return 1; }
MSV_METHOD(Child, long, varied) { return 1; }
MSV_METHOD(Parent, long, varied) { return 2; }

/* ---- The senders. Each makes SENDS sends and adds up their results. ---- */

typedef long sender(void);

/* It is read afresh for each send, so that no test of it leaves a loop. */
static void *volatile receiver;
static MSV_CACHE(unseen) cache;

#define SUM_IN_A_LOOP(term)                                                 \
    long sum = 0;                                                           \
    _Pragma("GCC unroll 1") for (long i = 0; i < SENDS; i++) sum += (term); \
    return sum

/* The pass takes a long run of sends outside any loop to be cold. */
#define TEN_TIMES(term) ((term) + (term) + (term) + (term) + (term) + (term) + (term) + (term) + (term) + (term))

static long no_send(void) { SUM_IN_A_LOOP((intptr_t)receiver); }

// PATH-DAG: :[[@LINE+1]]:{{.*}} inlined the method of Child behind a guard
static long guarded(void) { SUM_IN_A_LOOP(MSV_SEND(receiver, seen)); }

// PATH-DAG: :[[@LINE+2]]:{{.*}} inline cache of 2 ways
// SMALL:    :[[@LINE+1]]:{{.*}} left as a call
static long plain(void) { SUM_IN_A_LOOP(MSV_SEND(receiver, unseen)); }

// PATH-DAG: :[[@LINE+1]]:{{.*}} inline cache of 2 ways
static long crowded(void) { SUM_IN_A_LOOP(MSV_SEND(receiver, unseen)); }

// PATH-DAG: :[[@LINE+1]]:{{.*}} calls through the fast-method table
static long by_fast_table(void) { SUM_IN_A_LOOP(MSV_SEND(receiver, fast)); }

// PATH-DAG: :[[@LINE+1]]:{{.*}} probes its class's table in place
static long ten_probes(void) { return TEN_TIMES(MSV_SEND(receiver, unseen)); }

// PATH-DAG: :[[@LINE+1]]:{{.*}} calls a sender that is shared
static long ten_shared(void) { return TEN_TIMES(MSV_SEND(receiver, varied)); }

/* The pointer hides the loop from the pass. */
static long repeat_ten(sender *volatile ten_sends) {
    long sum = 0;
    for (long i = 0; i < SENDS / 10; i++)
        sum += ten_sends();
    return sum;
}
static long probed(void) { return repeat_ten(ten_probes); }
static long shared(void) { return repeat_ten(ten_shared); }

static long chosen_at_run_time(void) { SUM_IN_A_LOOP(MSV_SEND_CACHED(receiver, &cache, unseen)); }
static long tried(void) { SUM_IN_A_LOOP(MSV_TRY_SEND(receiver, unseen)); }
static long tried_in_vain(void) { SUM_IN_A_LOOP(!MSV_TRY_SEND(receiver, missing)); }
static long sent_or(void) { SUM_IN_A_LOOP(MSV_SEND_OR(0, receiver, unseen)); }
static long sent_or_in_vain(void) { SUM_IN_A_LOOP(MSV_SEND_OR(1, receiver, missing)); }
static long responds(void) { SUM_IN_A_LOOP(MSV_RESPONDS(receiver, unseen)); }
static long does_not_respond(void) { SUM_IN_A_LOOP(!MSV_RESPONDS(receiver, missing)); }

#define WITH_FRESH_SELF(send) (self = receiver, send)
MSV_METHOD(Child, long, overridden) { SUM_IN_A_LOOP(WITH_FRESH_SELF(MSV_SUPER(overridden))); }
MSV_METHOD(Child, long, ask_parent) { SUM_IN_A_LOOP(WITH_FRESH_SELF(MSV_SUPER(unseen))); }
static long super_of_own_selector(void) { return MSV_SEND(receiver, overridden); }
static long super_of_another(void) { return MSV_SEND(receiver, ask_parent); }

/* ---- Counting ---- */

static const char *counts_path;
static long loop_instructions;
static bool any_too_costly;

/* callgrind numbers its dumps from 1. */
static long read_next_dump(void) {
    static int dumps;
    char path[4096], line[4096];
    (void)snprintf(path, sizeof path, "%s.%d", counts_path, ++dumps);
    FILE *dump = fopen(path, "r");
    EXPECT(dump);
    long total = 0;
    while (!total && fgets(line, sizeof line, dump))
        if (strncmp(line, "totals:", strlen("totals:")) == 0)
            total = strtol(line + strlen("totals:"), NULL, 10);
    (void)fclose(dump);
    EXPECT(total >= SENDS);
    return total;
}

/* The first run fills the caches. */
static long instructions_of(sender *volatile run, void *to) {
    receiver = to;
    long first_sum = run();
    CALLGRIND_ZERO_STATS;
    long sum = run();
    CALLGRIND_DUMP_STATS;
    EXPECT(sum == first_sum);
    EXPECT(!to || sum == SENDS);
    return read_next_dump();
}

/* Of one send, to the nearest instruction. */
static long cost_of(sender *run, void *to) {
    bool has_the_loop = run != probed && run != shared;
    return (instructions_of(run, to) - (has_the_loop ? loop_instructions : 0) + SENDS / 2) / SENDS;
}

static void check(const char *name, const char *kind, long cost, long limit) {
    printf("%-22s %-6s %3ld, at most %3ld%s\n", name, kind, cost, limit, cost > limit ? ": TOO COSTLY" : "");
    any_too_costly |= cost > limit;
}

/* Other classes take the ways, so that Child is left to the probe after them. */
static void crowd_the_ways(void) {
    for (int i = 0; i < MSV_DEFAULT_WAYS; i++) {
        receiver = msv_new(msv_class_create("Other", MSV_CLASS(Parent), 0));
        EXPECT(crowded() == SENDS);
        msv_release(receiver);
    }
}

typedef struct {
    const char *name;
    sender *run;
    bool is_held_to_plain; /* on the heap, it may cost MOST_PLAIN_SENDS */
} path;
#define NAMED(run) #run, run
static const path paths[] = {
    {NAMED(plain), false},
    {NAMED(guarded), false},
    {NAMED(crowded), false},
    {NAMED(by_fast_table), false},
    {NAMED(probed), false},
    {NAMED(shared), false},
    {NAMED(chosen_at_run_time), false},
    {NAMED(tried), true},
    {NAMED(tried_in_vain), true},
    {NAMED(sent_or), true},
    {NAMED(sent_or_in_vain), true},
    {NAMED(responds), true},
    {NAMED(does_not_respond), true},
    {NAMED(super_of_own_selector), true},
    {NAMED(super_of_another), true},
};

int main(int argc, char **argv) {
    EXPECT(argc == 2);
    counts_path = argv[1];
    EXPECT(msv_set_tag_class(0, MSV_CLASS(Child)));
    EXPECT(MSV_CACHE_INIT(&cache, unseen, MSV_SELECTOR_OF(unseen)));
    void *on_heap = MSV_NEW(Child), *tagged = msv_tagged(0, 42);
    crowd_the_ways();
    loop_instructions = instructions_of(no_send, NULL);

    long twice_plain = MOST_PLAIN_SENDS * cost_of(plain, on_heap);
    for (const path *each = paths; each < paths + sizeof paths / sizeof *paths; each++) {
        long heap_cost = cost_of(each->run, on_heap);
        if (each->is_held_to_plain)
            check(each->name, "heap", heap_cost, twice_plain);
        check(each->name, "tagged", cost_of(each->run, tagged), heap_cost + MOST_FOR_A_TAG);
        bool self_may_be_null = each->run != super_of_own_selector && each->run != super_of_another;
        if (self_may_be_null)
            check(each->name, "NULL", cost_of(each->run, NULL), twice_plain);
    }
    msv_release(on_heap);
    return any_too_costly;
}

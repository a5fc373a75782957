// A closure keeps its context while a coroutine is suspended in it, on whichever thread that goes on. An exception lets it go.
// UNSUPPORTED: sanitized
// RUN: %build/bin/missive-c++ -Wall -Wextra -Werror -I%S/../Inputs -O2 -pthread %s -o %t && %t
// RUN: g++ -Wall -Wextra -Werror -I%S/../Inputs -I%build/include -O2 -pthread %s %build/lib/libmissive.a -o %t && %t
#include "expect.h"
#include <missive.h>
#include <thread>
#include <ucontext.h>

MSV_SELECTOR(long, run, void (*)());
typedef struct {
    msv_object base;
} Thing;
MSV_DEFINE_STATIC_CLASS(Thing, msv_object);
MSV_FUNCTION(Thing, long, read_afterwards, void (*meanwhile)()) {
    meanwhile();
    return *static_cast<long *>(MSV_CONTEXT);
}

enum { TASKS = 100, STACK = 64 << 10 };
static Thing thing = {MSV_STATIC_HEADER(Thing)};
static long numbers[TASKS + 1], live_contexts, task;
static ucontext_t scheduler, tasks[TASKS];

static void destroy(void *context) {
    *static_cast<long *>(context) = -1;
    live_contexts--;
}

static void set(long number) {
    numbers[number] = number;
    live_contexts++;
    EXPECT(msv_set_method(MSV_CLASS(Thing), MSV_SELECTOR_OF(run),
                          MSV_CLOSURE(run, read_afterwards, &numbers[number], destroy)));
}

static void yield() { EXPECT(swapcontext(&tasks[task], &scheduler) == 0); }
static void resume(long number) { EXPECT(swapcontext(&scheduler, &tasks[task = number]) == 0); }

static void run_task() {
    long mine = task;
    EXPECT(MSV_SEND(&thing, run, yield) == mine);
    yield();
}

__attribute__((noinline)) static void start(long number) {
    static char stacks[TASKS][STACK];
    EXPECT(getcontext(&tasks[number]) == 0);
    tasks[number].uc_stack.ss_sp = stacks[number];
    tasks[number].uc_stack.ss_size = STACK;
    makecontext(&tasks[number], run_task, 0);
    set(number);
    resume(number);
}

static void check_coroutines() {
    std::thread([] {
        for (long i = 0; i < TASKS; i++)
            start(i);
    }).join();
    set(TASKS);
    for (long i = 0; i < TASKS; i++) {
        msv_reclaim();
        EXPECT(live_contexts == TASKS + 1 - i);
        if (i % 2)
            resume(i * 7 % TASKS);
        else
            std::thread(resume, i * 7 % TASKS).join();
    }
}

static void check_exceptions() {
    try {
        MSV_SEND(&thing, run, [] { throw 1; });
    } catch (int) {
        set(0);
    }
    msv_reclaim();
    EXPECT(live_contexts == 1 && numbers[TASKS] == -1);
}

int main() {
    check_coroutines();
    check_exceptions();
}

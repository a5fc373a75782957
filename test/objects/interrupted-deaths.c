// Each dealloc runs once, though others on the thread yield to coroutines or never return.
// UNSUPPORTED: sanitized
// RUN: %each_build %t %s
#include "fixtures.h"
#include <setjmp.h>
#include <ucontext.h>

enum { TASKS = 3, LENGTH = 3000, STACK = 128 << 10 };

typedef struct Link {
    msv_object base;
    struct Link *next;
    int *runs;
} Link;
MSV_DEFINE_STATIC_CLASS(Link, msv_object);

static int runs[TASKS][LENGTH], task, deaths, yield_every, finished;
static ucontext_t scheduler, tasks[TASKS];
static jmp_buf escape;

static void maybe_yield(void) {
    if (yield_every && ++deaths % yield_every == 0)
        EXPECT(swapcontext(&tasks[task], &scheduler) == 0);
}

MSV_METHOD(Link, void, dealloc) {
    if (!self->runs)
        longjmp(escape, 1);
    ++*self->runs;
    maybe_yield();
    msv_release(self->next);
    maybe_yield();
}

static void release_chain(void) {
    Link *chain = NULL;
    for (int i = 0; i < LENGTH; i++)
        chain = MSV_NEW(Link, .next = chain, .runs = &runs[task][i]);
    msv_release(chain);
    finished |= 1 << task;
}

static void expect_each_ran_once(int task_count) {
    for (int i = 0; i < task_count * LENGTH; i++)
        EXPECT(runs[i / LENGTH][i % LENGTH] == 1);
    memset(runs, 0, sizeof runs);
}

NOINLINE void make_task(ucontext_t *context, char *stack) {
    EXPECT(getcontext(context) == 0);
    context->uc_stack = (stack_t){.ss_sp = stack, .ss_size = STACK};
    context->uc_link = &scheduler;
    makecontext(context, release_chain, 0);
}

static void check_coroutines(int period) {
    static char stacks[TASKS][STACK];
    yield_every = period;
    finished = 0;
    for (int i = 0; i < TASKS; i++)
        make_task(&tasks[i], stacks[i]);
    for (task = 0; finished != (1 << TASKS) - 1; task = (task + 1) % TASKS)
        if (!(finished >> task & 1))
            EXPECT(swapcontext(&scheduler, &tasks[task]) == 0);
    expect_each_ran_once(TASKS);
    task = yield_every = 0;
}

NOINLINE void abandon_death(void) {
    if (!setjmp(escape))
        msv_release(MSV_NEW(Link));
}

int main(void) {
    static const int periods[] = {1, 2, 63, 64, 65, 1000};
    for (size_t i = 0; i < sizeof periods / sizeof periods[0]; i++)
        check_coroutines(periods[i]);
    for (int i = 0; i < 200; i++)
        abandon_death();
    release_chain();
    expect_each_ran_once(1);
}

/* Classes' one-time initialisers.
 * - Each runs with no lock held. Until a class and all in its order have finished theirs, nothing is cached for it, so every other
 *   thread's send misses, and waits here.
 * - A thread does not wait for itself, nor for one that is waiting for it. It goes on with the class as it is.
 * - An initialiser that an exception or a fork cuts short runs again. One that is left by longjmp never finishes, so its
 *   record is on the stack only if there is no memory. */
#include "classes.h"
#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

typedef struct run {
    msv_link node;
    msv_class *cls;
    pthread_t thread;
    struct run *awaited; /* by its thread */
    bool has_returned, is_allocated;
} run;

bool msv_has_class_hooks;
msv_link *msv_running_initialisers;
static uint32_t ended_runs;

static bool is_mine(const run *each) { return pthread_equal(each->thread, pthread_self()); }

static run *run_for(const msv_class *cls) {
    EACH_NODE (node, msv_running_initialisers)
        if (ITEM_OF(node, run)->cls == cls)
            return ITEM_OF(node, run);
    return NULL;
}

static bool depends_on_this_thread(const run *each) {
    while (each && !is_mine(each))
        each = each->awaited;
    return each != NULL;
}

static const msv_method *pending_initialiser(const msv_class *cls) {
    bool may_have_one = !cls->object && !msv_lacks_metaclass(cls) && !msv_named(cls)->has_run_initialiser;
    return may_have_one ? msv_outermost_method(cls->base.isa, msv_reserved.initialise) : NULL;
}

static bool has_initialised_elders(const msv_class *cls) {
    EACH_MIXIN (branch, cls)
        if (!(branch->to->progress & MSV_INITIALISED))
            return false;
    return !cls->parent || cls->parent->progress & MSV_INITIALISED;
}

/* The furthest class in the order whose initialiser this thread can run or wait for, or NULL. It marks those that are done. */
static msv_class *next_to_initialise(msv_class *cls) {
    msv_ascent ascent = msv_ascend_from(cls, MSV_INITIALISED);
    for (msv_class *each = msv_next_eldest(&ascent); each; each = msv_next_eldest(&ascent)) {
        const run *running = run_for(each);
        if (running ? !depends_on_this_thread(running) : pending_initialiser(each) != NULL)
            return each;
        if (!running && has_initialised_elders(each))
            each->progress |= MSV_INITIALISED;
    }
    return NULL;
}

static void set_awaited(run *awaited) {
    EACH_NODE (node, msv_running_initialisers)
        if (is_mine(ITEM_OF(node, run)))
            ITEM_OF(node, run)->awaited = awaited;
}

static void wait_for(run *awaited) {
    uint32_t seen = ended_runs;
    set_awaited(awaited);
    msv_leave();
    syscall(SYS_futex, &ended_runs, FUTEX_WAIT_PRIVATE, seen, NULL);
    msv_enter();
    set_awaited(NULL);
}

static void end_run(run *const *mine) {
    run *ended = *mine;
    msv_enter();
    msv_named(ended->cls)->has_run_initialiser = ended->has_returned;
    msv_list_remove(&ended->node);
    EACH_NODE (node, msv_running_initialisers)
        if (ITEM_OF(node, run)->awaited == ended)
            ITEM_OF(node, run)->awaited = NULL;
    if (ended->is_allocated)
        msv_free(ended);
    __atomic_store_n(&ended_runs, ended_runs + 1, __ATOMIC_RELAXED);
    msv_leave();
    syscall(SYS_futex, &ended_runs, FUTEX_WAKE_PRIVATE, INT32_MAX, NULL);
}

/* Returns with the lock released, as an exception would. The method has no gate. */
MSV_CALLS_METHODS static void run_and_leave(msv_class *cls) {
    const msv_method *method = pending_initialiser(cls);
    run spare, *allocated = msv_malloc(sizeof *allocated);
    run *mine __attribute__((cleanup(end_run))) = allocated ? allocated : &spare;
    *mine = (run){.cls = cls, .thread = pthread_self(), .is_allocated = allocated != NULL};
    msv_list_push(&msv_running_initialisers, &mine->node);
    msv_leave();
    ((msv_signature_msv_initialise *)msv_body_of(method))(cls, method);
    mine->has_returned = true;
}

void msv_initialise_class(msv_class *cls) {
    for (msv_class *next = next_to_initialise(cls); next; next = next_to_initialise(cls)) {
        if (run_for(next)) {
            wait_for(run_for(next));
        } else {
            run_and_leave(next);
            msv_enter();
        }
    }
}

/* A direct call of a final method never misses, so it cannot be left to start the initialiser. */
void msv_initialise_if_final(msv_class *cls) {
    const msv_class *ancestor = cls;
    while (ancestor && !msv_has_finals(ancestor))
        ancestor = ancestor->parent;
    if (ancestor)
        msv_initialise_class(cls);
}

MSV_FUNCTION(msv_class, void, initialise_nothing) {}

msv_method *msv_empty_initialiser(void) {
    msv_method *method = &msv_function_record_initialise_nothing.method;
    if (!method->selector) {
        method->selector = msv_reserved.initialise;
        method->owner = MSV_CLASS(msv_class);
    }
    return method;
}

static void forget_other_threads(void) {
    EACH_NODE (node, msv_running_initialisers) {
        ITEM_OF(node, run)->awaited = NULL;
        if (!is_mine(ITEM_OF(node, run)))
            msv_list_remove(node);
    }
}

__attribute__((constructor(101))) static void watch_for_fork(void) { pthread_atfork(NULL, NULL, forget_other_threads); }

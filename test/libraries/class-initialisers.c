// A class's initialiser runs once, after its ancestors', before any use of the class, and with other threads held back.
// RUN: %each_build %t %s
// RUN: %missive_cc -x c++ -O2 -DMAY_FORK %s -lstdc++ -o %t && %t
#include "fixtures.h"
#include <setjmp.h>
#include <sys/wait.h>
#include <unistd.h>

enum { THREADS = 6, ROUNDS = 200 };

MSV_SELECTOR(int, value);

#define TRACED_CLASS(Name, Parent) \
    EMPTY_CLASS(Name, Parent);     \
    MSV_CLASS_METHOD(Name, void, msv_initialise) { trace("%s ", msv_class_name(self)); }

TRACED_CLASS(Root, msv_object)
TRACED_CLASS(Trait, Root)
TRACED_CLASS(Made, Root)
TRACED_CLASS(Asked, Root)
TRACED_CLASS(Static, Root)
TRACED_CLASS(Tagged, Root)
TRACED_CLASS(Late, Root)
EMPTY_CLASS(Heir, Made);
MSV_MIXINS(Made, Trait);
MSV_METHOD(Root, int, value) { return 1; }
MSV_CLASS_METHOD(Root, int, value) { return 2; }

static void check_each_first_use(void) {
    static Static fixed = {{MSV_STATIC_HEADER(Static)}};
    Heir *heir;
    EXPECT_TRACE(heir = MSV_NEW(Heir), "Root Trait Made ");
    EXPECT_TRACE((MSV_SEND(heir, value), msv_release(MSV_NEW(Made))), "");
    EXPECT_TRACE(MSV_SEND(MSV_CLASS(Asked), value), "Asked ");
    EXPECT_TRACE(MSV_SEND(&fixed, value), "Static ");
    EXPECT_TRACE((msv_set_tag_class(0, MSV_CLASS(Tagged)), MSV_SEND(msv_tagged(0, 1), value)), "Tagged ");
    EXPECT_TRACE((msv_add_mixin(MSV_CLASS(Heir), MSV_CLASS(Late)), MSV_SEND(heir, value)), "Late ");
    msv_release(heir);
}

/* Each initialiser uses its class before it has finished, which must not let other threads in. */
static int prepared[ROUNDS], runs[ROUNDS];
static msv_class *classes[ROUNDS];
static pthread_barrier_t barrier;
MSV_FUNCTION(msv_class, void, prepare) {
    int round = (int)(intptr_t)MSV_CONTEXT;
    void *object = msv_new(self);
    runs[round]++;
    EXPECT(MSV_SEND(object, value) + MSV_SEND(self, value) == 3);
    msv_release(object);
    usleep(100);
    prepared[round] = 1;
}

static void *use_each_class(void *makes_instances) {
    for (int round = 0; round < ROUNDS; round++) {
        pthread_barrier_wait(&barrier);
        usleep(round % 3 * 40);
        if (makes_instances)
            msv_release(msv_new(classes[round]));
        else
            MSV_SEND(classes[round], value);
        EXPECT(prepared[round] && runs[round] == 1);
    }
    return NULL;
}

static void check_threads(void) {
    for (intptr_t round = 0; round < ROUNDS; round++) {
        classes[round] = msv_class_create("Shared", MSV_CLASS(Root), 0);
        EXPECT(msv_set_method(msv_own_class(classes[round]), MSV_SELECTOR_OF(msv_initialise),
                              MSV_CLOSURE(msv_initialise, prepare, (void *)round, NULL)));
    }
    pthread_t threads[THREADS];
    pthread_barrier_init(&barrier, NULL, THREADS);
    for (intptr_t i = 0; i < THREADS; i++)
        threads[i] = start_thread(use_each_class, (void *)(i % 2));
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    pthread_barrier_destroy(&barrier);
}

/* Each of two threads is in one initialiser when it needs the other's class. */
EMPTY_CLASS(Hen, Root);
EMPTY_CLASS(Egg, Root);
MSV_CLASS_METHOD(Hen, void, msv_initialise) {
    pthread_barrier_wait(&barrier);
    MSV_SEND(MSV_CLASS(Egg), value);
}
MSV_CLASS_METHOD(Egg, void, msv_initialise) {
    pthread_barrier_wait(&barrier);
    MSV_SEND(MSV_CLASS(Hen), value);
}
static void *send_to(void *cls) { return (void *)(intptr_t)MSV_SEND(cls, value); }

static void check_mutual_need(void) {
    pthread_barrier_init(&barrier, NULL, 2);
    pthread_t other = start_thread(send_to, MSV_CLASS(Hen));
    EXPECT(MSV_SEND(MSV_CLASS(Egg), value) == 2 && pthread_join(other, NULL) == 0);
}

#ifdef MAY_FORK /* not under an emulator */
static bool is_child;
EMPTY_CLASS(Slow, Root);
MSV_CLASS_METHOD(Slow, void, msv_initialise) {
    if (is_child) {
        trace("again");
        return;
    }
    pthread_barrier_wait(&barrier);
    pthread_barrier_wait(&barrier);
}

static void check_fork(void) {
    pthread_t other = start_thread(send_to, MSV_CLASS(Slow));
    pthread_barrier_wait(&barrier);
    pid_t child = fork();
    if (child == 0) {
        is_child = true;
        _exit(MSV_SEND(MSV_CLASS(Slow), value) == 2 && trace_was("again", true) ? 0 : 1);
    }
    int status;
    EXPECT(waitpid(child, &status, 0) == child && status == 0);
    pthread_barrier_wait(&barrier);
    pthread_join(other, NULL);
}
#endif

static jmp_buf way_out;
EMPTY_CLASS(Jumpy, Root);
MSV_CLASS_METHOD(Jumpy, void, msv_initialise) { longjmp(way_out, 1); }

static void check_longjmp(void) {
    if (!setjmp(way_out))
        msv_release(MSV_NEW(Jumpy));
    EXPECT(MSV_SEND(MSV_CLASS(Jumpy), value) == 2);
}

#ifdef __cplusplus
EMPTY_CLASS(Shaky, Root);
MSV_CLASS_METHOD(Shaky, void, msv_initialise) {
    static int tries;
    trace("try ");
    if (tries++ == 0)
        throw 0;
}

static void check_exception(void) {
    try {
        msv_release(MSV_NEW(Shaky));
    } catch (int) {
        trace("caught ");
    }
    EXPECT_TRACE((msv_release(MSV_NEW(Shaky)), msv_release(MSV_NEW(Shaky))), "try caught try ");
}
#endif

MSV_FUNCTION(Root, void, misplaced) {}

int main(void) {
    check_each_first_use();
    check_threads();
    check_mutual_need();
#ifdef MAY_FORK
    check_fork();
#endif
    check_longjmp();
#ifdef __cplusplus
    check_exception();
#endif
    EXPECT_REFUSED(MSV_SET_METHOD(MSV_CLASS(Root), msv_initialise, misplaced), "must be a class method of Root");
}

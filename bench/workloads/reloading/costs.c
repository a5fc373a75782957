/* costs STEPS: what safe reclaiming costs a sender, and how lock-free questions scale.
 * It prints a line for each operation: the nanoseconds that it takes on one thread, and on each of two; and its name. */
#include <missive.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

MSV_SELECTOR(long, value, long);
MSV_SELECTOR(long, size);
#define Valued_REQUIRES value
MSV_PROTOCOL(Valued);
#define Sized_REQUIRES size
MSV_PROTOCOL(Sized);

typedef struct {
    long size;
} Box;
MSV_VALUE_TYPE(Box);
MSV_VALUE_METHOD(Box, long, value, long number) { return number; }
MSV_VALUE_METHOD(Box, long, size) { return self->size; }
MSV_CONFORM(Box, Valued);
MSV_CONFORM(Box, Sized);

MSV_FUNCTION(msv_object, long, add_context, long number) { return number + *(long *)MSV_CONTEXT; }

static long steps;
static volatile long sink;
static void *with_no_destructor, *with_destructor;

static void *with_closure(void (*destroy)(void *)) {
    static long one = 1;
    void *object = msv_new(MSV_CLASS(msv_object));
    msv_set_method(msv_own_class(object), MSV_SELECTOR_OF(value), MSV_CLOSURE(value, add_context, &one, destroy));
    return object;
}

static void forget(void *context) { (void)context; }

static void *plain_send(void *unused) {
    void *object = with_no_destructor;
    long sum = 0;
    for (long i = 0, count = steps; i < count; i++)
        sum += MSV_SEND(object, value, i);
    sink = sum;
    return unused;
}

static void *closure_send(void *unused) {
    void *object = with_destructor;
    long sum = 0;
    for (long i = 0, count = steps; i < count; i++)
        sum += MSV_SEND(object, value, i);
    sink = sum;
    return unused;
}

static void *mutex(void *unused) {
    pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    for (long i = 0; i < steps; i++) {
        pthread_mutex_lock(&lock);
        pthread_mutex_unlock(&lock);
    }
    return unused;
}

static void *work_scope(void *unused) {
    for (long i = 0; i < steps; i++) {
        MSV_WORK_SCOPE();
    }
    return unused;
}

static void *weak_load(void *unused) {
    msv_weak weak = {0};
    msv_weak_store(&weak, msv_new_with_bytes(MSV_CLASS(msv_object), 128));
    for (long i = 0; i < steps; i++)
        msv_release(msv_weak_load(&weak));
    msv_weak_store(&weak, NULL);
    return unused;
}

static void *conforms(void *unused) {
    MSV_ANY(Valued) box = MSV_BOX(Valued, Box, 1);
    long sum = 0;
    for (long i = 0; i < steps; i++)
        sum += MSV_CONFORMS(&box, Sized);
    sink = sum;
    return unused;
}

static double time_on(int count, void *(*run)(void *)) {
    pthread_t threads[2];
    struct timespec start, end;
    clock_gettime(CLOCK_MONOTONIC, &start);
    for (int i = 0; i < count; i++)
        if (pthread_create(&threads[i], NULL, run, NULL) != 0)
            exit(1);
    for (int i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
    clock_gettime(CLOCK_MONOTONIC, &end);
    return (1e9 * (double)(end.tv_sec - start.tv_sec) + (double)(end.tv_nsec - start.tv_nsec)) / (double)steps;
}

static void report(const char *name, void *(*run)(void *)) {
    double alone = time_on(1, run);
    printf("%f %f %s\n", alone, time_on(2, run), name);
}

int main(int argc, char **argv) {
    if (argc != 2)
        return 2;
    steps = strtol(argv[1], NULL, 10);
    with_no_destructor = with_closure(NULL);
    with_destructor = with_closure(forget);
    report("A send to a closure", plain_send);
    report("The same with a destructor", closure_send);
    report("An uncontended mutex, locked and unlocked", mutex);
    report("MSV_WORK_SCOPE", work_scope);
    report("msv_weak_load, and a release", weak_load);
    report("MSV_CONFORMS", conforms);
}

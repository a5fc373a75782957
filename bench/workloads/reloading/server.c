/* server PLUGIN WORKERS MILLISECONDS RELOADS-A-SECOND scopes|default
 * Workers handle requests while the main thread wakes 100 times a second, and perhaps reloads.
 * It prints the requests a second and the reloads, and then in nanoseconds the longest request, the 99.99th percentile, and a
 * reload. */
#include "server.h"
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { MOST_WORKERS = 64, WAKES_A_SECOND = 100, BILLION = 1000000000, BUCKET_NANOSECONDS = 100, BUCKETS = 10000 };

MSV_DEFINE_CLASS(Service, msv_object);
MSV_METHOD(Service, long, price, long item) { return item % 97; }

static Service service = {MSV_STATIC_HEADER(Service)};
static bool has_scopes;
static atomic_bool done;

static long now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * BILLION + time.tv_nsec;
}

typedef struct {
    _Alignas(64) pthread_t thread;
    void *session;
    long requests, longest;
    long times[BUCKETS];
} worker;

static void handle(worker *self) {
    if (has_scopes) {
        MSV_WORK_SCOPE();
        MSV_SEND(&service, handle, self->session, self->requests);
    } else {
        MSV_SEND(&service, handle, self->session, self->requests);
    }
}

static void *work(void *argument) {
    worker *self = argument;
    for (long before = now(); !done; self->requests++) {
        handle(self);
        long after = now(), time = after - before, bucket = time / BUCKET_NANOSECONDS;
        self->times[bucket < BUCKETS ? bucket : BUCKETS - 1]++;
        self->longest = time > self->longest ? time : self->longest;
        before = after;
    }
    return NULL;
}

static long time_that_few_exceed(const worker *workers, int count, long requests) {
    long bucket = BUCKETS;
    for (long slower = 0; bucket > 0 && slower <= requests / 10000;) {
        bucket--;
        for (int i = 0; i < count; i++)
            slower += workers[i].times[bucket];
    }
    return (bucket + 1) * BUCKET_NANOSECONDS;
}

int main(int argc, char **argv) {
    static worker workers[MOST_WORKERS];
    int count = argc == 6 ? (int)strtol(argv[2], NULL, 10) : 0;
    if (count < 1 || count > MOST_WORKERS)
        return 2;
    long wakes = strtol(argv[3], NULL, 10) * WAKES_A_SECOND / 1000, rate = strtol(argv[4], NULL, 10);
    has_scopes = strcmp(argv[5], "scopes") == 0;
    msv_library *plugin = msv_library_open(argv[1], has_scopes ? MSV_UNMAP_WHEN_IDLE : 0);
    if (!plugin)
        return 1;
    for (int i = 0; i < count; i++)
        workers[i].session = MSV_SEND(&service, open_session);
    long start = now(), reloads = 0, reloading = 0;
    for (int i = 0; i < count; i++)
        if (pthread_create(&workers[i].thread, NULL, work, &workers[i]) != 0)
            return 1;

    for (long wake = 1; wake <= wakes; wake++) {
        long due = start + wake * (BILLION / WAKES_A_SECOND);
        clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &(struct timespec){due / BILLION, due % BILLION}, NULL);
        for (; reloads < wake * rate / WAKES_A_SECOND; reloads++) {
            long before = now();
            if (!msv_library_replace(plugin, argv[1]))
                return 1;
            reloading += now() - before;
        }
    }
    done = true;
    long elapsed = now() - start, requests = 0, longest = 0;
    for (int i = 0; i < count; i++) {
        pthread_join(workers[i].thread, NULL);
        requests += workers[i].requests;
        longest = workers[i].longest > longest ? workers[i].longest : longest;
    }
    printf("%f %ld %ld %ld %ld\n", (double)requests * BILLION / (double)elapsed, reloads, longest,
           time_that_few_exceed(workers, count, requests), reloads ? reloading / reloads : 0);
}

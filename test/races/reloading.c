// Workers send, make instances and keep them, while a library is replaced and reclaimed, and the process forks and exits.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: for version in 1 2; do %missive_cc -O2 -fPIC -shared -DVERSION=$version -DOUTLIVES_EXIT \
// RUN:     %S/../reload/Inputs/service.c -o $version.so || exit 1; done
// RUN: %missive_cc -O2 -rdynamic -pthread %s && ./a.out scopes 1000 && ./a.out default 200
// RUN: %plain_cc -O2 -rdynamic -pthread %s && ./a.out scopes 300
#include "../reload/Inputs/service_host.h"
#include <sys/wait.h>
#include <unistd.h>

enum { WORKERS = 3, FORKS = 10 };

static msv_library *library;
static bool has_scopes;
static atomic_long begun = 1, finished = 1; /* loads; the odd ones are of version 1 */
static atomic_long requests;

static long version_of_load(long load) { return 2 - load % 2; }

/* Two sends see two versions only if a load came between them, and then never the newer first. */
static void check_versions(void *session) {
    long first_load = finished;
    long first = MSV_SEND(&service, version), second = MSV_SEND(&service, twin), third = MSV_SEND(&service, quick);
    long fourth = MSV_SEND(session, version), dropped = MSV_SEND_OR(2, &service, dropped), last_load = begun;
    const long seen[] = {first, second, third, fourth, dropped};
    long load = first_load;
    for (size_t i = 0; i < sizeof seen / sizeof *seen; i++) {
        EXPECT(seen[i] == 1 || seen[i] == 2);
        load += seen[i] != version_of_load(load);
    }
    EXPECT(load <= last_load);
}

typedef struct {
    void *session, *cursor;
    long cursors_version;
} worker;

static void serve(worker *self, long number) {
    if (number % 64 == 0) {
        msv_release(self->session);
        msv_release(self->cursor);
        self->session = make("Session");
        self->cursor = make(number % 128 ? "Cursor" : "clone");
        self->cursors_version = version_of(self->cursor);
    }
    check_versions(self->session);
    EXPECT(version_of(self->cursor) == self->cursors_version && MSV_OBJECT_CONFORMS(&service, Versioned));
    EXPECT(MSV_SEND(&service, layered) % 1000 == 1);
    if (number % 256 == 0)
        EXPECT(MSV_SEND(&service, run, msv_reclaim) > 0);
    requests++;
}

static void *work(void *unused) {
    worker self = {0};
    for (long number = 0;; number++) {
        if (has_scopes) {
            MSV_WORK_SCOPE();
            serve(&self, number);
        } else {
            serve(&self, number);
        }
    }
    return unused;
}

static void reload(void) {
    long load = ++begun;
    EXPECT(msv_library_replace(library, version_of_load(load) == 1 ? "1.so" : "2.so"));
    finished = load;
    MSV_WORK_SCOPE();
    ((void (*)(void))make("wrapper"))();
}

static void *reload_for_good(void *unused) {
    for (;;)
        reload();
    return unused;
}

/* The other threads' scopes have gone with them. Their instances have not, and may keep two of these versions. */
static bool child_works(void) {
    alarm(60);
    long before = destructed;
    for (long load = 0; load < 4; load++)
        if (!msv_library_replace(library, load % 2 ? "1.so" : "2.so") || version_of(&service) != version_of_load(load))
            return false;
    return !has_scopes || destructed >= before + 2;
}

static void fork_and_wait(void) {
    pid_t child = fork();
    if (child == 0)
        _exit(!child_works());
    int status = 0;
    EXPECT(child > 0 && waitpid(child, &status, 0) == child && status == 0);
}

int main(int argc, char **argv) {
    EXPECT(argc == 3);
    has_scopes = strcmp(argv[1], "scopes") == 0;
    long loads = strtol(argv[2], NULL, 10);
    library = msv_library_open("1.so", has_scopes ? MSV_UNMAP_WHEN_IDLE : 0);
    for (int i = 0; i < WORKERS; i++)
        pthread_detach(start_thread(work, NULL));
    pthread_detach(start_thread(reload_for_good, NULL));
    for (long forks = 1; forks <= FORKS; forks++) {
        while (finished < loads * forks / FORKS || requests < forks)
            usleep(1000);
        fork_and_wait();
    }
    EXPECT(has_scopes ? destructed > 0 : destructed == 0);
}

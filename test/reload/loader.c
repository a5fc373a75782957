// What msv_library_open, msv_library_replace and msv_library_close do, and when a version is unloaded.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %missive_cc -O2 -fPIC -shared -DVERSION=1 %S/Inputs/service.c -o 1.so
// RUN: %missive_cc -O2 -fPIC -shared -DVERSION=2 -flto -s %S/Inputs/service.c -o 2.so
// RUN: %gcc -O2 -fPIC -shared -DVERSION=3 %S/Inputs/service.c -o 3.so
// RUN: %missive_cc -O2 -rdynamic -pthread %s && ./a.out 10000
// RUN: %gcc -O2 -rdynamic -pthread %s && ./a.out 0
// RUN: %if valgrind && !sanitized %{ valgrind -q --leak-check=full --error-exitcode=9 ./a.out 0 %}
// RUN: %if sanitizers %{ %missive_cc -O1 -rdynamic -pthread -fsanitize=address %s && setarch -R ./a.out 0 %}
#include "Inputs/service_host.h"
#include <dirent.h>
#include <semaphore.h>

static msv_library *library;

static void replace(const char *path) { EXPECT(msv_library_replace(library, path) == library); }

static void expect_version(long version) {
    for (int i = 0; i < 2; i++) {
        EXPECT(version_of(&service) == version && MSV_SEND(&service, quick) == version);
        EXPECT(MSV_SEND_OR(-1, &service, dropped) == (version % 2 ? version : -1));
        EXPECT(MSV_OBJECT_CONFORMS(&service, Versioned) == (version > 0));
    }
}

static void expect_loaded(long count) {
    msv_reclaim();
    EXPECT(loaded_versions() == count);
}

/* Each check starts with the first version, and leaves nothing behind. */
static void check(void (*steps)(void), unsigned flags) {
    library = msv_library_open("1.so", flags);
    expect_version(1);
    steps();
    msv_library_close(library);
    expect_version(0);
    expect_loaded(0);
    EXPECT(live_contexts == 0 && !msv_class_named("Session") && count_lines("/proc/self/maps", "memfd:") == 0);
}

static void expect_first_version(void) { expect_version(1); }

static void replacing(void) {
    in_constructor = expect_first_version;
    replace("./2.so");
    in_constructor = NULL;
    expect_version(2);
    EXPECT(loaded_versions() == 1 && *(long *)msv_library_symbol(library, "exported") == 2);
    EXPECT_REFUSED(msv_library_symbol(library, "absent"), "./2.so has no symbol absent");
    replace("./2.so");
    replace("./3.so");
    expect_version(3);
    EXPECT(version_of(msv_tagged(3, 0)) == 3);
}

static void replace_with_second(void) {
    replace("2.so");
    expect_loaded(2);
}

static void replacing_from_inside(void) {
    EXPECT(MSV_SEND(&service, run, replace_with_second) == 1);
    expect_loaded(1);
}

static void changes_made_at_run_time(void) {
    void (*wrap_host)(void) = make("wrapper");
    wrap_host();
    EXPECT(MSV_SEND(&service, layered) == 1001);
    {
        MSV_WORK_SCOPE();
        replace("2.so");
        EXPECT(MSV_SEND(&service, layered) == 1);
        wrap_host(); /* as the old version might, on its way out */
    }
    expect_loaded(1);
    EXPECT(MSV_SEND(&service, layered) == 1 && live_contexts == 0);
}

MSV_FUNCTION(msv_object, long, negated) { return -MSV_SUPER(version); }
EMPTY_CLASS(Varnish, msv_object);
MSV_METHOD(Varnish, long, layered) { return 10 * MSV_SUPER(layered) + 9; }

static void instances_with_the_same_fields(void) {
    msv_class *subclass = msv_class_create("Heir", msv_class_named("Session"), 0), *order[4];
    void *session = make("Session"), *secret = make("Secret"), *heir = msv_new(subclass), *odd = make("Session");
    EXPECT(MSV_SET_OWN_METHOD(odd, version, negated));
    EXPECT(msv_add_mixin(msv_own_class(odd), msv_class_named("Coating")) &&
           msv_add_mixin(msv_own_class(odd), MSV_CLASS(Varnish)));
    EXPECT(MSV_SEND(secret, run, replace_with_second) == 1);
    for (long version = 2; version <= 3; version++) {
        expect_loaded(1);
        EXPECT(version_of(session) == version && version_of(secret) == 100 + version && version_of(heir) == version);
        EXPECT(version_of(odd) == -version && MSV_SEND(odd, layered) == 109 + 10 * version);
        msv_class *cls = msv_class_named("Session");
        EXPECT(msv_class_of(session) == cls && msv_class_of(odd) == cls && msv_class_parent(subclass) == cls);
        EXPECT(msv_is_kind_of(secret, cls) && msv_list_order(msv_own_class(session), order, 4) == 3 && order[1] == cls);
        replace("3.so");
    }
    void *newer = make("Secret");
    EXPECT(msv_set_prototype(secret, newer) && version_of(secret) == 103);
    void *all[] = {session, secret, heir, odd, newer};
    for (size_t i = 0; i < sizeof all / sizeof *all; i++)
        msv_release(all[i]);
    EXPECT(msv_class_dispose(subclass));
}

static void instances_with_other_fields(void) {
    void *first = make("Cursor"), *session = make("Session");
    replace("2.so");
    void *second = make("clone"), *third = make("clone");
    EXPECT(MSV_SET_OWN_METHOD(third, version, negated));
    replace("3.so");
    expect_loaded(3);
    EXPECT(version_of(first) == 1 && version_of(second) == 2 && version_of(third) == -2 && version_of(session) == 3);
    msv_release(second);
    expect_loaded(3);
    msv_release(third);
    expect_loaded(2);

    /* This scope began after the withdrawal, but has used the instance. */
    {
        MSV_WORK_SCOPE();
        msv_release(first);
        expect_loaded(2);
    }
    expect_loaded(1);

    msv_library_close(library);
    library = NULL;
    expect_loaded(1);
    EXPECT(version_of(session) == 3);
    msv_release(session);
}

/* ---- With other threads ---- */

static sem_t to_worker, to_main;
static void hand_over(sem_t *to, sem_t *from) { EXPECT(sem_post(to) == 0 && sem_wait(from) == 0); }
static void let_main_run(void) { hand_over(&to_main, &to_worker); }
static void let_worker_run(void) { hand_over(&to_worker, &to_main); }

static void *work_in_steps(void *unused) {
    EXPECT(sem_wait(&to_worker) == 0);
    {
        MSV_WORK_SCOPE();
        {
            MSV_WORK_SCOPE();
            EXPECT(MSV_SEND(&service, run, let_main_run) == 1);
        }
        let_main_run();
    }
    {
        MSV_WORK_SCOPE();
        let_main_run();
    }
    let_main_run();
    MSV_WORK_SCOPE();
    pthread_exit(unused);
}

static void scopes(void) {
    pthread_t worker = start_thread(work_in_steps, NULL);
    let_worker_run();
    replace_with_second(); /* while the worker is in the old method */
    let_worker_run();
    expect_loaded(2); /* it is still in the outer scope */
    let_worker_run();
    expect_loaded(1); /* its new scope began after the withdrawal */
    let_worker_run();
    replace("3.so"); /* it is blocked outside any scope */
    EXPECT(loaded_versions() == 1 && sem_post(&to_worker) == 0 && pthread_join(worker, NULL) == 0);
}

static void *find_class(void *unused) { return unused ? unused : msv_class_named("Session"); }
static msv_class *class_in_force;
static void expect_others_to_find_old_class(void) {
    void *found;
    EXPECT(pthread_join(start_thread(find_class, NULL), &found) == 0 && found == class_in_force);
}

static void finding_classes(void) {
    class_in_force = msv_class_named("Session");
    in_constructor = expect_others_to_find_old_class;
    replace("2.so");
    in_constructor = NULL;
}

static long count_descriptors(void) {
    DIR *folder = opendir("/proc/self/fd");
    long count = 0;
    while (folder && readdir(folder))
        count++;
    EXPECT(folder && closedir(folder) == 0);
    return count;
}

static long reloads;
static void flat_memory(void) {
    void *session = make("Secret");
    long heap = 0, mappings = 0, descriptors = count_descriptors();
    for (long i = 0; i < reloads; i++) {
        if (i == 100) {
            mappings = count_lines("/proc/self/maps", "");
            heap = heap_in_use();
        }
        void *cursor = make("Cursor");
        ((void (*)(void))make("wrapper"))();
        EXPECT(MSV_SEND(&service, layered) > 1000);
        replace(i % 2 ? "1.so" : "2.so");
        EXPECT(version_of(session) == 102 - i % 2 && version_of(cursor) == 1 + i % 2);
        msv_release(cursor);
    }
    msv_release(session);
    EXPECT(heap_in_use() - heap < 32 << 10 && count_lines("/proc/self/maps", "") < mappings + 20);
    EXPECT(count_descriptors() == descriptors);
}

/* Nothing is asked of other threads, so nothing is unmapped. */
static void check_default_with_threads(void) {
    library = msv_library_open("1.so", 0);
    void *session = make("Session");
    replace("2.so");
    EXPECT(version_of(session) == 2);
    msv_release(session);
    msv_library_close(library);
    expect_version(0);
    expect_loaded(2);
}

int main(int argc, char **argv) {
    EXPECT(argc == 2 && sem_init(&to_worker, 0, 0) == 0 && sem_init(&to_main, 0, 0) == 0);
    reloads = strtol(argv[1], NULL, 10);
    static const unsigned flags[] = {0, MSV_UNMAP_WHEN_IDLE};
    for (int i = 0; i < 2; i++) {
        check(replacing, flags[i]);
        check(replacing_from_inside, flags[i]);
        check(changes_made_at_run_time, flags[i]);
        check(instances_with_the_same_fields, flags[i]);
        check(instances_with_other_fields, flags[i]);
        check(i == 0 ? expect_first_version : scopes, flags[i]);
    }
    check(finding_classes, MSV_UNMAP_WHEN_IDLE);
    if (reloads)
        check(flat_memory, MSV_UNMAP_WHEN_IDLE);
    check_default_with_threads();
}

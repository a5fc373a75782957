/* A server whose workers greet each name that it reads, while it reloads their plugin whenever its file changes.
 *     missive-cc -rdynamic -pthread host.c -o host && ./host ./plugin.so
 *     missive-cc -fPIC -shared plugin.c -o plugin.so      (in another terminal, as often as you like) */
#include "greeter.h"
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { WORKERS = 4, MICROSECONDS_BETWEEN_LOOKS = 20000 };

MSV_DEFINE_CLASS(Greeter, msv_object);

/* This answers while no plugin is loaded. */
MSV_METHOD(Greeter, void, greet, const char *name) { printf("%d: Hello, %s.\n", ++self->greetings, name); }

static atomic_int working = WORKERS;

/* A worker waits for a request outside its scope, so an idle one holds no old version up. */
static void *work(void *greeter) {
    for (char name[256]; fgets(name, sizeof name, stdin);) {
        name[strcspn(name, "\r\n")] = '\0';
        MSV_WORK_SCOPE();
        MSV_SEND(greeter, greet, name);
    }
    working--;
    return NULL;
}

static bool has_changed(const char *path) {
    static struct stat seen;
    struct stat now = {0};
    (void)stat(path, &now);
    bool changed = now.st_ino != seen.st_ino || memcmp(&now.st_ctim, &seen.st_ctim, sizeof now.st_ctim) != 0;
    seen = now;
    return changed;
}

/* A file that is refused changes nothing, and its reason is printed. One that is still being written is worth another try. */
static bool is_worth_retrying;
static void note_refusal(const char *reason) {
    is_worth_retrying = strstr(reason, "being written");
    if (!is_worth_retrying)
        printf("%s\n", reason);
}

static msv_library *reload(msv_library *plugin, const char *path) {
    is_worth_retrying = false;
    msv_library *loaded = plugin ? msv_library_replace(plugin, path) : msv_library_open(path, MSV_UNMAP_WHEN_IDLE);
    if (loaded)
        printf("loaded %s\n", path);
    return loaded ? loaded : plugin;
}

int main(int argc, char **argv) {
    if (argc != 2) {
        (void)fputs("usage: host PLUGIN.so\n", stderr);
        return 2;
    }
    (void)setvbuf(stdout, NULL, _IOLBF, 0);
    msv_set_error_handler(note_refusal);
    msv_library *plugin = has_changed(argv[1]) ? reload(NULL, argv[1]) : NULL;

    Greeter *greeter = MSV_NEW(Greeter);
    pthread_t workers[WORKERS];
    for (int i = 0; i < WORKERS; i++)
        if (pthread_create(&workers[i], NULL, work, greeter) != 0)
            return 1;
    while (working > 0) {
        usleep(MICROSECONDS_BETWEEN_LOOKS);
        if (has_changed(argv[1]) || is_worth_retrying)
            plugin = reload(plugin, argv[1]);
        msv_reclaim(); /* unloads an old version that a worker was still in */
    }
    for (int i = 0; i < WORKERS; i++)
        pthread_join(workers[i], NULL);
    msv_release(greeter);
    msv_library_close(plugin);
}

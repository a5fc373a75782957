/* The host's half of service.h, for the one file of a test's program. */
#include "fixtures.h"
#include "service.h"

atomic_long constructed, destructed, live_contexts;
void (*in_constructor)(void);

MSV_FAST_SELECTOR(1, long, hosts_own);
MSV_DEFINE_CLASS(Service, msv_object);
MSV_METHOD(Service, long, version) { return 0; }
MSV_METHOD(Service, long, twin) { return 0; }
MSV_METHOD(Service, long, quick) { return 0; }
MSV_METHOD(msv_object, long, layered) { return 1; }
MSV_FINAL_METHOD(Service, long, sealed) { return 0; }

static Service service = {MSV_STATIC_HEADER(Service)};

NOINLINE long version_of(void *receiver) { return MSV_SEND(receiver, version); }
NOINLINE void *make(const char *what) { return MSV_SEND(&service, make, what); }
NOINLINE long loaded_versions(void) { return constructed - destructed; }

NOINLINE long count_lines(const char *path, const char *text) {
    FILE *file = fopen(path, "r");
    EXPECT(file);
    long count = 0;
    for (char line[1024]; fgets(line, sizeof line, file);)
        count += strstr(line, text) != NULL;
    (void)fclose(file);
    return count;
}

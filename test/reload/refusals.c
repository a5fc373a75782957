// The loader refuses a file with its reason, runs none of its constructors, and leaves the old version in force.
// UNSUPPORTED: sanitized
// DEFINE: %{plugin} = -fPIC -shared %S/Inputs/service.c
// RUN: rm -rf %t && mkdir -p "%t/é 100%%s" && cd %t
// RUN: %missive_cc -O2 %{plugin} -o 1.so
// RUN: %missive_cc -O2 %{plugin} -DVERSION=2 -o 2.so
// RUN: for reason in OTHER_STRUCT OVERRIDES_FINAL CLAIMS_TAKEN_INDEX DEFINES_HOSTS_CLASS LACKS_SYMBOL; do \
// RUN:     %missive_cc %{plugin} -D$reason -o $reason.so || exit 1; done
// RUN: %missive_cc %{plugin} -static-libmissive -o own-runtime.so
// RUN: cp -rL %build/include other && sed -i 's/^#define MSV_ABI_VERSION .*/#define MSV_ABI_VERSION 200/' other/missive/abi.h
// RUN: gcc -Iother -I%S/../Inputs %{plugin} -o other-abi.so
// RUN: echo 'long helper(void) { return 5; }' | gcc -xc -fPIC -shared - -o "é 100%%s/libhelper.so"
// RUN: %missive_cc %{plugin} -DVERSION=3 -L"é 100%%s" -Wl,--no-as-needed,-rpath,'$ORIGIN' -lhelper -o "é 100%%s/3.so"
// RUN: %missive_cc -fPIC -shared %S/Inputs/dependency.c -o libdependency.so
// RUN: %missive_cc %{plugin} -DOVERRIDES_FINAL -Wl,--no-as-needed %t/libdependency.so -o dependent.so
// RUN: %missive_cc -O2 -rdynamic -pthread %s && ./a.out
// RUN: ls -A "é 100%%s" | count 2
#include "Inputs/service_host.h"
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static msv_library *library;

static void expect_refused(const char *path, const char *reason) {
    long version = version_of(&service), constructors = constructed, destructors = destructed;
    long mappings = count_lines("/proc/self/maps", "memfd:");
    msv_class *session = msv_class_named("Session");
    EXPECT_REFUSED(library ? msv_library_replace(library, path) : msv_library_open(path, 0), reason);
    EXPECT(version_of(&service) == version && MSV_SEND(&service, quick) == version && MSV_SEND(&service, sealed) == 0);
    EXPECT(constructed == constructors && destructed == destructors && msv_class_named("Session") == session);
    EXPECT(count_lines("/proc/self/maps", "memfd:") == mappings);
}

static void check_reasons(void) {
    expect_refused("absent.so", "cannot load absent.so: No such file");
    expect_refused(".", "cannot load .: it is not a regular file");
    expect_refused("other/missive.h", "it is not a shared library");
    expect_refused("a.out", "cannot load a.out: ");
    expect_refused(NULL, "a library needs a path");
    expect_refused("other-abi.so", "cannot load other-abi.so: it was compiled for Missive ABI version 200");
    expect_refused("own-runtime.so", "another copy of the runtime");
    expect_refused("OTHER_STRUCT.so", "was compiled when Service had 24 bytes, but it has 16");
    expect_refused("OVERRIDES_FINAL.so", "cannot load OVERRIDES_FINAL.so: the method sealed of Service is final");
    expect_refused("CLAIMS_TAKEN_INDEX.so", "fast index 1 is claimed by both");
    expect_refused("DEFINES_HOSTS_CLASS.so", "class Service is defined in both");
    expect_refused("LACKS_SYMBOL.so", "cannot load LACKS_SYMBOL.so: undefined symbol: nowhere");
}

static char bytes[1 << 20];
static size_t read_whole(const char *path) {
    int file = open(path, O_RDONLY);
    ssize_t size = read(file, bytes, sizeof bytes);
    EXPECT(size > 0 && (size_t)size < sizeof bytes && close(file) == 0);
    return size;
}

static int overwrite(size_t size, int flags) {
    int file = open("live.so", O_WRONLY | O_CREAT | flags, 0644);
    EXPECT(write(file, bytes, size) == (ssize_t)size);
    return file;
}

static void check_overwriting(void) {
    close(overwrite(read_whole("1.so"), O_TRUNC));
    EXPECT(msv_library_replace(library, "live.so"));
    size_t size = read_whole("2.so");
    for (size_t part = 0; part < size; part += part < 100 ? 7 : size / 50) {
        close(overwrite(part, O_TRUNC));
        expect_refused("live.so", "the file is truncated");
        EXPECT(truncate("live.so", (off_t)size) == 0);
        if (part < size / 2)
            expect_refused("live.so", "cannot load live.so: ");
    }
    int writer = overwrite(size, 0);
    expect_refused("live.so", "it is being written");
    close(writer);
    EXPECT(version_of(&service) == 1 && msv_library_replace(library, "live.so") && version_of(&service) == 2);
}

static atomic_bool done;
static void *overwrite_in_place(void *unused) {
    for (int round = 0; !done; round++) {
        size_t size = read_whole(round % 2 ? "1.so" : "2.so");
        int file = overwrite(size / 3, round % 4 < 2 ? O_TRUNC : 0);
        usleep(100);
        EXPECT(write(file, bytes + size / 3, size - size / 3) == (ssize_t)(size - size / 3) && close(file) == 0);
        usleep(100);
    }
    return unused;
}

static void ignore(const char *reason) { (void)reason; }

static void check_racing_writer(void) {
    msv_set_error_handler(ignore);
    library = msv_library_open("live.so", MSV_UNMAP_WHEN_IDLE);
    pthread_t writer = start_thread(overwrite_in_place, NULL);
    for (int loads = 0; loads < 200;) {
        loads += msv_library_replace(library, "live.so") != NULL;
        EXPECT(version_of(&service) == *(long *)msv_library_symbol(library, "exported"));
    }
    done = true;
    pthread_join(writer, NULL);
}

int main(void) {
    check_reasons();
    EXPECT_REFUSED(msv_library_open("1.so", 6), "has no flag 0x6");
    EXPECT_REFUSED(msv_library_replace(NULL, "1.so"), "a library was expected");
    library = msv_library_open("1.so", 0);
    EXPECT(version_of(&service) == 1);
    check_reasons();
    check_overwriting();
    EXPECT(msv_library_replace(library, "é 100%s/3.so") && version_of(&service) == 3);

    /* Another thread may be in what it brought along by now. */
    expect_refused("dependent.so", "is final");
    EXPECT(MSV_SEND(&service, layered) == 2);

    /* It need not use Missive at all. */
    EXPECT(msv_library_replace(library, "é 100%s/libhelper.so") && version_of(&service) == 0);
    EXPECT(((long (*)(void))msv_library_symbol(library, "helper"))() == 5);
    msv_library_close(library);
    EXPECT(loaded_versions() == 0 && count_lines("/proc/self/maps", "memfd:") == 0);
    check_racing_writer();
}

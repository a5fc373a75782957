/* The private copy of a library's file that is loaded in its stead.
 * The file may then be rebuilt or overwritten at any time, and the dynamic linker never takes one version for another. */
#include "loading.h"
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LONGEST_LABEL = 200, TRIES_FOR_A_LEASE = 40, MICROSECONDS_BETWEEN_TRIES = 250 };

static const char being_written[] = "it is being written";

static uint64_t next_number(void) {
    static uint64_t copies;
    return __atomic_add_fetch(&copies, 1, __ATOMIC_RELAXED);
}

static bool copy_bytes(int to, int from) {
    off_t offset = 0;
    ssize_t sent;
    do
        sent = sendfile(to, from, &offset, INT_MAX);
    while (sent > 0 || (sent < 0 && errno == EINTR));
    return sent == 0;
}

/* A lease is refused while anyone has the file open for writing, and makes a later writer wait. Its signal is not wanted, so
 * it goes to nobody, and until then is one that does no harm. Another user's file cannot be leased. */
static bool keep_writers_out(int file) {
    fcntl(file, F_SETSIG, SIGURG);
    for (int tries = 1; fcntl(file, F_SETLEASE, F_RDLCK) != 0; tries++) {
        if (errno != EAGAIN || tries == TRIES_FOR_A_LEASE)
            return errno != EAGAIN;
        usleep(MICROSECONDS_BETWEEN_TRIES);
    }
    fcntl(file, F_SETOWN, 0);
    return true;
}

static bool is_unchanged(int file, const struct stat *before) {
    struct stat now;
    return fstat(file, &now) == 0 && now.st_size == before->st_size &&
           memcmp(&now.st_mtim, &before->st_mtim, sizeof now.st_mtim) == 0;
}

/* Gives NULL, or what went wrong. */
static const char *copy_whole(int to, int from) {
    struct stat before;
    if (!keep_writers_out(from))
        return being_written;
    if (fstat(from, &before) != 0 || !S_ISREG(before.st_mode))
        return "it is not a regular file";
    const char *problem = copy_bytes(to, from) ? NULL : strerror(errno);
    if (!problem && !is_unchanged(from, &before))
        problem = being_written;
    fcntl(from, F_SETLEASE, F_UNLCK);
    return problem;
}

/* The dynamic linker knows a library by its name, and descriptors are used again. So each name spells a new number, in
 * binary, with steps that lead nowhere. It has the process's own number, so that a debugger can open it too. */
static char *name_for(int descriptor) {
    char process[32] = "self", steps[2 * 64 + 1] = "", *end = steps, *name;
    ssize_t length = readlink("/proc/self", process, sizeof process - 1);
    if (length > 0)
        process[length] = '\0';
    for (uint64_t bits = next_number(); bits > 1; bits /= 2)
        end = stpcpy(end, bits % 2 ? "./" : "/");
    return asprintf(&name, "/proc/%s/fd/%s%d", process, steps, descriptor) < 0 ? NULL : name;
}

static const char *fill_copy(msv_copy *copy, const char *path) {
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return strerror(errno);
    const char *problem = copy_whole(copy->descriptor, file);
    close(file);
    copy->name = problem ? NULL : name_for(copy->descriptor);
    return problem || copy->name ? problem : "out of memory";
}

bool msv_copy_file(msv_copy *copy, const char *path) {
    char label[LONGEST_LABEL]; /* for /proc/self/maps */
    (void)snprintf(label, sizeof label, "%s", basename(path));
    *copy = (msv_copy){.descriptor = memfd_create(label, MFD_CLOEXEC)};
    if (copy->descriptor < 0)
        return msv_report("cannot load %s: %m", path);
    const char *problem = fill_copy(copy, path);
    if (!problem)
        return true;
    close(copy->descriptor);
    return msv_report("cannot load %s: %s", path, problem);
}

/* $ORIGIN is the folder in the name that dlopen is given. */
void msv_move_copy_beside(msv_copy *copy, const char *path) {
    int folder_length = (int)(basename(path) - path);
    char *name;
    if (asprintf(&name, "%s%.*s.missive-%lu-XXXXXX", folder_length ? "" : "./", folder_length, path, next_number()) < 0)
        return;
    msv_copy beside = {mkostemp(name, O_CLOEXEC), name, .has_directory_entry = true};
    if (beside.descriptor < 0) {
        free(name);
        return;
    }
    msv_copy unwanted = beside;
    if (copy_bytes(beside.descriptor, copy->descriptor)) {
        unwanted = *copy;
        *copy = beside;
    }
    msv_unname_copy(&unwanted);
    close(unwanted.descriptor);
}

void msv_unname_copy(msv_copy *copy) {
    if (copy->has_directory_entry)
        unlink(copy->name);
    free(copy->name);
}

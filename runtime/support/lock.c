/* The runtime lock, and errors.
 * One lock covers every change and every slow lookup. The error handler is user code, so a refusal under the lock is
 * reported when the lock is released. */
#include "support.h"
#include <stdarg.h>
#include <stdio.h>

enum { MESSAGE_SIZE = 1024 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static char refusal[MESSAGE_SIZE];
msv_error_handler *msv_current_error_handler;

uint64_t msv_last_serial = 1;

/* No thread starts under the lock, so a process with one thread need not really take it. */
static bool really_taken;

static void take_lock(void) {
    if (!__libc_single_threaded) {
        pthread_mutex_lock(&lock);
        really_taken = true;
    }
}

static void drop_lock(void) {
    if (really_taken) {
        really_taken = false;
        pthread_mutex_unlock(&lock);
    }
}

/* The dynamic linker may give two copies of the runtime the same root classes, while each has its own lock and tables.
 * That is harmless only as long as one of them is idle. */
static bool is_in_use;

void msv_check_roots_are_unused(void) {
    if (MSV_CLASS(msv_object)->state)
        msv_fatal("this process has two copies of the runtime: link the program and its libraries with libmissive.so");
    is_in_use = true;
}

/* The runtime allocates and fills its own memory only under the lock, so that is what ThreadSanitizer must ignore. */
void msv_enter(void) {
    take_lock();
    if (SANITIZER_LISTENS)
        AnnotateIgnoreWritesBegin(__FILE__, __LINE__);
    if (UNLIKELY(!is_in_use))
        msv_check_roots_are_unused();
}

static void unlock(void) {
    if (SANITIZER_LISTENS)
        AnnotateIgnoreWritesEnd(__FILE__, __LINE__);
    drop_lock();
}

__attribute__((noinline)) static void unlock_and_report(void) {
    char message[MESSAGE_SIZE];
    memcpy(message, refusal, sizeof message);
    refusal[0] = '\0';
    unlock();
    msv_report("%s", message);
}

void msv_leave(void) {
    if (UNLIKELY(refusal[0]))
        unlock_and_report();
    else
        unlock();
}

/* A child of fork gets the runtime between two changes, with the lock free. */
__attribute__((constructor(101))) static void hold_lock_across_fork(void) {
    pthread_atfork(take_lock, drop_lock, drop_lock);
}

#define FORMAT_INTO(buffer, format)                               \
    do {                                                          \
        va_list arguments;                                        \
        va_start(arguments, format);                              \
        (void)vsnprintf(buffer, MESSAGE_SIZE, format, arguments); \
        va_end(arguments);                                        \
    } while (0)

static void print(const char *message) { (void)fprintf(stderr, "missive: %s\n", message); }

bool msv_refuse(const char *format, ...) {
    FORMAT_INTO(refusal, format);
    return false;
}

bool msv_refuse_memory(void) { return msv_refuse("out of memory"); }

bool msv_refuse_to_load(const char *path) {
    char reason[MESSAGE_SIZE];
    memcpy(reason, refusal, sizeof reason);
    return msv_refuse("cannot load %s: %s", path, reason);
}

bool msv_report(const char *format, ...) {
    char message[MESSAGE_SIZE];
    FORMAT_INTO(message, format);
    msv_error_handler *handler = ACQUIRE(msv_current_error_handler);
    (handler ? handler : print)(message);
    return false;
}

void msv_fatal(const char *format, ...) {
    char message[MESSAGE_SIZE];
    FORMAT_INTO(message, format);
    print(message);
    abort();
}

msv_error_handler *msv_set_error_handler(msv_error_handler *handler) {
    return __atomic_exchange_n(&msv_current_error_handler, handler, __ATOMIC_ACQ_REL);
}

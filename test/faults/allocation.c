// Each allocation of the runtime fails in turn, alone and with all that follow it. The call that needed it says so and
// changes nothing, sends stay right, the call works when it is made again, and nothing leaks.
// REQUIRES: sanitizers
// RUN: %missive_cc -O1 -fsanitize=address -static-libmissive %s -o %t \
// RUN:     -Wl,--wrap=malloc,--wrap=calloc,--wrap=reallocarray,--wrap=posix_memalign
// RUN: %t
#include "expect.h"
#include <errno.h>
#include <missive.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { NOTHING_FAILED = 42, MANY = 12, LONG_CHAIN = 200, DEEP_LOCK = 600 };

static struct {
    long allowed; /* allocations before the one that fails */
    bool armed, lasting, happened, reported;
} fault;

static bool fails(void) {
    bool now = fault.armed && (fault.allowed-- == 0 || (fault.lasting && fault.happened));
    fault.happened |= now;
    return now;
}

#define WRAP(Result, name, failure, parameters, ...) \
    Result __real_##name parameters;                 \
    Result __wrap_##name parameters { return fails() ? failure : __real_##name(__VA_ARGS__); }
WRAP(void *, malloc, NULL, (size_t size), size)
WRAP(void *, calloc, NULL, (size_t count, size_t size), count, size)
WRAP(void *, reallocarray, NULL, (void *old, size_t count, size_t size), old, count, size)
WRAP(int, posix_memalign, ENOMEM, (void **place, size_t alignment, size_t size), place, alignment, size)

MSV_SELECTOR(long, value);
typedef struct Node {
    msv_object base;
    struct Node *next;
} Node;
MSV_DEFINE_STATIC_CLASS(Node, msv_object);
typedef struct {
    Node base;
    _Alignas(64) char line;
} Aligned;
MSV_DEFINE_STATIC_CLASS(Aligned, Node);

typedef struct {
    long parts[8];
} Large;
static long larges;
static void copy_large(void *to, const void *from) { larges += to != from; }
static void destroy_large(void *large) { larges -= large != NULL; }
MSV_VALUE_TYPE(Large, .copy = copy_large, .destroy = destroy_large);
MSV_VALUE_METHOD(Large, long, value) { return self->parts[7]; }
#define Valued_REQUIRES value
MSV_PROTOCOL(Valued);
MSV_CONFORM(Large, Valued);

static long contexts, deaths;
MSV_METHOD(Node, long, value) { return 1; }
MSV_METHOD(Node, void, msv_cloned) { msv_retain(self->next); }
MSV_METHOD(Node, void, dealloc) {
    deaths++;
    msv_release(self->next);
}
MSV_FUNCTION(Node, long, append_digit) { return 10 * MSV_SUPER(value) + (long)MSV_CONTEXT; }

static void destroy_context(void *context) { contexts -= (long)context; }
static msv_implementation appending(long digit) {
    return MSV_CLOSURE(value, append_digit, (void *)digit, destroy_context);
}

static void take_error(const char *message) {
    EXPECT(strstr(message, "out of memory"));
    fault.reported = true;
}

static Node *subject;
static long expected;
static void check_sends(void) {
    for (int i = 0; i < 2; i++)
        EXPECT(MSV_SEND(subject, value) == expected);
}

/* Memory is still short for the first sends, and comes back for the second try. */
static void recover(bool must_report) {
    EXPECT(fault.happened && (fault.reported || !must_report));
    check_sends();
    fault.armed = false;
    check_sends();
}

#define ATTEMPT(must_report, expected_afterwards, ...) \
    do {                                               \
        bool done = (__VA_ARGS__);                     \
        if (!done) {                                   \
            recover(must_report);                      \
            EXPECT(__VA_ARGS__);                       \
        }                                              \
        expected = expected_afterwards;                \
        check_sends();                                 \
    } while (0)
#define CHANGE(expected_afterwards, ...) ATTEMPT(true, expected_afterwards, __VA_ARGS__)
#define ALLOCATE(...) ATTEMPT(false, expected, __VA_ARGS__)

static void use_many_selectors(msv_class *cls) {
    for (int i = 0; i < MANY; i++) {
        const msv_selector *selector;
        CHANGE(expected, selector = msv_intern((char[]){(char)('a' + i), '\0'}, MSV_SELECTOR_OF(value)));
        EXPECT(!msv_responds(subject, selector));
        CHANGE(expected, msv_set_method(cls, selector, msv_get_method(MSV_CLASS(Node), MSV_SELECTOR_OF(value))));
        EXPECT(msv_responds(subject, selector));
    }
}

static void use_objects(void) {
    Node *chain = NULL, *link;
    for (int i = 0; i < LONG_CHAIN; i++) {
        bool armed = fault.armed;
        fault.armed &= i == 0;
        ALLOCATE(link = MSV_NEW(Node, .next = chain));
        fault.armed = i == 0 ? fault.armed : armed;
        chain = link;
    }
    msv_weak weak = {0};
    CHANGE(expected, msv_weak_store(&weak, chain));
    for (int i = 0; i < DEEP_LOCK; i++)
        CHANGE(expected, msv_lock(chain));
    for (int i = 0; i < DEEP_LOCK; i++)
        EXPECT(msv_unlock(chain));
    msv_release(chain);
    EXPECT(deaths == LONG_CHAIN && !msv_weak_load(&weak) && msv_weak_store(&weak, NULL));
    ALLOCATE(link = msv_new(MSV_CLASS(Aligned)));
    msv_release(link);
}

static void use_existentials(void) {
    MSV_ANY(Valued) first, second;
    CHANGE(expected, (larges++, first = MSV_BOX(Valued, Large, .parts[7] = 7), !MSV_IS_EMPTY(&first)));
    CHANGE(expected, (second = MSV_COPY(&first), !MSV_IS_EMPTY(&second)));
    EXPECT(larges == 2 && MSV_CALL(&second, value) == 7);
    MSV_DESTROY(&first);
    MSV_DESTROY(&second);
    EXPECT(larges == 0);
}

typedef struct {
    msv_object base;
} Hidden;
MSV_DEFINE_STATIC_CLASS(Hidden, msv_object);
MSV_DEFINE_STATIC_PRIVATE(Hidden, long);
static int initialisations, blocks;
MSV_CLASS_METHOD(Hidden, void, msv_initialise) { initialisations++; }
MSV_CLASS_METHOD(Hidden, void *, msv_allocate, size_t size, size_t alignment) {
    void *block = MSV_SUPER(msv_allocate, size, alignment);
    blocks += block != NULL;
    return block;
}
MSV_CLASS_METHOD(Hidden, void, msv_deallocate, void *block, size_t size) {
    blocks--;
    MSV_SUPER(msv_deallocate, block, size);
}

static void use_a_librarys_class(void) {
    Hidden *model, *heir;
    void *stranger;
    msv_class *own, *cls;
    ALLOCATE(model = MSV_NEW(Hidden));
    CHANGE(expected, own = msv_own_class(model));
    CHANGE(expected, cls = msv_class_create("Heir", own, 0));
    ALLOCATE(heir = msv_new(cls));
    ALLOCATE(stranger = msv_new(MSV_CLASS(msv_object)));
    CHANGE(expected, msv_set_prototype(heir, stranger));
    EXPECT(initialisations == 1 && blocks == 2 && *MSV_PRIVATE(Hidden, heir) == 0 && MSV_CAST(Hidden, heir));

    bool armed = fault.armed;
    fault.armed = false; /* with no memory, a class never lets go of an object */
    msv_release(stranger);
    msv_release(model);
    msv_release(heir);
    EXPECT(msv_class_dispose(cls) && blocks == 0);
    fault.armed = armed;
}

static void use_everything(void) {
    const msv_selector *value = MSV_SELECTOR_OF(value);
    msv_class *cls, *mixin, *parent, *own;
    Node *prototype, *other;
    msv_token token;
    contexts = 2 + 3 + 4 + 5 + 6;
    CHANGE(0, cls = msv_class_create("Made", MSV_CLASS(Node), 0));
    ATTEMPT(false, 1, subject = msv_new(cls));
    CHANGE(12, msv_set_method(cls, value, appending(2)));
    CHANGE(123, (token = msv_wrap(cls, value, appending(3))).cls);
    CHANGE(123, mixin = msv_class_create("Mixin", MSV_CLASS(Node), 0));
    CHANGE(123, msv_set_method(mixin, value, appending(4)));
    CHANGE(1423, msv_add_mixin(cls, mixin));
    CHANGE(1423, parent = msv_class_create("Parent", MSV_CLASS(Node), 0));
    CHANGE(1423, msv_set_method(parent, value, appending(5)));
    CHANGE(15423, msv_set_parent(cls, parent));
    ALLOCATE(prototype = msv_clone(subject));
    CHANGE(15423, msv_set_prototype(prototype, NULL));
    CHANGE(15423, own = msv_own_class(prototype));
    CHANGE(15423, msv_set_method(own, value, appending(6)));
    CHANGE(154236, msv_set_prototype(subject, prototype));
    ALLOCATE(other = msv_new_with_bytes(cls, 8));
    CHANGE(15423, msv_set_prototype(subject, other));
    CHANGE(1542, msv_unwrap(token));
    use_many_selectors(cls);
    use_objects();
    use_existentials();
    use_a_librarys_class();

    msv_release(prototype);
    msv_release(other);
    msv_release(subject);
    subject = NULL;
    msv_reclaim();
    EXPECT(msv_class_dispose(cls) && msv_class_dispose(mixin) && msv_class_dispose(parent));
    EXPECT(contexts == 0 && deaths == LONG_CHAIN + 4);
}

/* Each run has a process of its own, whose exit checks for leaks. Returns false once there is no such allocation. */
static bool run_with_fault(long allowed, bool lasting) {
    pid_t child = fork();
    if (child == 0) {
        fault = (__typeof__(fault)){.allowed = allowed, .armed = true, .lasting = lasting};
        use_everything();
        exit(fault.happened ? 0 : NOTHING_FAILED);
    }
    int status = 0;
    EXPECT(child > 0 && waitpid(child, &status, 0) == child);
    if (status && WEXITSTATUS(status) != NOTHING_FAILED) {
        (void)fprintf(stderr, "when allocation %ld fails%s\n", allowed, lasting ? ", with all after it" : "");
        exit(1);
    }
    return status == 0;
}

int main(void) {
    msv_set_error_handler(take_error);
    long count = 0;
    while (run_with_fault(count, false) && run_with_fault(count, true))
        count++;
    EXPECT(count > 2L * MANY);
    printf("%ld allocations\n", count);
}

/* Checks one selector of signatures.py's in each direction: a message to a compiled method, a compiled send to msv_receive, and a
 * compiled send through a handler to the compiled method. */
#include "expect.h"
#include <missive.h>
#include <string.h>

#define ALIGNED(bytes) __attribute__((aligned(bytes)))
#define PACKED __attribute__((packed))
typedef __int128 wide;
typedef _Complex int complex_int;
typedef float floats2 __attribute__((vector_size(8)));
typedef float floats4 __attribute__((vector_size(16)));
typedef double doubles2 __attribute__((vector_size(16)));
typedef short shorts4 __attribute__((vector_size(8)));

/* Calls ignore the alignment of a typedef. */
typedef struct {
    long items[2];
} longs2 ALIGNED(16);
typedef struct {
    long items[4];
} longs4 ALIGNED(32);
typedef struct {
    long items[10];
} longs10 ALIGNED(16);

/* clang takes it that the caller has extended a narrow integer. */
#define EXPECT_EXTENDED(argument)                        \
    do {                                                 \
        volatile long widened = (argument);              \
        volatile __typeof__(argument) copy = (argument); \
        EXPECT(widened == copy);                         \
    } while (0)

typedef struct {
    size_t size, alignment;
    void (*set)(void *address);
    bool (*is)(void *address);
} sample;
#define SAMPLE(T, name) {sizeof(T), _Alignof(T), set_##name, is_##name}

typedef struct {
    msv_object base;
} Typed, Proxy;
MSV_DEFINE_STATIC_CLASS(Typed, msv_object);
MSV_DEFINE_STATIC_CLASS(Proxy, msv_object);
static Typed typed = {MSV_STATIC_HEADER(Typed)};
static Proxy proxy = {MSV_STATIC_HEADER(Proxy)};

static const sample *current; /* the result's, and then the arguments' */
static int arrivals, checked, refused;

static void arrive(const void *self) {
    EXPECT(self == &typed);
    arrivals++;
}

/* The compilers themselves do not fully align these, where they pass them in memory. */
static bool is_aligned(const void *address, const sample *value) {
#ifdef __aarch64__
    if (value->alignment > 16)
        return true;
#endif
    bool is_longs10 = value->size == sizeof(longs10) && value->alignment == _Alignof(longs10);
    return (uintptr_t)address % value->alignment == 0 || !value->size || is_longs10;
}

static void check_arguments(const msv_message *message) {
    for (size_t i = 0; i < message->count; i++) {
        EXPECT(is_aligned(message->arguments[i], &current[i + 1]));
        EXPECT(current[i + 1].is(message->arguments[i]));
    }
}

MSV_METHOD(Proxy, bool, msv_receive, const msv_message *message) {
    EXPECT(self == &proxy && message->receiver == &proxy);
    EXPECT(!message->result == !current->set);
    for (size_t i = 0; i < current->size; i++)
        EXPECT(((const char *)message->result)[i] == 0);
    if (message->result)
        current->set(message->result);
    check_arguments(message);
    arrivals++;
    return true;
}

static void pass_on(const msv_message *message, void *context) {
    EXPECT(context == &typed);
    check_arguments(message);
    EXPECT(msv_pass_on(message));
    arrivals++;
}

static void forget(void *context) { (void)context; }

/* Each is exactly as large as its value, so that a sanitizer sees any overrun. */
static void *room_for(const sample *value) {
    void *room = NULL;
    EXPECT(posix_memalign(&room, value->alignment < sizeof room ? sizeof room : value->alignment, value->size) == 0);
    return room;
}

static void send_as_message(void *receiver, const msv_selector *selector) {
    void *arguments[MSV_MAX_ARGUMENTS];
    msv_message message = {.receiver = receiver, .selector = selector, .arguments = arguments};
    size_t count = msv_argument_count(selector);
    for (size_t i = 0; i < count; i++) {
        arguments[i] = room_for(&current[i + 1]);
        current[i + 1].set(arguments[i]);
    }
    message.result = current->set ? room_for(current) : NULL;
    EXPECT(msv_send_message(&message));
    EXPECT(!message.result || current->is(message.result));
    free(message.result);
    for (size_t i = 0; i < count; i++)
        free(arguments[i]);
}

static void check_types(const msv_selector *selector) {
    msv_passed_type arguments[MSV_MAX_ARGUMENTS];
    size_t count = msv_argument_count(selector);
    for (size_t i = 0; i < count; i++) {
        arguments[i] = msv_argument_type(selector, i);
        EXPECT(arguments[i].size == current[i + 1].size && arguments[i].alignment == current[i + 1].alignment);
    }
    EXPECT(msv_result_type(selector).size == current->size);
    EXPECT(msv_make_selector(msv_selector_name(selector), msv_result_type(selector), arguments, count) == selector);
}

static void expect_known_doubt(const char *reason) {
    (void)fprintf(stderr, "%s\n", reason);
#ifdef __aarch64__
    EXPECT(!"a refusal");
#endif
    EXPECT(strstr(reason, "its result may be a long double in a struct") || strstr(reason, "is a 128-bit integer"));
    refused++;
}

static void check(const msv_selector *selector, void (*send)(void *receiver), const sample *samples) {
    (void)fprintf(stderr, "%s\n", msv_selector_name(selector));
    current = samples;
    arrivals = 0;
    check_types(selector);
    msv_set_error_handler(expect_known_doubt);
    msv_implementation wrapper = msv_handle(selector, pass_on, &typed, checked % 2 ? forget : NULL);
    if (!wrapper.function)
        return;
    for (int round = 0; round < 3; round++) { /* the later ones are cached */
        send_as_message(&typed, selector);
        send_as_message(&proxy, selector);
        send(&proxy);
    }
    EXPECT(arrivals == 9);
    msv_token token = msv_wrap(MSV_CLASS(Typed), selector, wrapper);
    send(&typed);
    send_as_message(&typed, selector);
    EXPECT(msv_unwrap(token) && arrivals == 13);
    checked++;
}

static int finish(void) {
    printf("%d checked, %d refused\n", checked, refused);
    return checked <= 10 * refused;
}

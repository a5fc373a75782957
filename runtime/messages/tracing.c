/* MISSIVE_TRACE, a list of classes whose sends are printed. Nothing refers to this file, so a static link leaves it out.
 * No method is changed. A traced class has no cached answers, so each send to it comes to the runtime and takes a detour. That
 * covers its subclasses too, and classes and methods that come later. */
#include "messages.h"
#include <errno.h>
#include <stdio.h>

enum { LINE_SIZE = 1024 };

typedef struct traced_name {
    struct traced_name *next;
    bool has_matched; /* locked */
    char text[];
} traced_name;
static traced_name *names;

static bool traces(const msv_class *cls) {
    bool is_traced = false;
    for (; cls; cls = cls->parent)
        EACH_NODE (name, names)
            if (strcmp(name->text, cls->name) == 0)
                is_traced = name->has_matched = true;
    return is_traced;
}

typedef size_t formatter(char *text, size_t capacity, const msv_message *message);

static void print(const char *label, const char *separator, formatter *format, const msv_message *message) {
    int saved_errno = errno;
    char text[LINE_SIZE];
    size_t length = format(text, sizeof text, message);
    (void)fprintf(stderr, "missive: %s%s%s%s\n", label, separator, text, length < sizeof text ? "" : "...");
    errno = saved_errno;
}

/* The receiver may have gone by the time that there is a result. */
static bool deliver(const msv_message *message) {
    print("", "", msv_format_message, message);
    bool is_taken = msv_deliver(message, NULL);
    if (is_taken && ACQUIRE(message->selector->plan)->has_result)
        print(message->selector->name, " gave ", msv_format_result, message);
    return is_taken;
}

static void add_name(const char *text, size_t length) {
    traced_name *name = msv_calloc(1, sizeof *name + length + 1);
    if (!name)
        msv_fatal("out of memory while reading MISSIVE_TRACE");
    memcpy(name->text, text, length);
    name->next = names;
    names = name;
}

__attribute__((constructor(101))) static void start_tracing(void) {
    static const msv_tracing tracer = {traces, deliver};
    static const char separators[] = ", ";
    const char *list = secure_getenv("MISSIVE_TRACE");
    while (list && *(list += strspn(list, separators))) {
        size_t length = strcspn(list, separators);
        add_name(list, length);
        list += length;
    }
    if (names)
        msv_tracer = &tracer;
}

/* A class may be made at any time, so only now is a name known to be a mistake. */
__attribute__((destructor)) static void report_unmatched_names(void) {
    EACH_NODE (name, names)
        if (!RELAXED(name->has_matched))
            (void)fprintf(stderr, "missive: MISSIVE_TRACE names %s, but no class of that name was sent anything\n",
                          name->text);
}
